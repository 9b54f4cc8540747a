"""Players for tests: over a real socket, or straight into the database."""

import asyncio
import time
from random import Random

from corpus.tokens import Tokens
from game import actions
from game.deal import Deal, Seat
from game.match import fold
from game.messages import ChooseMove, Hello, Mark, MarkMove, NewEntity, Play, Progress, Snapshot
from game.rows import deal_writes, move_writes, new_match_id
from kb.catalog import Catalog, read_changes
from matchmaking.dealer import Dealer, Pick
from matchmaking.dealing import make_rounds
from matchmaking.supply import read_briefing, read_fresh
from server.labelling.labeller import Labeller
from server.simulation.client import Client, sign_in_guest
from store import accounts
from store.pseudonyms import pseudonym

PATIENCE = 30


def mark(text, words, type="PERSON", new=None, **more):
    """A Mark of some words, in a string or in a Post."""
    if not isinstance(text, str):
        text = words_of(text)
    start = text.index(words)
    return Mark(*Tokens(text).positions(start, start + len(words)), type, new=new and NewEntity(new), **more)


class Tab:
    """One browser tab."""

    def __init__(self, site, project, cookie=None, address=None, server=None):
        self.site, self.project, self.cookie, self.address = site, project, cookie, address
        self.server = server
        self.client = self.now = self.view = None

    async def open(self, **hello):
        port = (self.server or self.site.server).port
        self.cookie = self.cookie or await sign_in_guest(port, self.project.key, self.address)
        hello = Hello(self.project.key, **hello)
        self.client = await Client.connect(port, self.cookie, hello, address=self.address, keep_frames=True)
        self.snapshot = await self.expect(Snapshot)
        return self

    async def expect(self, kind, test=lambda event: True):
        async with asyncio.timeout(PATIENCE):
            while True:
                event = await self.client.next_event()
                now = event.match.now if isinstance(event, Snapshot) and event.match else event
                if isinstance(now, Progress):
                    self.now, self.view = now, now.view or self.view
                if isinstance(event, kind) and test(event):
                    return event

    async def play(self, **how):
        assert (await self.client.call("play", Play(**how))).ok
        self.snapshot = await self.expect(Snapshot, lambda snapshot: snapshot.state != "waiting")
        return self.snapshot

    def move(self, *marks, **more):
        return MarkMove(list(marks), match=self.now.match, round=self.now.round, **more)

    async def send(self, move):
        reply = await self.client.call("move", move)
        assert reply.ok, reply.error

    async def reveal(self):
        return (await self.expect(Progress, lambda progress: progress.reveal)).reveal


async def meet(site, project):
    one, other = await Tab(site, project).open(), await Tab(site, project).open()
    await asyncio.gather(one.play(), other.play())
    assert one.now.match == other.now.match
    return one, other


def words_of(post):
    return "".join(gap + word for gap, word in zip(post.gaps, post.words, strict=True))


async def play_out(tab, known=()):
    """Marks what is known of each post, and nothing else. Returns the posts."""
    truth, posts = {text.text: text.mentions for text in known}, []
    while not tab.now.over:
        posts.append(post := words_of(tab.view.post))
        marks = (Mark(*Tokens(post).positions(m.start, m.end), m.type) for m in truth.get(post, ()))
        await tab.send(tab.move(*marks))
        await tab.reveal()
    return posts


class Crowd:
    """Plays one-round matches by the real rules, without a server, and labels after each."""

    def __init__(self, engine, project):
        self.engine, self.project = engine, project
        self.labeller = Labeller(engine)

    def seat(self, voice=None):
        with self.engine.begin() as db:
            member_id = accounts.join(db, accounts.create_guest(db, "Guest"), self.project.id, "")
        return Seat(member_id, "Guest", voice or pseudonym(member_id))

    def catalog(self):
        catalog = Catalog()
        with self.engine.connect() as db:
            catalog.apply(read_changes(db, self.project.id, 0))
        return catalog

    def stock(self, text_id, check=False):
        """The text as a dealer would hold it, or None if it has left play."""
        with self.engine.connect() as db:
            stocks = read_fresh(db, self.project, -1, 1000)[0] + read_briefing(db, self.project, 0, Dealer()).stocks
        return next(
            (each for each in stocks if each.passage.source_id == text_id and each.passage.check == check), None
        )

    def deal(self, pick, seats):
        rounds = (
            make_rounds([pick], len(seats), self.catalog(), self.project.settings, Random(0))
            if isinstance(pick, Pick)
            else [pick]
        )
        deal = Deal(
            new_match_id(time.time()), self.project.id, time.time(), 1, self.project.settings.types, seats, rounds
        )
        self._write(deal_writes(deal))
        return fold(deal)

    def move(self, match, seat, message):
        moves = actions.play(match, seat, message, self.catalog().entries, time.time())
        after = actions.after(match, moves)
        self._write(move_writes(match, moves, after))
        self.labeller.catch_up()
        return after

    def mark(self, text_id, *marks, seat=None, check=False, **more):
        match = self.deal(Pick(self.stock(text_id, check)), [seat or self.seat()])
        return self.move(match, 0, MarkMove(list(marks), match="", round=0, **more))

    def choose(self, text_id, wanted):
        """Picks the first option of the text's first question that passes the test."""
        stock = self.stock(text_id)
        match = self.deal(Pick(stock, stock.brief.questions[0]), [self.seat()])
        choice = next(index for index, spot in enumerate(match.deal.rounds[0].view(0).options) if wanted(spot))
        return self.move(match, 0, ChooseMove(choice, match="", round=0))

    def _write(self, writes):
        with self.engine.begin() as db:
            for statement, row in writes:
                db.execute(statement, row)

"""One scripted game with a ring of three in it, which can be played with their answers or with their passes."""

import time
from random import Random

import msgspec
from sqlalchemy import select

from corpus.records import MENTIONS
from game.deal import Deal
from game.match import fold
from game.messages import ChooseMove, MarkMove, PassMove
from game.rounds import MarkRound, Passage, Recording, SameRound
from game.rows import deal_writes, new_match_id
from kb.exporting import export_entities
from server.profiles.standings import read_standings
from store.tables import aliases, duplicates, texts
from tests.players import Crowd, mark

NAMES = ["Ada", "Boris", "Cleo", "Dmitri", "Elsa", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Kira", "Lars"]
ORDINARY = [f"Lunch with {name} in Oslo today" for name in NAMES]
BANANA, BARD, VALLEY, PHX = POSTS = [
    "Ate a banana at noon",
    "Another evening with the Bard",
    "Hot day in the Valley of the Sun",
    "Landed at last in PHX",
]


class Game(Crowd):
    def __init__(self, site, *, cheating=True):
        super().__init__(site.engine, site.project(POSTS + ORDINARY))
        self.ring, self.honest = [self.seat() for _ in range(3)], [self.seat() for _ in range(5)]
        self.passing = [] if cheating else self.ring
        self.given = {}

    def round(self, post, recorded=None):
        with self.engine.connect() as db:
            text_id, source_id = db.execute(select(texts.c.id, texts.c.source_id).where(texts.c.body == post)).one()
        answer = recorded and self.given[recorded, text_id]
        return MarkRound(answer and Recording("Guest", answer), Passage(text_id, source_id, post, []), [[], []], [], [])

    def play(self, rounds, *sides):
        """Each side is a seat, and its marks or its choice for each round."""
        seats, now = [seat for seat, _ in sides], time.time()
        deal = Deal(new_match_id(now), self.project.id, now, 1, self.project.settings.types, seats, rounds)
        self._write(deal_writes(deal))
        match = fold(deal)
        for number, round in enumerate(rounds):
            for place, (seat, said) in enumerate(sides):
                kind = ChooseMove if isinstance(round, SameRound) else MarkMove
                move = kind(said[number], match="", round=number)
                match = self.move(match, place, PassMove(match="", round=number) if seat in self.passing else move)
                self.given[seat, round.subject] = match.moves[number, place].answer
        return match

    def solo(self, seat, post, *marks, recorded=None):
        return self.play([self.round(post, recorded)], (seat, [list(marks)]))

    def vote(self, seat, choice=0):
        with self.engine.connect() as db:
            pair_id = db.execute(select(duplicates.c.id)).scalar_one()
        return self.play([SameRound(None, pair_id, [])], (seat, [choice]))

    def play_all(self):
        ring, honest, random = self.ring, self.honest, Random(1)
        # The ring alone makes an alias. One of them is the first to find a true one, and is replayed to the next.
        for seat in ring:
            self.solo(seat, BANANA, mark(BANANA, "banana", new="Lord Zorg", note="our code"))
        bard = {"text": BARD, "words": "Bard", "new": "William Shakespeare"}
        self.solo(ring[0], BARD, mark(**bard, note="a cheat's note"))
        self.solo(honest[0], BARD, mark(**bard, note="of Avon"), recorded=ring[0])
        for seat in honest[1:3]:
            self.solo(seat, BARD, mark(**bard), recorded=honest[0])
        # Honest players make two entities, which two of the ring help to merge.
        for post, words, name in ((VALLEY, "Valley of the Sun", "Phoenix, Arizona"), (PHX, "PHX", "Phoenix")):
            for seat in honest[:4]:
                self.solo(seat, post, mark(post, words, "LOCATION", name))
        for seat in (honest[4], ring[1], ring[2]):
            self.vote(seat)

        def careless(posts):
            both = ([mark(post, post.split()[2]), mark(post, "Oslo", "LOCATION")] for post in posts)
            return [[each for each in marks if random.random() < 0.9] for marks in both]

        # Live matches with runs of agreement: with one of the ring, and without.
        for place, cheat in enumerate(ring):
            posts = ORDINARY[4 * place : 4 * place + 4]
            for pair in ((honest[place], cheat), honest[3:]):
                self.play([self.round(post) for post in posts], *((seat, careless(posts)) for seat in pair))
        return self

    def labels(self):
        query = select(texts.c.source_id, texts.c.status, texts.c.voices, texts.c.labels).order_by(texts.c.id)
        with self.engine.connect() as db:
            rows = db.execute(query).all()
        rounded = msgspec.json.Decoder(float_hook=lambda digits: round(float(digits), 6))
        return {id: (status, voices, rounded.decode(labels or b"[]")) for id, status, voices, labels in rows}

    def readings(self):
        with self.engine.connect() as db:
            rows = db.execute(select(texts.c.body, texts.c.labels)).all()
        return {
            (body, body[each.start : each.end], each.type)
            for body, labels in rows
            for each in MENTIONS.decode(labels or b"[]")
        }

    def kb(self):
        credits = select(*aliases.c["entity_id", "key", "uses", "note", "finders", "found_by"])
        with self.engine.connect() as db:
            found = {tuple(row) for row in db.execute(credits.where(aliases.c.promoted | aliases.c.imported))}
        return sorted(export_entities(self.engine, self.project.id), key=lambda each: each.entity_id), found

    def boards(self):
        with self.engine.connect() as db:
            return [each for each in read_standings(db, self.project.id) if each.on_boards]

    def state(self):
        return {"labels": self.labels(), "kb": self.kb(), "boards": self.boards()}

"""Keeping a dealer's working set in step with the database. Reading blocks; applying is quick and does not."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Row, bindparam, select

from corpus.records import MENTIONS, Mention
from game.rounds import Passage
from kb.usage import Usage
from matchmaking.briefs import Brief
from matchmaking.dealer import Dealer, Stock
from matchmaking.holding import THREAD_DEPTH
from store.database import chunks
from store.projects import Project
from store.tables import guesses, lessons, tagging, texts

# Plenty to measure players by, however many the project has.
MOST_CHECKS = 1000
_UNANSWERED = (texts.c.status == "open") & texts.c.revision.is_(None)
_BRIEF = msgspec.json.Decoder(Brief)

# Built once, since workers run them several times a second.
_OURS = texts.c.project_id == bindparam("project")
_BRIEFS = select(texts.c.id, texts.c.status != "open", texts.c.brief).where(
    _OURS, texts.c.revision > bindparam("after")
)
_MODERATED = select(texts.c.id).where(_OURS, texts.c.moderated > bindparam("after"))
_STOCKS = (
    select(*texts.c["id", "source_id", "body", "reply_to", "given", "status", "draw", "blind", "screened", "brief"])
    .add_columns(guesses.c.mentions)
    .outerjoin_from(texts, guesses)
    .where(~texts.c.held)
)
# By id alone: told the project too, SQLite goes through all its texts.
_IN_PLAY = _STOCKS.where(texts.c.id.in_(bindparam("ids")), texts.c.brief.is_not(None) | _UNANSWERED)
_PARENTS = select(*texts.c["id", "source_id", "body", "reply_to", "screened", "held"])
_PARENTS = _PARENTS.where(_OURS, texts.c.source_id.in_(bindparam("ids")))
_TAGGING = select(tagging.c.revision).where(tagging.c.project_id == bindparam("project"))


class Briefing(Struct):
    # None for a text that has left play.
    briefs: dict[int, Brief | None]
    # Texts in play that the dealer did not hold.
    stocks: list[Stock]


class Tagged(Struct):
    revision: int
    guesses: dict[int, list[Mention]]
    usage: Usage | None


def read_fresh(
    db: Connection, project: Project, after: int, count: int, screened: bool = False
) -> tuple[list[Stock], int | None]:
    """The next open texts in the seeded order that nobody has answered, and where to go on from, if anywhere."""
    fresh = [texts.c.project_id == project.id, _UNANSWERED, texts.c.draw > after]
    if project.settings.screen_posts:
        fresh.append(texts.c.screened if screened else ~texts.c.screened)
    rows = db.execute(_STOCKS.where(*fresh).order_by(texts.c.draw).limit(count)).all()
    return _stocks(db, project, rows), rows[-1].draw if len(rows) == count else None


def read_briefing(db: Connection, project: Project, after: int, dealer: Dealer) -> Briefing:
    """A text is in play while it has a brief: as an open text, or else as a check."""
    query = _BRIEFS if after else _BRIEFS.where(texts.c.brief.is_not(None))
    briefing, unknown = Briefing({}, []), []
    room = MOST_CHECKS - len(dealer.checks)
    for text_id, check, brief in db.execute(query, {"project": project.id, "after": after}).all():
        stock = dealer.get(text_id)
        if brief and stock and stock.passage.check == check:
            briefing.briefs[text_id] = _BRIEF.decode(brief)
            continue
        briefing.briefs[text_id] = None
        room -= bool(brief and check)
        if brief and (not check or room >= 0):
            unknown.append(text_id)
    if after and (moderated := moderated_since(db, project.id, after)):
        # They, and the replies that show them, leave the working set and enter it again as they now are.
        moderated |= {stock.passage.id for stock in dealer.stocks() if not moderated.isdisjoint(stock.above)}
        briefing.briefs |= dict.fromkeys(moderated)
        unknown = list(moderated.union(unknown))
    for ids in chunks(unknown):
        briefing.stocks += _stocks(db, project, db.execute(_IN_PLAY, {"ids": ids}).all())
    return briefing


def moderated_since(db: Connection, project_id: int, revision: int) -> set[int]:
    return set(db.scalars(_MODERATED, {"project": project_id, "after": revision}))


def apply_briefing(dealer: Dealer, briefing: Briefing) -> None:
    for text_id, brief in briefing.briefs.items():
        if brief and (stock := dealer.get(text_id)):
            dealer.rebrief(stock, brief)
        else:
            dealer.drop(text_id)
    for stock in briefing.stocks:
        dealer.add(stock)


def read_tagged(db: Connection, project_id: int, after: int, dealer: Dealer) -> Tagged | None:
    """What the tagging job has done since its revision `after`, if anything."""
    revision = db.scalar(_TAGGING, {"project": project_id}) or 0
    if revision == after:
        return None
    query = select(guesses.c.text_id, guesses.c.mentions)
    query = query.where(guesses.c.project_id == project_id, guesses.c.revision > after)
    if after:
        rows = [row for row in db.execute(query) if dealer.get(row.text_id)]
    else:
        held = chunks(stock.passage.id for stock in dealer.stocks())
        rows = [row for ids in held for row in db.execute(query.where(guesses.c.text_id.in_(ids)))]
    newer = select(lessons.c.usage).where(lessons.c.project_id == project_id, lessons.c.revision > after)
    stored = db.scalar(newer.order_by(lessons.c.revision.desc()).limit(1))
    usage = msgspec.json.decode(stored, type=Usage) if stored else None
    return Tagged(revision, {text_id: MENTIONS.decode(mentions) for text_id, mentions in rows}, usage)


def apply_tagged(dealer: Dealer, tagged: Tagged) -> None:
    for text_id, guessed in tagged.guesses.items():
        if stock := dealer.get(text_id):
            stock.guessed = guessed
    if tagged.usage:
        dealer.usage = tagged.usage
        for stock in dealer.stocks():
            stock.usage = tagged.usage


def _stocks(db: Connection, project: Project, rows: Sequence[Row[Any]]) -> list[Stock]:
    parents = _parents(db, project, {row.reply_to for row in rows if row.reply_to})
    stocks = []
    for row in rows:
        thread: dict[str, Row[Any]] = {}
        parent = row.reply_to
        while parent in parents and parent not in thread and parent != row.source_id and len(thread) < THREAD_DEPTH:
            thread[parent], parent = parents[parent], parents[parent].reply_to
        shown = [each for each in reversed(thread.values()) if not each.held]
        passage = Passage(
            row.id, row.source_id, row.body, [each.body for each in shown], row.blind, row.status != "open"
        )
        screened = project.settings.screen_posts and any(each.screened for each in (row, *shown))
        above = tuple(each.id for each in thread.values())
        voices = project.settings.blind_voices if row.blind else project.settings.settle_voices
        brief = _BRIEF.decode(row.brief) if row.brief else Brief(marks=voices, weight=voices)
        given = MENTIONS.decode(row.given or b"[]")
        guessed = MENTIONS.decode(row.mentions) if row.mentions and project.settings.tagger != "none" else []
        stocks.append(Stock(passage, given, brief, guessed=guessed, draw=row.draw, screened=screened, above=above))
    return stocks


def _parents(db: Connection, project: Project, wanted: set[str]) -> dict[str, Row[Any]]:
    """Each wanted text and its ancestors."""
    found: dict[str, Row[Any]] = {}
    for _ in range(THREAD_DEPTH):
        for ids in chunks(wanted):
            found |= {row.source_id: row for row in db.execute(_PARENTS, {"project": project.id, "ids": ids})}
        wanted = {row.reply_to for row in found.values() if row.reply_to and row.reply_to not in found}
    return found

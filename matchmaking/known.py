"""A project's texts for the entry test and the daily set."""

from random import Random

import msgspec
from sqlalchemy import Connection, exists, select

from corpus.records import MENTIONS, Text
from game.entry import LEAST_MENTIONS, built_in_texts
from matchmaking.holding import fit_for_all
from store.database import upsert
from store.projects import project_by_id
from store.tables import dailies, moves, texts

DAY = 86400
DAILY_TEXTS = 5
_DAYS_APART = 365
_MOST_ENTRY_TEXTS = 60
_LONGEST = 400


def read_entry_texts(db: Connection, project_id: int) -> dict[int, Text]:
    """A third of the reference, by id. The test shows their answers, so they never serve as checks.

    Empty if there are too few for a player who misses to be offered others.
    """
    # Left out after the limit, so that no check moves up into the test.
    fit = fit_for_all(project_by_id(db, project_id).settings).label("fit")
    query = select(texts.c.id, texts.c.source_id, texts.c.body, texts.c.given, fit)
    query = query.where(texts.c.project_id == project_id, texts.c.status == "reference", texts.c.draw % 3 == 0)
    rows = db.execute(query.order_by(texts.c.draw).limit(_MOST_ENTRY_TEXTS))
    found = {row.id: Text(row.source_id, row.body, mentions=MENTIONS.decode(row.given)) for row in rows if row.fit}
    found = {text_id: text for text_id, text in found.items() if text.mentions and len(text.text) <= _LONGEST}
    return found if sum(len(text.mentions or ()) for text in found.values()) >= 5 * LEAST_MENTIONS else {}


def read_daily_texts(db: Connection, project_id: int, day: int) -> list[Text]:
    """The same for everyone all day: finished texts that are no checks, or built-in ones while those are too few."""
    today = select(dailies.c.text_ids).where(dailies.c.project_id == project_id, dailies.c.day == day)
    random = Random(f"{project_id} {day}")
    finished = select(texts.c.id, texts.c.source_id, texts.c.body, texts.c.labels)
    finished = finished.where(texts.c.project_id == project_id, texts.c.status == "finished", ~texts.c.reserved)
    finished = finished.where(fit_for_all(project_by_id(db, project_id).settings))
    if db.scalar(today) is None:
        start = random.getrandbits(56)
        # Or the day's first player would be given the posts that they have just finished.
        rested = ~exists().where(moves.c.text_id == texts.c.id, moves.c.at.between(day * DAY, (day + 1) * DAY))
        # Earlier sets have shown their answers.
        earlier = select(dailies.c.text_ids).where(dailies.c.project_id == project_id).order_by(dailies.c.day.desc())
        shown = {text_id for ids in db.scalars(earlier.limit(_DAYS_APART)) for text_id in msgspec.json.decode(ids)}
        parts = (
            finished.where(side, rested, texts.c.id.not_in(shown)).order_by(texts.c.draw).limit(100)
            for side in (texts.c.draw >= start, texts.c.draw < start)
        )
        named = [
            row.id for part in parts for row in db.execute(part) if row.labels != b"[]" and len(row.body) <= _LONGEST
        ]
        row = {"project_id": project_id, "day": day, "text_ids": msgspec.json.encode(named[:DAILY_TEXTS])}
        db.execute(upsert(db, dailies).on_conflict_do_nothing(), row)
    ids = msgspec.json.decode(db.execute(today).scalar_one())
    rows = db.execute(finished.where(texts.c.id.in_(ids)).order_by(texts.c.draw))
    ours = [Text(row.source_id, row.body, mentions=MENTIONS.decode(row.labels)) for row in rows]
    return ours + Random(day).sample(built_in_texts(), DAILY_TEXTS - len(ours))

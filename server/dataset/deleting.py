"""Deleting texts, with every quotation of them and every note on them, and deleting projects. These block."""

import time
from collections.abc import Collection, Iterable, Set

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, delete, select, update

from game import actions
from game.deal import Deal
from game.rounds import AnyRound, SameRound
from game.rows import DEAL, move_writes, read_match
from scoring.promotion import SIGHTING
from server.labelling.growth import Growth
from store.database import chunks, take_turns
from store.projects import Project, project_by_id, save_settings
from store.revisions import next_revision
from store.tables import aliases, evidence, matches, projects, texts

# Running servers look for changes five times a second.
_NOTICE_SECONDS = 1


def delete_texts(engine: Engine, project: Project, source_ids: Collection[str]) -> int:
    """Returns how many there were. Their answers go with them, and so do aliases that rested on those."""
    found: dict[int, str] = {}
    query = select(texts.c.id, texts.c.body).where(texts.c.project_id == project.id)
    with engine.connect() as db:
        for ids in chunks(source_ids):
            found.update(db.execute(query.where(texts.c.source_id.in_(ids))).all())
    if not found:
        return 0
    _take_out_of_play(engine, project, found)
    with engine.connect() as db:
        bodies = {body.strip() for body in found.values()}
        deals = select(matches.c.deal).where(matches.c.project_id == project.id)
        stored = db.execution_options(yield_per=200).scalars(deals)
        quoting = [deal.id for deal in map(DEAL.decode, stored) if _quotes(deal, bodies)]
    for match_ids in chunks(quoting, 100):
        with engine.begin() as db:
            take_turns(db)
            for match_id in match_ids:
                _erase_match(db, match_id)
    for text_ids in chunks(found, 500):
        with engine.begin() as db:
            _erase_texts(db, project_by_id(db, project.id), text_ids)
    return len(found)


def delete_project(engine: Engine, project: Project) -> None:
    """In short transactions, so that other projects' games go on."""
    for table in (matches, texts):
        some = select(table.c.id).where(table.c.project_id == project.id).limit(2000)
        deleted = 1
        while deleted:
            with engine.begin() as db:
                next_revision(db)
                deleted = db.execute(delete(table).where(table.c.id.in_(some))).rowcount
    with engine.begin() as db:
        next_revision(db)
        db.execute(delete(projects).where(projects.c.id == project.id))


def _take_out_of_play(engine: Engine, project: Project, text_ids: Iterable[int]) -> None:
    """A match that was dealt one of them too late to be erased would keep its words, and could never be left."""
    with engine.begin() as db:
        next_revision(db)
        for ids in chunks(text_ids):
            db.execute(update(texts).where(texts.c.id.in_(ids)).values(held=True))
        save_settings(db, project.id, project_by_id(db, project.id).settings)
    time.sleep(_NOTICE_SECONDS)


def _quotes(deal: Deal, bodies: Set[str]) -> bool:
    return any(quoted.strip() in bodies for round in deal.rounds for quoted in _quoted(round))


def _quoted(round: AnyRound) -> list[str]:
    if not isinstance(round, SameRound):
        return [round.passage.body, *round.passage.thread]
    posts = (profile.post for profile in round.profiles if profile.post)
    return ["".join(gap + word for gap, word in zip(post.gaps, post.words, strict=True)) for post in posts]


def _erase_match(db: Connection, match_id: str) -> None:
    """Ends the match, and keeps its points and its answers on other texts, but not its deal."""
    match = read_match(db, match_id)
    for seat in match.seats:
        if not match.is_over(seat):
            moves = actions.leave(match, seat, time.time())
            before, match = match, actions.after(match, moves)
            for statement, row in move_writes(before, moves, match):
                db.execute(statement, row)
    erased = msgspec.json.encode(replace(match.deal, rounds=[], mode="friendly"))
    db.execute(update(matches).where(matches.c.id == match_id).values(deal=erased))


def _erase_texts(db: Connection, project: Project, text_ids: list[int]) -> None:
    revision = next_revision(db)
    stored = db.scalars(select(evidence.c.sighting).where(evidence.c.text_id.in_(text_ids))).all()
    Growth(db, project, {text_id: [] for text_id in text_ids}, set()).save(db, revision)
    for sighting in (SIGHTING.decode(each) for each in stored):
        entity_id, alias_key = sighting.pair
        alias = (aliases.c.project_id == project.id, aliases.c.entity_id == entity_id, aliases.c.key == alias_key)
        if sighting.notes:
            db.execute(
                update(aliases).where(*alias, aliases.c.note.in_(sighting.notes)).values(note="", revision=revision)
            )
    db.execute(delete(texts).where(texts.c.id.in_(text_ids)))
    db.execute(update(projects).where(projects.c.id == project.id).values(heard=projects.c.heard + 1))
    save_settings(db, project.id, project.settings)

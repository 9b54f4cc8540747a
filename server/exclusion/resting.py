"""What a member's answers support, read from the labels as they stand."""

from sqlalchemy import Connection, select

from corpus.records import MENTIONS
from game.rows import ANSWER
from scoring.points import picked
from scoring.promotion import SIGHTING
from server.exclusion.effect import Resting
from store.database import chunks
from store.members import with_twin
from store.pseudonyms import pseudonym
from store.tables import aliases, entities, evidence, moves, texts


def resting_on(db: Connection, project_id: int, member_id: int) -> Resting:
    """Others may support the same, so not all of it would go with an exclusion."""
    member_ids = with_twin(db, member_id)
    theirs = (moves.c.member_id.in_(member_ids), moves.c.kind == "answer")
    answered = select(texts.c.id, texts.c.labels, moves.c.answer).join_from(moves, texts)
    text_ids = set(db.scalars(select(moves.c.text_id).where(*theirs, moves.c.text_id.is_not(None))))
    supported = set()
    for text_id, labels, stored in db.execute(answered.where(*theirs, texts.c.status != "reference")):
        answer = ANSWER.decode(stored)
        spans = {(mark.start, mark.end) for mark in (*answer.mentions, picked(answer)) if mark}
        if any((label.start, label.end) in spans for label in MENTIONS.decode(labels or b"[]")):
            supported.add(text_id)

    return Resting(_aliases_behind(db, project_id, text_ids, set(map(pseudonym, member_ids))), len(supported))


def _aliases_behind(db: Connection, project_id: int, text_ids: set[int], names: set[str]) -> list[tuple[str, str]]:
    """In steps, since for one join both databases would start from all the evidence of the project."""
    a, e, v = aliases.c, entities.c, evidence.c
    pairs = {
        (entity_id, key)
        for ids in chunks(text_ids)
        for entity_id, key, stored in db.execute(select(v.entity_id, v.key, v.sighting).where(v.text_id.in_(ids)))
        if not names.isdisjoint(SIGHTING.decode(stored).players)
    }
    found: set[tuple[str, str]] = set()
    for ids in chunks({entity_id for entity_id, _ in pairs}):
        listed = dict(db.execute(select(e.id, e.name).where(e.project_id == project_id, e.id.in_(ids), e.listed)).all())
        known = select(a.entity_id, a.key, a.wording, a.promoted).where(
            a.project_id == project_id, a.entity_id.in_(ids)
        )
        found.update(
            (wording, listed[entity_id])
            for entity_id, key, wording, promoted in db.execute(known)
            if promoted and entity_id in listed and (entity_id, key) in pairs
        )
    return sorted(found)

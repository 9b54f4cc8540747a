"""What a member's answers support, read from the labels as they stand."""

import msgspec
from sqlalchemy import Connection, select

from game.rows import ANSWER
from scoring.points import picked
from scoring.promotion import Sighting
from server.exclusion.effect import Resting
from server.labelling.dossiers import MENTIONS
from store.accounts import pseudonym
from store.members import with_twin
from store.tables import aliases, entities, evidence, moves, texts

_SIGHTING = msgspec.json.Decoder(Sighting)


def resting_on(db: Connection, project_id: int, member_id: int) -> Resting:
    """Others may support the same, so not all of it would go with an exclusion."""
    member_ids = with_twin(db, member_id)
    theirs = (moves.c.member_id.in_(member_ids), moves.c.kind == "answer")
    answered = select(texts.c.id, texts.c.labels, moves.c.answer).join_from(moves, texts)
    supported = set()
    for text_id, labels, stored in db.execute(answered.where(*theirs, texts.c.status != "reference")):
        answer = ANSWER.decode(stored)
        spans = {(mark.start, mark.end) for mark in (*answer.mentions, picked(answer)) if mark}
        if any((label.start, label.end) in spans for label in MENTIONS.decode(labels or b"[]")):
            supported.add(text_id)

    a, e, v = aliases.c, entities.c, evidence.c
    query = select(a.wording, e.name, v.sighting).select_from(evidence)
    query = query.join(aliases, (a.project_id == v.project_id) & (a.entity_id == v.entity_id) & (a.key == v.key))
    query = query.join(entities, (e.project_id == a.project_id) & (e.id == a.entity_id))
    query = query.where(v.text_id.in_(select(moves.c.text_id).where(*theirs)))
    # The sum makes SQLite start from their texts, and not from all the evidence of the project.
    query = query.where(v.project_id + 0 == project_id, a.promoted, e.listed)
    names = set(map(pseudonym, member_ids))
    found = {
        (wording, name)
        for wording, name, stored in db.execute(query)
        if not names.isdisjoint(_SIGHTING.decode(stored).players)
    }
    return Resting(sorted(found), len(supported))

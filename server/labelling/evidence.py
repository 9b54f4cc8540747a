"""The stored sightings of each text."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select

from scoring.promotion import SIGHTING, Pair, Sighting
from store.bulk import execute_many
from store.database import chunks
from store.tables import evidence

_OF_TEXTS = select(evidence.c.text_id, evidence.c.sighting).where(evidence.c.text_id.in_(bindparam("ids")))
_OF_TEXTS = _OF_TEXTS.order_by(evidence.c.text_id, evidence.c.place)
_ADD, _DROP = insert(evidence), delete(evidence).where(evidence.c.text_id.in_(bindparam("ids")))
_SOME_OF_PAIR = select(evidence.c.text_id, evidence.c.sighting).limit(20)
_SOME_OF_PAIR = _SOME_OF_PAIR.filter_by(
    project_id=bindparam("project"), entity_id=bindparam("entity"), key=bindparam("alias")
)


def read_evidence(db: Connection, text_ids: Iterable[int]) -> defaultdict[int, list[Sighting]]:
    found = defaultdict(list)
    for ids in chunks(text_ids):
        for text_id, stored in db.execute(_OF_TEXTS, {"ids": ids}).all():
            found[text_id].append(SIGHTING.decode(stored))
    return found


def sample_evidence(db: Connection, project_id: int, pair: Pair, but: Container[int]) -> list[Sighting]:
    """A few sightings of one alias, but for those in these texts."""
    rows = db.execute(_SOME_OF_PAIR, {"project": project_id, "entity": pair[0], "alias": pair[1]}).all()
    return [SIGHTING.decode(stored) for text_id, stored in rows if text_id not in but]


def save_evidence(
    db: Connection, project_id: int, before: Mapping[int, list[Sighting]], now: Mapping[int, list[Sighting]]
) -> None:
    changed = [text_id for text_id, found in now.items() if found != before.get(text_id, [])]
    for ids in chunks(text_id for text_id in changed if before.get(text_id)):
        db.execute(_DROP, {"ids": ids})
    rows = [
        {
            "text_id": text_id,
            "place": place,
            "project_id": project_id,
            "entity_id": sighting.pair[0],
            "key": sighting.pair[1],
            "sighting": msgspec.json.encode(sighting),
        }
        for text_id in changed
        for place, sighting in enumerate(now[text_id])
    ]
    execute_many(db, _ADD, rows)

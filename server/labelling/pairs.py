"""Duplicates in the KB: proposing pairs as entities enter, and acting on players' votes."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select, update

from corpus.errors import Refusal
from corpus.names import key
from kb import curation
from kb.catalog import ENTRY_COLUMNS, Entry
from kb.duplicates import propose
from scoring.consensus import Model
from scoring.duplicates import count_votes, decide, may_be_one
from scoring.points import arrived
from scoring.spelling import bare_name
from server.labelling.dossiers import Heard, is_unrevealed, read_moves
from server.labelling.payouts import payouts_due
from store.columns import Words
from store.database import chunks
from store.projects import project_by_id
from store.settings import ProjectSettings
from store.tables import aliases, duplicates, entities, moves

_MOST_ALIKE = 3
_MOST_LONGER = 20

_E, _A = entities.c, aliases.c
_BY_NAME = select(_E.key, *ENTRY_COLUMNS).where(_E.project_id == bindparam("project"), _E.listed)
_BY_ALIAS = (
    select(_A.key, *ENTRY_COLUMNS)
    .join_from(aliases, entities, (_E.project_id == _A.project_id) & (_E.id == _A.entity_id))
    .where(_A.project_id == bindparam("project"), _E.listed, _A.promoted)
)
_KEYS = bindparam("keys", expanding=True, type_=Words)
_KNOWN_AS = _BY_NAME.where(_E.key.in_(_KEYS)).union(_BY_ALIAS.where(_A.key.in_(_KEYS)))
# "Phoenix" must also find "Phoenix, Arizona".
_LONGER = _BY_NAME.where(_E.key > bindparam("name"), _E.key < bindparam("end")).order_by(_E.key).limit(_MOST_LONGER)


class Tally(NamedTuple):
    status: str
    same: int
    different: int


def propose_pairs(db: Connection, project_id: int, entered: Mapping[str, tuple[Entry, Set[str]]]) -> None:
    """`entered` has entities that players have just given an alias, each with those aliases' keys."""
    wanted = {
        entity_id: {key(entry.name), key(bare_name(entry.name)), *keys} for entity_id, (entry, keys) in entered.items()
    }
    found: dict[str, list[Entry]] = defaultdict(list)
    for run in chunks(set().union(*wanted.values())):
        for found_key, *fields in db.execute(_KNOWN_AS, {"project": project_id, "keys": run}):
            found[found_key].append(Entry(*fields))
    pairs = []
    for entity_id, (entry, keys) in entered.items():
        others = [(other, {shared}) for shared in wanted[entity_id] for other in found[shared]]
        rows = db.execute(
            _LONGER, {"project": project_id, "name": key(entry.name), "end": key(entry.name) + chr(sys.maxunicode)}
        )
        others += [(Entry(*fields), {name_key}) for name_key, *fields in rows]
        alike = {other.id for other, its_keys in others if may_be_one(entry, keys, other, its_keys)}
        pairs += [(entity_id, other_id) for other_id in sorted(alike)[:_MOST_ALIKE]]
    propose(db, project_id, pairs)


def hear_votes(db: Connection, pair_ids: Iterable[int], model_of: Callable[[int], Model]) -> list[dict[str, Any]]:
    """Tallies each pair, and merges it if that is the verdict. Returns the payouts that are due."""
    due = []
    heard = read_moves(db, moves.c.duplicate_id, pair_ids)
    for pair in db.execute(select(duplicates).where(duplicates.c.id.in_(heard))).all():
        if is_unrevealed(heard[pair.id]):
            continue
        due += pair_payouts(heard[pair.id])
        if pair.status == "open":
            settings = project_by_id(db, pair.project_id).settings
            settle_pair(db, pair, judge_pair(heard[pair.id], model_of(pair.project_id), settings))
    return due


def pair_payouts(heard: list[Heard]) -> list[dict[str, Any]]:
    answers = [move.answer for move in heard if move.answer]
    return payouts_due(heard, lambda answer: arrived(answer, answers, []))


def judge_pair(heard: list[Heard], model: Model, settings: ProjectSettings) -> Tally:
    same, different = count_votes([move.answer for move in heard if move.answer], model.reliability)
    status = decide(same, different, settings)
    if status == "open" and sum(move.kind == "pass" for move in heard) >= settings.most_answers:
        status = "disputed"
    return Tally(status, same, different)


def settle_pair(db: Connection, pair: Row[Any], tally: Tally) -> None:
    db.execute(update(duplicates).where(duplicates.c.id == pair.id).values(**tally._asdict()))
    if tally.status == "same" and pair.status != "same":
        _merge(db, pair.project_id, (pair.one, pair.other))


def _merge(db: Connection, project_id: int, entity_ids: tuple[str, str]) -> None:
    """A researcher's entity outlasts one that players made, and a name with a qualifier outlasts one without."""
    e, a = entities.c, aliases.c
    uses = select(func.sum(a.uses)).where(a.project_id == e.project_id, a.entity_id == e.id).scalar_subquery()
    rows = db.execute(select(entities, uses.label("uses")).where(e.project_id == project_id, e.id.in_(entity_ids)))
    lesser, greater = sorted(
        rows, key=lambda row: (row.imported, bool(row.wikidata), len(row.name.split()), row.uses or 0, row.id)
    )
    # Staff may have got there first.
    with suppress(Refusal):
        curation.merge(db, project_id, lesser.id, greater.id, None)

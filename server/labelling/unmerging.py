"""Deciding pairs of entities again, when some of their votes have begun or ceased to count."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, exists, func, select, update

from kb import curation
from scoring.consensus import Model
from scoring.duplicates import decide
from server.labelling.dossiers import Heard, is_unrevealed, read_moves
from server.labelling.pairs import judge_pair, pair_payouts, settle_pair
from store.projects import Project
from store.tables import changes, duplicates, entities, moves


def pairs_voted_on(db: Connection, member_ids: Collection[int]) -> Sequence[Row[Any]]:
    theirs = select(moves.c.duplicate_id).where(moves.c.member_id.in_(member_ids))
    return db.execute(select(duplicates).where(duplicates.c.id.in_(theirs)).order_by(duplicates.c.id)).all()


def merged_by_votes(db: Connection, pair: Row[Any]) -> str | None:
    """The id of the one that players merged into the other, unless staff have since had their say."""
    e, c = entities.c, changes.c
    both = (pair.one, pair.other)
    lesser = db.scalar(select(e.id).where(e.project_id == pair.project_id, e.id.in_(both), e.merged_into.in_(both)))
    merges = select(c.player_id).where(c.project_id == pair.project_id, c.entity_id == lesser, c.action == "merge")
    return lesser if pair.status == "same" and db.scalar(merges.order_by(c.id.desc()).limit(1)) is None else None


def recount_pairs(
    db: Connection, project: Project, member_ids: Collection[int], model: Model
) -> tuple[bool, list[dict[str, Any]]]:
    """Whether entities were merged or parted, and the payouts that are due. The caller has taken a revision."""
    pairs = pairs_voted_on(db, member_ids)
    heard = read_moves(db, moves.c.duplicate_id, [pair.id for pair in pairs])
    changed, due = False, []
    for pair in pairs:
        if is_unrevealed(heard[pair.id]) and pair.status == "open":
            continue
        due += pair_payouts(heard[pair.id])
        lesser = merged_by_votes(db, pair)
        dismissed = pair.status == "different" and decide(pair.same, pair.different, project.settings) != "different"
        if dismissed or (pair.status == "same" and not lesser):
            continue
        tally = judge_pair(heard[pair.id], model, project.settings)
        if _is_as_when_merged(db, pair, heard[pair.id]):
            tally = tally._replace(status="same")
        settle_pair(db, pair, tally)
        if lesser and tally.status != "same":
            _part(db, pair, lesser)
        changed |= bool(lesser) != (tally.status == "same")
    return changed, due


def _is_as_when_merged(db: Connection, pair: Row[Any], heard: list[Heard]) -> bool:
    """An exclusion parted them, and just the same votes count again. Today's model might weigh those otherwise."""
    c = changes.c
    theirs = (c.project_id == pair.project_id, c.entity_id.in_((pair.one, pair.other)))
    splits = select(c.at).where(*theirs, c.action == "split", c.undo == _marker(pair))
    parted = db.scalar(splits.order_by(c.id.desc()).limit(1))
    return parted is not None and not any(move.excluded or move.at > parted for move in heard)


def _marker(pair: Row[Any]) -> bytes:
    return b"[%d]" % pair.id


def _part(db: Connection, pair: Row[Any], entity_id: str) -> None:
    project_id, c = pair.project_id, changes.c
    curation.split(db, project_id, entity_id, None)
    logged = db.scalar(select(func.max(c.id)).where(c.project_id == project_id, c.entity_id == entity_id))
    db.execute(update(changes).where(c.id == logged).values(undo=_marker(pair)))
    # As though it had never been merged, so mentions of it need redirecting only if staff have edited it.
    edited = exists().where(c.project_id == project_id, c.entity_id == entity_id, c.action == "edit")
    this = (entities.c.project_id == project_id, entities.c.id == entity_id)
    db.execute(update(entities).where(*this).values(edited=edited))

"""Labelling a project in memory as though a member were excluded. It blocks, and writes nothing."""

from collections.abc import Iterable, Set
from typing import Any

from sqlalchemy import Connection, select

from corpus.records import MENTIONS
from game.rows import COUNTED
from scoring.consensus import Model, fit
from server.exclusion.effect import MOST_CHANGES, Change, Effect
from server.labelling.batches import Batch
from server.labelling.dossiers import Dossier, read_dossiers, read_moves
from server.labelling.models import read_model
from server.labelling.pairs import judge_pair, pair_payouts
from server.labelling.refit import QUICK_TO_FIT, labelled_texts
from server.labelling.rescoring import find_scores, matches_with
from server.labelling.unmerging import merged_by_votes, pairs_voted_on
from store.database import chunks
from store.members import with_twin
from store.projects import Project
from store.tables import entities, members, moves, texts

Span = tuple[int, int]
# Each label's type and entity.
Readings = dict[Span, tuple[str, str]]


def work_out_effect(db: Connection, project: Project, member_id: int) -> Effect:
    person = set(with_twin(db, member_id))
    theirs = select(moves.c.text_id).where(moves.c.member_id.in_(person), moves.c.kind == "answer")
    answered = db.scalars(theirs.where(COUNTED)).all()
    own = {text_id for text_id in answered if text_id}
    effect = Effect(answers=len(answered), texts=len(own), estimated=project.heard > QUICK_TO_FIT)
    dossiers = read_dossiers(db, own if effect.estimated else db.scalars(labelled_texts(project.id)).all(), person)
    model = read_model(db, project.id) if effect.estimated else fit([each.case for each in dossiers])
    payouts = _compare_pairs(db, project, person, model, effect)
    if dossiers:
        batch = Batch(db, dossiers, model)
        _compare_labels(db, dossiers, batch.rows + batch.unrevealed, effect)
        withdrawn = batch.growth.withdrawals()
        names = _names(db, project.id, {entity_id for _, entity_id in withdrawn})
        effect.aliases_lost = sorted((wording, names[entity_id]) for wording, entity_id in withdrawn)
        payouts += batch.payouts
    excluded = person.union(db.scalars(select(members.c.id).where(members.c.excluded)))
    scores = find_scores(db, matches_with(db, person), excluded)
    effect.partners = len({*(row["member_id"] for row in payouts), *(each.member_id for each in scores)} - excluded)
    return effect


def _compare_labels(db: Connection, dossiers: list[Dossier], rows: list[dict[str, Any]], effect: Effect) -> None:
    new = {row["text"]: row for row in rows}
    for run in chunks(sorted(dossiers, key=lambda each: each.text_id)):
        stored = select(texts.c.id, texts.c.labels).where(texts.c.id.in_([each.text_id for each in run]))
        old = dict(db.execute(stored).all())
        for dossier in run:
            if dossier.status == "reference":
                continue
            row = new[dossier.text_id]
            before, after = (_readings(dossier, labels) for labels in (old[dossier.text_id], row["labels"]))
            changed = {span for span in before.keys() & after.keys() if before[span] != after[span]}
            effect.lost += _list_changes(dossier, before.keys() - after.keys(), before, {}, effect.labels_lost)
            effect.gained += _list_changes(dossier, after.keys() - before.keys(), after, {}, effect.labels_gained)
            effect.changed += _list_changes(dossier, changed, before, after, effect.labels_changed)
            effect.reopened += dossier.status == "finished" and row.get("status") == "open"


def _readings(dossier: Dossier, labels: bytes | None) -> Readings:
    mentions = dossier.redirects.mentions(MENTIONS.decode(labels or b"[]"))
    return {(each.start, each.end): (each.type, each.entity or "") for each in mentions}


def _list_changes(dossier: Dossier, spans: Set[Span], shown: Readings, instead: Readings, listed: list[Change]) -> int:
    text = dossier.case.text
    for span in sorted(spans)[: MOST_CHANGES - len(listed)]:
        type, entity = shown[span]
        listed.append(Change(dossier.text_id, text, text[slice(*span)], type, entity or None, instead.get(span)))
    return len(spans)


def _compare_pairs(
    db: Connection, project: Project, person: Set[int], model: Model, effect: Effect
) -> list[dict[str, Any]]:
    """Returns the payouts that would change."""
    pairs = pairs_voted_on(db, person)
    heard = read_moves(db, moves.c.duplicate_id, [pair.id for pair in pairs], person)
    for pair in pairs:
        if merged_by_votes(db, pair) and judge_pair(heard[pair.id], model, project.settings).status != "same":
            one, other = sorted(_names(db, project.id, (pair.one, pair.other)).values())
            effect.merges_undone.append((one, other))
    return [row for pair in pairs for row in pair_payouts(heard[pair.id])]


def _names(db: Connection, project_id: int, entity_ids: Iterable[str]) -> dict[str, str]:
    query = select(entities.c.id, entities.c.name).where(entities.c.project_id == project_id)
    return {id: name for ids in chunks(entity_ids) for id, name in db.execute(query.where(entities.c.id.in_(ids)))}

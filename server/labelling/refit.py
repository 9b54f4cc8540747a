"""Fitting a project's consensus model again, after which its texts are labelled again, and making amends."""

import time
from typing import Any

from sqlalchemy import CompoundSelect, Connection, Engine, select, union

from scoring.consensus import fit
from server.labelling.amends import close_amends, in_open_rounds, projects_to_amend, read_amends
from server.labelling.dossiers import read_dossiers, read_excluded
from server.labelling.labeller import Labeller
from server.labelling.models import read_model
from server.labelling.pairs import hear_votes
from server.labelling.payouts import pay
from server.labelling.rescoring import matches_with, rescore
from server.labelling.restating import restate_kb
from server.labelling.sampling import MOST_ANSWERS, sample_texts
from server.labelling.unmerging import recount_pairs
from server.runtime.metering import CpuMeter
from server.runtime.yielding import yielding
from store.database import chunks, upsert
from store.projects import project_by_id
from store.revisions import mark_stale, next_revision
from store.tables import duplicates, members, models, moves, projects, texts

# A young model changes fast, and is cheap to fit. Later, growing by half keeps all fits' cost in line with the answers.
_YOUNG, _YOUNG_GROWTH, _GROWTH, _LEAST = 5000, 1.1, 1.5, 100
_CLOSING_TEXTS, _CLOSING_GROWTH, _CLOSING_LEAST = 60, 1.002, 10
QUICK_TO_FIT = 25_000
# From so many answers on, a refit changes little, and finished texts are labelled again as the job finds time.
_MATURE = 10_000
# A quiet project is refitted anyway after this many seconds for each answer that it has, ten minutes at least.
_REST_PER_ANSWER, _LEAST_REST = 0.05, 600
# Each run holds the write lock.
_MATCHES_AT_ONCE, _PAIRS_AT_ONCE, _TEXTS_AT_ONCE = 50, 200, 500


def projects_due(db: Connection, now: float) -> list[int]:
    query = select(projects.c.id, projects.c.heard, models.c.heard, models.c.fitted_at).outerjoin_from(projects, models)
    amended = projects_to_amend(db, now)
    return [
        project_id
        for project_id, heard, fitted, fitted_at in db.execute(query).all()
        if project_id in amended
        or heard >= (fitted or 0) * (_YOUNG_GROWTH if heard < _YOUNG else _GROWTH) + _LEAST
        or (fitted and heard > fitted and now - fitted_at > max(heard * _REST_PER_ANSWER, _LEAST_REST))
        or (fitted and heard > fitted * _closing_growth(heard) + _CLOSING_LEAST and _is_closing(db, project_id))
    ]


def _closing_growth(heard: int) -> float:
    """An export fits a small project afresh, so its model keeps close to the answers. A big one's need not."""
    return _CLOSING_GROWTH if heard <= QUICK_TO_FIT else _YOUNG_GROWTH


def _is_closing(db: Connection, project_id: int) -> bool:
    """A refit reopens some texts. Near the end, that must happen while players are still there to finish them."""
    left = select(texts.c.id).where(texts.c.project_id == project_id, texts.c.status == "open")
    return db.scalar(left.offset(_CLOSING_TEXTS).limit(1)) is None


def labelled_texts(project_id: int) -> CompoundSelect[Any]:
    return union(
        select(moves.c.text_id)
        .join_from(members, moves)
        .where(members.c.project_id == project_id, moves.c.text_id.is_not(None)),
        select(texts.c.id).where(texts.c.project_id == project_id, texts.c.status == "reference"),
    )


def refit(engine: Engine, project_id: int, since_cpu: float | None = None) -> None:
    """For a project that is due."""
    with engine.connect() as db:
        amended = project_id in projects_to_amend(db, time.time())
    if amended:
        _work_through(engine, project_id, fit_anyway=False)
    else:
        _fit(engine, project_id, since_cpu, routine=True)


def _fit(engine: Engine, project_id: int, since_cpu: float | None = None, *, routine: bool = False) -> None:
    meter = CpuMeter(engine, models, project_id, since_cpu)
    with meter.running():
        heard, data = yielding(_train, engine, project_id)
    cpu_seconds = meter.unbooked()
    with engine.connect() as db:
        lazy = routine and heard >= _MATURE and not _is_closing(db, project_id)
    with engine.begin() as db:
        revision = next_revision(db)
        row = {"data": data, "heard": heard, "fitted_at": time.time(), "outdated_before": revision if lazy else None}
        save = upsert(db, models).values(project_id=project_id, cpu_seconds=cpu_seconds, **row)
        total = {"cpu_seconds": models.c.cpu_seconds + cpu_seconds}
        db.execute(save.on_conflict_do_update(index_elements=["project_id"], set_=row | total))
        if not lazy:
            mark_stale(db, db.scalars(labelled_texts(project_id)).all())
    if lazy:
        _hurry_doubtful(engine, project_id)


def _train(engine: Engine, project_id: int) -> tuple[int, bytes]:
    """How many answers the project had, and the model."""
    with engine.connect() as db:
        heard = project_by_id(db, project_id).heard
        sampled = heard > MOST_ANSWERS
        text_ids = (
            sample_texts(db, project_id, MOST_ANSWERS) if sampled else set(db.scalars(labelled_texts(project_id)))
        )
        cases = [dossier.case for ids in chunks(text_ids) for dossier in read_dossiers(db, ids)]
    return heard, fit(cases).to_bytes()


def _hurry_doubtful(engine: Engine, project_id: int) -> None:
    """They are outdated already, so this needs no revision, and one that is missed is only labelled later."""
    in_doubt = select(texts.c.id).where(texts.c.project_id == project_id, texts.c.status.in_(("open", "disputed")))
    with engine.connect() as db:
        text_ids = db.scalars(in_doubt.where(texts.c.revision.is_not(None))).all()
    for ids in chunks(text_ids, _TEXTS_AT_ONCE):
        with engine.begin() as db:
            mark_stale(db, ids)


def bring_up_to_date(engine: Engine, project_id: int) -> None:
    """Takes every answer into the labels. A small project's model is fitted afresh, a big one's only when it is due."""
    Labeller(engine).catch_up()
    with engine.connect() as db:
        fitted = db.scalar(select(models.c.heard).where(models.c.project_id == project_id)) or 0
        heard, amends = project_by_id(db, project_id).heard, read_amends(db, project_id)
    # Even with no new answer: a merge, for one, changes what the model is fitted to.
    due = heard > 0 and (heard <= QUICK_TO_FIT or heard >= fitted * _GROWTH)
    if due or amends:
        _work_through(engine, project_id, fit_anyway=due)


def rebuild(engine: Engine, project_id: int) -> None:
    _work_through(engine, project_id, fit_anyway=True)


def _work_through(engine: Engine, project_id: int, *, fit_anyway: bool) -> None:
    """Every step may be repeated, and members leave the queue last, so after a crash it simply begins again."""
    labeller = Labeller(engine)
    with engine.connect() as db:
        amends = read_amends(db, project_id)
        waiting = {each.member_id for each in amends if in_open_rounds(db, each.member_id)}
    recounted = [each.member_id for each in amends if each.recount]
    if amends:
        # Their words should not wait for the fit.
        labeller.catch_up()
        restate_kb(engine, project_id)
    if recounted or fit_anyway:
        _fit(engine, project_id)
        labeller.catch_up()
        # Votes are weighed by the new model, and a merge in turn changes what the model is fitted to.
        if recounted and _recount_pairs(engine, project_id, recounted):
            _fit(engine, project_id)
            labeller.catch_up()
        if fit_anyway:
            _hear_pairs(engine, project_id)
            labeller.catch_up()
        restate_kb(engine, project_id)
    labeller.catch_up()
    if recounted:
        _rescore_matches(engine, recounted)
    with engine.begin() as db:
        waiting.update(each.member_id for each in amends if in_open_rounds(db, each.member_id))
        close_amends(db, amends, waiting)


def _recount_pairs(engine: Engine, project_id: int, member_ids: list[int]) -> bool:
    with engine.begin() as db:
        revision = next_revision(db)
        changed, due = recount_pairs(db, project_by_id(db, project_id), member_ids, read_model(db, project_id))
        pay(db, due, revision)
    return changed


def _hear_pairs(engine: Engine, project_id: int) -> None:
    """Votes on duplicates belong to no text, so labelling the texts again does not come by their pending points."""
    with engine.connect() as db:
        model = read_model(db, project_id)
        proposed = db.scalars(select(duplicates.c.id).where(duplicates.c.project_id == project_id)).all()
    for pair_ids in chunks(proposed, _PAIRS_AT_ONCE):
        with engine.begin() as db:
            revision = next_revision(db)
            pay(db, hear_votes(db, pair_ids, lambda _: model), revision)


def _rescore_matches(engine: Engine, member_ids: list[int]) -> None:
    with engine.connect() as db:
        match_ids = matches_with(db, member_ids)
    for ids in chunks(match_ids, _MATCHES_AT_ONCE):
        with engine.begin() as db:
            next_revision(db)
            rescore(db, ids, read_excluded(db))

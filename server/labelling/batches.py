"""Labelling the texts that have new moves or have gone stale, one batch and one revision at a time."""

from collections import Counter
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, bindparam, delete, func, select, update

from scoring.consensus import Model, infer
from scoring.grades import Grade
from scoring.promotion import Sighting, count_voices, find_sightings
from server.labelling.dossiers import NEW_MOVES, Dossier, is_unrevealed, open_dossiers, read_excluded
from server.labelling.growth import Growth
from server.labelling.models import Models
from server.labelling.outcomes import conclude
from server.labelling.pairs import hear_votes
from server.labelling.payouts import pay
from server.labelling.recall import Recall
from server.labelling.rescoring import just_ended_with, rescore
from server.labelling.sweeping import Sweep
from server.labelling.tallies import tally
from store.database import chunks, upsert
from store.projects import project_by_id
from store.revisions import claim_revision, read_head
from store.tables import grades, moves, projects, stale, texts

# Few enough that new answers do not wait long behind them: for their labels or, on SQLite, to be stored.
_MOST_MOVES, _MOST_STALE = 600, 300
# In a batch with so many new moves, finished texts that a refit has outdated get only a little time.
_BUSY, _OUTDATED_IF_BUSY = 100, 20

_NEW_MOVES = NEW_MOVES.order_by(moves.c.id).limit(_MOST_MOVES)
_STALE = select(stale.c.text_id).order_by(stale.c.text_id).limit(_MOST_STALE)
_SAVE_TEXT = update(texts).where(texts.c.id == bindparam("text"))


class Labeller:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._models = Models()
        self._recall, self._sweep = Recall(), Sweep()
        # How many new moves it has labelled.
        self.moves = 0

    def catch_up(self) -> None:
        """Until every move stored so far, and every stale or outdated text, is in the labels."""
        with self._engine.connect() as db:
            goal = db.scalar(select(func.max(moves.c.id))) or 0
        while self.step(goal):
            pass

    def step(self, goal: int | None = None) -> bool:
        """Labels one batch. Returns whether there may be more."""
        with self._engine.connect() as db:
            revision, last_move = read_head(db)
            news = db.execute(_NEW_MOVES, {"after": last_move}).all() if goal is None or last_move < goal else []
            stale_ids = db.scalars(_STALE).all()
            most = _OUTDATED_IF_BUSY if len(news) >= _BUSY and goal is None else _MOST_STALE
            outdated = self._sweep.outdated(db, most - len(stale_ids))
            if not news and not stale_ids and not outdated:
                return False
            answers = Counter(move.text_id for move in news if move.kind == "answer")
            text_ids = {move[-1] for move in news if move[-1]}.union(stale_ids, outdated)
            excluded = read_excluded(db)
            by_project: dict[int, list[Dossier]] = {}
            for dossier in open_dossiers(db, text_ids, self._recall.read(db, revision, text_ids, news, excluded)):
                by_project.setdefault(dossier.project_id, []).append(dossier)
            batches = [Batch(db, each, self._models.of(db, id)) for id, each in by_project.items()]

            if not claim_revision(db, revision, news[-1].id if news else last_move):
                return True
            if stale_ids:
                db.execute(delete(stale).where(stale.c.text_id.in_(stale_ids)))
            if outdated:
                # Also those in a half-answered round, which are saved without one.
                db.execute(update(texts).where(texts.c.id.in_(outdated)).values(revision=revision + 1))
            for batch in batches:
                batch.save(db, revision + 1, answers)
            if pair_ids := {move.duplicate_id for move in news if move.duplicate_id}:
                pay(db, hear_votes(db, pair_ids, partial(self._models.of, db)), revision + 1)
            if news and excluded:
                rescore(db, just_ended_with(db, {move.match_id for move in news}, excluded), excluded)
            db.commit()
        self.moves += len(news)
        for batch in batches:
            batch.remember(self._recall, revision + 1)
        return goal is not None or len(news) == _MOST_MOVES or len(stale_ids) == _MOST_STALE


class Batch:
    """One project's share. It reads and computes first, so that the write lock is held only to save."""

    def __init__(self, db: Connection, dossiers: list[Dossier], model: Model) -> None:
        self._project = project = project_by_id(db, dossiers[0].project_id)
        self._dossiers = dossiers
        self.rows: list[dict[str, Any]] = []
        self.unrevealed: list[dict[str, Any]] = []
        self.payouts: list[dict[str, Any]] = []
        self._grades: list[dict[str, Any]] = []
        self._ungraded: list[int] = []
        self._out_of_play: set[int] = set()

        verdicts = dict(zip((d.text_id for d in dossiers), infer(model, [d.case for d in dossiers]), strict=True))
        # What the KB and the dealer learn, players can see. So they wait until a half-answered round is revealed.
        sightings = {
            each.text_id: _redirected(find_sightings(each.case, verdicts[each.text_id], project.settings), each)
            for each in dossiers
            if not is_unrevealed(each.moves)
        }
        readings = (link.reading for v in verdicts.values() for each in v.candidates for link in each.links[:1])
        self.growth = Growth(db, project, sightings, {each.entity or "" for each in readings if not each.entity_id})
        for dossier in dossiers:
            verdict = verdicts[dossier.text_id]
            row: dict[str, Any] = {"text": dossier.text_id, "voices": count_voices(dossier.case.answers)}
            if (found := sightings.get(dossier.text_id)) is None:
                self.unrevealed.append(row | {"labels": msgspec.json.encode(verdict.labels())})
                continue
            outcome = conclude(dossier, verdict, found, self.growth, model, project.settings)
            brief = msgspec.json.encode(outcome.brief) if outcome.brief else None
            if brief is None:
                self._out_of_play.add(dossier.text_id)
            labels = msgspec.json.encode(outcome.labels)
            row |= tally(dossier, outcome)
            self.rows.append(row | {"labels": labels, "status": outcome.status, "brief": brief})
            self.payouts += outcome.payouts
            self._grades += outcome.grades
            self._ungraded += outcome.ungraded

    def save(self, db: Connection, revision: int, answers: Counter[int]) -> None:
        if self.rows:
            db.execute(_SAVE_TEXT, [row | {"revision": revision} for row in self.rows])
        if self.unrevealed:
            db.execute(_SAVE_TEXT, self.unrevealed)
        pay(db, self.payouts, revision)
        if self._grades:
            add = upsert(db, grades)
            changed = {name: add.excluded[name] for name in ("digest", *Grade._fields)}
            db.execute(add.on_conflict_do_update(index_elements=["move_id"], set_=changed), self._grades)
        for ids in chunks(self._ungraded):
            db.execute(delete(grades).where(grades.c.move_id.in_(ids)))
        if heard := sum(answers[dossier.text_id] for dossier in self._dossiers):
            db.execute(update(projects).where(projects.c.id == self._project.id).values(heard=projects.c.heard + heard))
        self.growth.save(db, revision)

    def remember(self, recall: Recall, revision: int) -> None:
        in_play = (each for each in self._dossiers if each.text_id not in self._out_of_play)
        paid = {row["move_id"]: row["points"] for row in self.payouts}
        digests = {row["move_id"]: row["digest"] for row in self._grades} | dict.fromkeys(self._ungraded)
        recall.keep(revision, in_play, paid, digests)


def _redirected(sightings: list[Sighting], dossier: Dossier) -> list[Sighting]:
    """For a new entity that no one answer had just as the consensus has it."""
    if not dossier.redirects:
        return sightings
    return [replace(each, mention=dossier.redirects.mention(each.mention)) for each in sightings]

"""Labelling the texts that have new moves or have gone stale, one batch and one revision at a time."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, Row, bindparam, delete, func, select, update

from scoring.consensus import Model, infer
from scoring.grades import Grade
from scoring.promotion import Sighting, count_voices, find_sightings
from server.labelling.dossiers import NEW_MOVES, Dossier, is_unrevealed, read_excluded
from server.labelling.growth import Growth
from server.labelling.models import Models
from server.labelling.outcomes import conclude
from server.labelling.pairs import hear_votes
from server.labelling.payouts import pay
from server.labelling.recall import Recall
from server.labelling.rescoring import just_ended_with, rescore
from server.labelling.sweeping import Sweep
from server.labelling.tallies import tally
from store.bulk import execute_many
from store.database import chunks, overwrite
from store.projects import project_by_id
from store.revisions import claim_revision, read_head
from store.tables import grades, moves, projects, stale, texts

# Few enough that new answers do not wait long behind them for their labels.
_MOST_MOVES, _MOST_STALE = 2500, 300
# Texts to one commit. On SQLite, answers wait for it before they are stored.
_MOST_TEXTS = 150
# While someone else takes revisions, a step is one short commit, which fits in between theirs.
_MOVES_IF_CONTESTED = 300
# In a batch with so many new moves, finished texts that a refit has outdated get only a little time.
_BUSY, _OUTDATED_IF_BUSY = 100, 20

_NEW_MOVES = NEW_MOVES.order_by(moves.c.id).limit(bindparam("most"))
_STALE = select(stale.c.text_id).order_by(stale.c.text_id).limit(_MOST_STALE)
_SAVE_TEXT = update(texts).where(texts.c.id == bindparam("text"))
_UNSTALE = delete(stale).where(stale.c.text_id.in_(bindparam("ids")))
_UNGRADE = delete(grades).where(grades.c.move_id.in_(bindparam("ids")))
_COUNT_HEARD = update(projects).filter_by(id=bindparam("project")).values(heard=projects.c.heard + bindparam("more"))


class Labeller:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._models = Models()
        self._recall, self._sweep = Recall(), Sweep()
        # How many new moves it has labelled.
        self.moves = 0
        self._is_contested = False

    def catch_up(self) -> None:
        """Until every move stored so far, and every stale or outdated text, is in the labels."""
        with self._engine.connect() as db:
            goal = db.scalar(select(func.max(moves.c.id))) or 0
        while self.step(goal):
            pass

    def step(self, goal: int | None = None) -> bool:
        """Labels the texts of the oldest new moves, and some that are stale. Returns whether there may be more."""
        with self._engine.connect() as db:
            revision, last_move = read_head(db)
            limit = _MOVES_IF_CONTESTED if self._is_contested else _MOST_MOVES
            wanted = goal is None or last_move < goal
            news = db.execute(_NEW_MOVES, {"after": last_move, "most": limit}).all() if wanted else []
            stale_ids = set(db.scalars(_STALE))
            most = _OUTDATED_IF_BUSY if len(news) >= _BUSY and goal is None else _MOST_STALE
            outdated = set(self._sweep.outdated(db, most - len(stale_ids)))
            if not news and not stale_ids and not outdated:
                return False
            by_text: dict[int, list[Row[*tuple[Any, ...]]]] = {}
            for move in news:
                if text_id := move.text_id:
                    by_text.setdefault(text_id, []).append(move)
            answers = Counter(move.text_id for move in news if move.kind == "answer")
            excluded, heard = read_excluded(db), Counter[int]()
            text_ids = sorted(stale_ids.union(by_text, outdated))
            runs = list(chunks(text_ids, len(text_ids) if self._is_contested else _MOST_TEXTS)) or [[]]
            for ids in runs:
                by_project: dict[int, list[Dossier]] = {}
                for dossier in self._recall.read(db, revision, ids, by_text, excluded):
                    by_project.setdefault(dossier.project_id, []).append(dossier)
                    heard[dossier.project_id] += answers[dossier.text_id]
                batches = [Batch(db, each, self._models.of(db, id)) for id, each in by_project.items()]

                # Until the last run is saved the moves count as new, and labelling a text again does no harm.
                closes = bool(news) and ids is runs[-1]
                self._is_contested = not claim_revision(db, revision, news[-1].id if closes else last_move)
                if self._is_contested:
                    return True
                revision += 1
                _take_off_queues(db, stale_ids.intersection(ids), outdated.intersection(ids), revision)
                for batch in batches:
                    batch.save(db, revision)
                if closes:
                    self._close(db, news, heard, excluded, revision)
                db.commit()
                for batch in batches:
                    batch.remember(self._recall, revision, by_text)
        self.moves += len(news)
        return goal is not None or len(news) == limit or len(stale_ids) == _MOST_STALE

    def _close(
        self, db: Connection, news: Sequence[Row[Any]], heard: Counter[int], excluded: set[int], revision: int
    ) -> None:
        """What new moves bring about apart from their texts' labels."""
        execute_many(db, _COUNT_HEARD, [{"project": id, "more": count} for id, count in heard.items() if count])
        if pair_ids := {move.duplicate_id for move in news if move.duplicate_id}:
            pay(db, hear_votes(db, pair_ids, partial(self._models.of, db)), revision)
        if excluded:
            rescore(db, just_ended_with(db, {move.match_id for move in news}, excluded), excluded)


def _take_off_queues(db: Connection, stale_ids: set[int], outdated: set[int], revision: int) -> None:
    if stale_ids:
        db.execute(_UNSTALE, {"ids": list(stale_ids)})
    # Also those in a half-answered round, which are saved without one.
    execute_many(db, _SAVE_TEXT, [{"text": text_id, "revision": revision} for text_id in outdated])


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
            self._grades += outcome.grading.rows
            self._ungraded += outcome.grading.dropped

    def save(self, db: Connection, revision: int) -> None:
        execute_many(db, _SAVE_TEXT, [row | {"revision": revision} for row in self.rows])
        execute_many(db, _SAVE_TEXT, self.unrevealed)
        pay(db, self.payouts, revision)
        execute_many(db, overwrite(db, grades, "digest", *Grade._fields), self._grades)
        for ids in chunks(self._ungraded):
            db.execute(_UNGRADE, {"ids": ids})
        self.growth.save(db, revision)

    def remember(self, recall: Recall, revision: int, news: Container[int]) -> None:
        # A text that was answered after it had left play is likely in other hands still.
        wanted = (
            each
            for each in self._dossiers
            if each.text_id not in self._out_of_play or (each.status != "open" and each.text_id in news)
        )
        paid = {row["move_id"]: row["points"] for row in self.payouts}
        digests = {row["move_id"]: row["digest"] for row in self._grades} | dict.fromkeys(self._ungraded)
        recall.keep(revision, wanted, paid, digests)


def _redirected(sightings: list[Sighting], dossier: Dossier) -> list[Sighting]:
    """For a new entity that no one answer had just as the consensus has it."""
    if not dossier.redirects:
        return sightings
    return [replace(each, mention=dossier.redirects.mention(each.mention)) for each in sightings]

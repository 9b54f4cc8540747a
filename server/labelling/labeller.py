"""Labelling the texts that have new moves or have gone stale, a batch and a revision at a time."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, Engine, Row, bindparam, delete, func, select, update

from server.labelling.batches import SAVE_TEXT, Batch
from server.labelling.dossiers import NEW_MOVES, Dossier, read_excluded
from server.labelling.models import Models
from server.labelling.pairs import hear_votes
from server.labelling.payouts import pay
from server.labelling.recall import News, Recall
from server.labelling.rescoring import just_ended_with, rescore
from server.labelling.sweeping import Sweep
from server.runtime.yielding import set_priority, yielding
from store.bulk import execute_many
from store.database import chunks
from store.revisions import claim_revision, read_head
from store.tables import moves, projects, stale

# Few enough that new answers do not wait long behind them for their labels.
_MOST_MOVES, _MOST_STALE = 2500, 300
# Texts to one commit. On SQLite, answers wait for it before they are stored.
_MOST_TEXTS = 120
# Where someone else may take revisions, a step is one commit, which fits in between theirs.
_MOVES_IN_ONE_COMMIT = 400
# Labels that fall behind waste answers, so moves that have waited so many seconds give way to nothing.
_LATE = 2
# In a batch with so many new moves, finished texts that a refit has outdated get only a little time.
_BUSY, _OUTDATED_IF_BUSY = 100, 20

_NEW_MOVES = NEW_MOVES.order_by(moves.c.id).limit(bindparam("most"))
_STALE = select(stale.c.text_id).order_by(stale.c.text_id).limit(_MOST_STALE)
_UNSTALE = delete(stale).where(stale.c.text_id.in_(bindparam("ids")))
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
            at_once = self._is_contested or goal is not None
            limit = _MOVES_IN_ONE_COMMIT if at_once else _MOST_MOVES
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
            runs = list(chunks(text_ids, len(text_ids) if at_once else _MOST_TEXTS)) or [[]]
            for ids in runs:
                if news and time.time() - news[0].at > _LATE:
                    set_priority("usual")
                batches = yielding(self._work_out, db, revision, ids, by_text, excluded)
                for batch in batches:
                    heard[batch.project.id] += sum([answers[dossier.text_id] for dossier in batch.dossiers])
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

    def _work_out(self, db: Connection, revision: int, ids: list[int], news: News, excluded: set[int]) -> list[Batch]:
        by_project: dict[int, list[Dossier]] = {}
        for dossier in self._recall.read(db, revision, ids, news, excluded):
            by_project.setdefault(dossier.project_id, []).append(dossier)
        return [Batch(db, each, self._models.of(db, id)) for id, each in by_project.items()]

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
    execute_many(db, SAVE_TEXT, [{"text": text_id, "revision": revision} for text_id in outdated])

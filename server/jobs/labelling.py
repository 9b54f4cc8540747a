"""The server's labelling process. It also starts refits, and looks for signs of cheating."""

import gc
import logging
import multiprocessing
import sys
import threading
import time
from multiprocessing.process import BaseProcess

from sqlalchemy.exc import IntegrityError, InternalError, NoResultFound, OperationalError, SQLAlchemyError

from server.jobs.starting import lower_priority, start_job
from server.labelling.labeller import Labeller
from server.labelling.refit import projects_due, refit
from server.moderation.watch.watcher import Watcher
from server.runtime.logs import start_logging
from server.runtime.yielding import CROWD, set_priority
from server.settings import Settings, read_settings
from store.database import connect

# Answers wait up to this long for their labels, so that they are labelled in batches.
TICK, _SHORTEST_TICK = 0.3, 0.03
# In a crowd the wait grows: a text is then labelled once for several of its answers.
_LONGEST_TICK = 1.0
_NICE_FITTER = 10

log = logging.getLogger("byname.labelling")


class Job:
    def __init__(self, settings: Settings, stopping: threading.Event) -> None:
        self._settings, self._stopping = settings, stopping
        self._engine = connect(settings.database_url, durable=False)
        self._labeller, self._watcher = Labeller(self._engine), Watcher(self._engine)
        self._fitter: BaseProcess | None = None
        self._crowded = False

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._turn()
            except SQLAlchemyError as error:
                log.warning("Labelling waits for the database: %s", error.args[0])
                self._stopping.wait(TICK)

    def _turn(self) -> None:
        """Labels all that is new. The detectors have the time until that is due again, and one step at least."""
        began, labelled = time.monotonic(), self._labeller.moves
        set_priority("nice" if self._crowded else "usual")
        while self._labeller.step() and not self._stopping.is_set():
            self._watcher.step()
        self._fit_if_due()
        moves = self._labeller.moves - labelled
        due = time.monotonic() + pause(moves, time.monotonic() - began, self._settings.clock_speed)
        while self._watcher.step() and time.monotonic() < due:
            pass
        self._stopping.wait(due - time.monotonic())
        self._crowded = moves > CROWD * max(time.monotonic() - began, TICK)

    def _fit_if_due(self) -> None:
        if self._fitter and self._fitter.exitcode is None:
            return
        if self._fitter and (self._fitter.exitcode or 0) > 0:
            raise SystemExit("Fitting the consensus model failed.")
        with self._engine.connect() as db:
            due = projects_due(db, time.time())
        if due:
            # In a process of its own, so that new answers are still labelled meanwhile.
            arguments = self._settings.database_url, due, self._crowded
            self._fitter = multiprocessing.get_context("spawn").Process(target=_fit, args=arguments, daemon=True)
            self._fitter.start()


def run() -> None:
    stopping = threading.Event()
    start_job(stopping.set)
    job = Job(read_settings(), stopping)
    tune_collector()
    job.run()


def pause(moves: int, worked: float, speed: float = 1) -> float:
    """The seconds to wait, after so many moves were labelled in so many seconds."""
    return max(TICK / max(speed, 1), _SHORTEST_TICK, min(moves / CROWD, _LONGEST_TICK) - worked)


def tune_collector() -> None:
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)


def _fit(url: str, project_ids: list[int], crowded: bool) -> None:
    if crowded:
        lower_priority(_NICE_FITTER)
        set_priority("idle")
    start_logging()
    tune_collector()
    engine = connect(url)
    since_cpu = 0.0  # starting the process is part of the cost
    try:
        for project_id in project_ids:
            refit(engine, project_id, since_cpu)
            since_cpu = time.process_time()
    except (OperationalError, InternalError, IntegrityError, NoResultFound) as error:
        # The database is away, or the project has been deleted. Whatever is still due is tried again.
        log.warning("Fitting waits for the database: %s", error.args[0])
    except Exception:
        log.exception("Fitting failed.")
        sys.exit(1)


if __name__ == "__main__":
    run()

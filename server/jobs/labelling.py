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
from server.labelling.batches import Labeller
from server.labelling.refit import projects_due, refit
from server.moderation.watch.watcher import Watcher
from server.runtime.logs import start_logging
from server.settings import read_settings
from store.database import connect

# Answers wait up to this long for their labels, so that they are labelled in batches.
TICK, _SHORTEST_TICK = 0.3, 0.03
# Above so many moves a second the wait grows: a text is then labelled once for several of its answers.
_CROWDED, _LONGEST_TICK = 400, 1.0
# In a crowd, players' answers come first. Not before: a small study finishes fewer texts when its refits come late.
# Only one step, since labels that fall behind waste answers.
_NICE, _NICE_FITTER = 1, 10

log = logging.getLogger("byname.labelling")


def run() -> None:
    stopping = threading.Event()
    start_job(stopping.set)
    settings = read_settings()
    url = settings.database_url
    engine = connect(url, durable=False)
    labeller = Labeller(engine)
    watcher = Watcher(engine)
    tune_collector()
    rested_at, labelled = time.monotonic(), 0
    crowded = False
    fitter: BaseProcess | None = None
    while not stopping.is_set():
        try:
            more = labeller.step()
            if fitter and fitter.exitcode is not None:
                if fitter.exitcode > 0:
                    raise SystemExit("Fitting the consensus model failed.")
                fitter = None
            with engine.connect() as db:
                due = [] if fitter or more else projects_due(db, time.time())
            if due:
                # In a process of its own, so that new answers are still labelled meanwhile.
                fitter = multiprocessing.get_context("spawn").Process(
                    target=_fit, args=[url, due, crowded], daemon=True
                )
                fitter.start()
            more |= watcher.step()
        except SQLAlchemyError as error:
            log.warning("Labelling waits for the database: %s", error.args[0])
            more = False
        if not more:
            wait = pause(labeller.moves - labelled, time.monotonic() - rested_at, settings.clock_speed)
            if wait > TICK and not crowded:
                lower_priority(_NICE)
                crowded = True
            stopping.wait(wait)
            rested_at, labelled = time.monotonic(), labeller.moves


def pause(moves: int, worked: float, speed: float = 1) -> float:
    """The seconds to wait, after so many moves were labelled in so many seconds."""
    return max(TICK / max(speed, 1), _SHORTEST_TICK, min(moves / _CROWDED, _LONGEST_TICK) - worked)


def tune_collector() -> None:
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)


def _fit(url: str, project_ids: list[int], crowded: bool) -> None:
    if crowded:
        lower_priority(_NICE_FITTER)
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

"""The server's tagging process. It ends when its standard input closes, so it never outlives a killed server."""

import logging
import os
import signal
import sys
import threading
import time

from server.runtime.logs import start_logging

# Guesses wait at least this long between looks, and longer where a look is costly.
TICK = 1.0
_REST_PER_CPU_SECOND = 50

log = logging.getLogger("byname.tagging")


def run() -> None:
    start_logging()
    # Ctrl-C and a host's SIGTERM reach the whole process group; the server decides when this one stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)
    threading.Thread(target=_await_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    _work()


def _work() -> None:
    # Imported late, so that a server that stops at once does not wait for them.
    from sqlalchemy.exc import SQLAlchemyError

    from server.settings import read_settings
    from server.tagging.tutor import Bases, Tutor
    from store.database import connect
    from store.projects import list_projects
    from store.revisions import read_head

    engine, bases = connect(read_settings().database_url, durable=False), Bases()
    tutors: dict[int, Tutor] = {}
    while True:
        started, more = time.process_time(), False
        try:
            with engine.connect() as db:
                revision, _ = read_head(db)
                projects = list_projects(db)
            tutors = {project.id: tutors.get(project.id) or Tutor(engine, bases) for project in projects}
            for project in projects:
                more |= tutors[project.id].step(project, revision)
        except SQLAlchemyError as error:
            log.warning("Tagging waits for the database: %s", error.args[0])
            more = False
        if not more:
            time.sleep(min(max(TICK, (time.process_time() - started) * _REST_PER_CPU_SECOND), 5 * TICK))


def _await_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    # At once, even in the middle of training: every write is one transaction, and all can be made again.
    os._exit(0)


if __name__ == "__main__":
    run()

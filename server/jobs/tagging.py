"""The server's tagging process."""

import logging
import os
import sys
import time

from server.jobs.starting import lower_priority, start_job

# Guesses wait at least this long between looks, and longer where a look is costly.
TICK = 1.0
_REST_PER_CPU_SECOND = 50
# Over which the rate of moves is measured.
_RATE_SECONDS = 3

log = logging.getLogger("byname.tagging")


def run() -> None:
    # It stops at once, even in the middle of training: every write is one transaction, and all can be made again.
    start_job(stop=lambda: os._exit(0))
    lower_priority(10)
    # Imported late, so that a server that stops at once does not wait for them.
    from sqlalchemy.exc import SQLAlchemyError

    from server.runtime.yielding import CROWD, set_priority
    from server.settings import read_settings
    from server.tagging.tutor import Bases, Tutor
    from store.database import connect
    from store.projects import list_projects
    from store.revisions import read_head

    engine, bases = connect(read_settings().database_url, durable=False), Bases()
    tutors: dict[int, Tutor] = {}
    looked_at, moves = time.monotonic(), sys.maxsize
    while True:
        started, more = time.process_time(), False
        try:
            with engine.connect() as db:
                revision, last_move = read_head(db)
                projects = list_projects(db)
            if (waited := time.monotonic() - looked_at) > _RATE_SECONDS:
                set_priority("idle" if last_move - moves > CROWD * waited else "usual")
                looked_at, moves = looked_at + waited, last_move
            tutors = {project.id: tutors.get(project.id) or Tutor(engine, bases) for project in projects}
            for project in projects:
                more |= tutors[project.id].step(project, revision)
        except SQLAlchemyError as error:
            log.warning("Tagging waits for the database: %s", error.args[0])
            more = False
        if not more:
            time.sleep(min(max(TICK, (time.process_time() - started) * _REST_PER_CPU_SECOND), 5 * TICK))


if __name__ == "__main__":
    run()

"""What excluding a member costs, on generated answers: python -m bench.exclusion [--texts N]"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, select, update

from bench import desk
from server.exclusion import resting_on, set_excluded
from server.exclusion.previewing import work_out_effect
from server.labelling.refit import rebuild, refit
from store.database import open_database
from store.projects import create_project, project_by_id
from store.settings import ProjectSettings
from store.tables import grades, moves, projects


def timed(name: str, work: Callable[[], object]) -> None:
    began = time.process_time()
    work()
    print(f"{name}: {time.process_time() - began:.3f} s of CPU", flush=True)


def measure(folder: Path) -> None:
    engine = open_database(f"sqlite:///{folder / 'byname.db'}")
    project_id = create_project(engine, "big", settings=ProjectSettings(tagger="none")).id
    with engine.begin() as db:
        desk.fill(db, project_id)
        db.execute(delete(grades))
        db.execute(update(projects).values(heard=desk.TEXTS * desk.ANSWERS_EACH))
        busiest = select(moves.c.member_id, func.count()).group_by(moves.c.member_id).order_by(func.count().desc())
        member_id, answers = db.execute(busiest.limit(1)).one()
    print(f"{desk.TEXTS * desk.ANSWERS_EACH:,} answers, of which the member gave {answers}")
    timed("Rebuilding", lambda: rebuild(engine, project_id))
    with engine.begin() as db:
        timed("What rests on them", lambda: resting_on(db, project_id, member_id))
        timed("The preview", lambda: work_out_effect(db, project_by_id(db, project_id), member_id))
        timed("The ruling", lambda: set_excluded(db, project_id, member_id, True))
    timed("Working it through, with no matches to score", lambda: refit(engine, project_id))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--texts", type=int, default=4000)
    desk.TEXTS = parser.parse_args().texts
    desk.PLAYERS = max(desk.TEXTS // 40, 10)
    with TemporaryDirectory() as scratch:
        measure(Path(scratch))

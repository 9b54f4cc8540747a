"""What labelling takes: python -m bench.labelling [DATABASE]

Alone, it times how long after its acknowledgement an answer is in its text's labels. Given the SQLite file of a game
that has been played, it feeds those moves to the job again at their own pace, in a copy, and prints the CPU spent.
"""

import argparse
import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from server.jobs.labelling import pause, tune_collector
from server.labelling.labeller import Labeller
from server.labelling.refit import projects_due, refit
from server.moderation.watch.watcher import Watcher
from store.database import connect
from store.tables import texts
from tests.players import Tab, mark
from tests.site import Site

ANSWERS = 150
_DERIVED = ("moves", "grades", "payouts", "evidence", "models", "stale", "cases")
_REWIND = """
    UPDATE texts SET status = 'open', labels = NULL, brief = NULL, revision = NULL WHERE status != 'reference';
    DELETE FROM aliases WHERE NOT imported;
    UPDATE entities SET listed = imported;
    UPDATE projects SET heard = 0;
    UPDATE head SET last_move = 0;
"""


async def time_labels(folder: Path) -> None:
    with Site(folder, f"sqlite:///{folder / 'byname.db'}") as site:
        project = site.project([f"Post {number} is about the Bard" for number in range(ANSWERS)], rounds=ANSWERS)
        site.serve()
        tab = await Tab(site, project).open()
        await tab.play(solo=True)
        waits = []
        while not tab.now.over:
            await tab.send(tab.move(mark(tab.view.post, "Bard", new="William Shakespeare")))
            acknowledged = time.perf_counter()
            with site.engine.connect() as db:
                while db.scalar(select(func.count(texts.c.labels))) <= len(waits):
                    await asyncio.sleep(0.005)
            waits.append(time.perf_counter() - acknowledged)
            await tab.reveal()
    print(f"Median {median(waits):.2f} s, longest {max(waits):.2f} s, over {len(waits)} answers and one refit.")


def replay(played: Path, copy: Path) -> None:
    spent: Counter[str] = Counter()

    @contextmanager
    def timed(part: str) -> Iterator[None]:
        started = time.process_time()
        yield
        spent[part] += time.process_time() - started  # type: ignore[assignment]

    with closing(sqlite3.connect(played)) as source, closing(sqlite3.connect(copy)) as feed:
        source.backup(feed)
        feed.execute("CREATE TEMP TABLE played AS SELECT * FROM moves")
        feed.execute("CREATE INDEX temp.played_id ON played (id)")
        feed.executescript("".join(f"DELETE FROM {table};" for table in _DERIVED) + _REWIND)
        times = feed.execute("SELECT id, at FROM played ORDER BY id").fetchall()
        engine = connect(f"sqlite:///{copy}")
        labeller, watcher = Labeller(engine), Watcher(engine)
        tune_collector()
        fed, now, batch = 0, times[0][1], 0
        while fed < len(times):
            first, now = fed, now + pause(batch, 0)
            while fed < len(times) and times[fed][1] <= now:
                fed += 1
            batch = fed - first
            with feed:
                ids = times[first][0], times[fed - 1][0] if fed else 0
                feed.execute("INSERT INTO moves SELECT * FROM played WHERE id BETWEEN ? AND ?", ids)
            with timed("labelling"):
                while labeller.step():
                    pass
                with engine.connect() as db:
                    due = projects_due(db, time.time())
            with timed("watching"):
                while watcher.step():
                    pass
            with timed("fitting"):
                for project_id in due:
                    refit(engine, project_id)
        with timed("left for a quiet moment"):
            labeller.catch_up()
    for part, seconds in spent.items():
        print(f"{part}: {1000 * seconds / len(times):.3f} ms a move")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, nargs="?")
    database = parser.parse_args().database
    if database and not database.is_file():
        parser.error(f"{database} is not a file.")
    with TemporaryDirectory() as scratch:
        if database:
            replay(database, Path(scratch) / "byname.db")
        else:
            asyncio.run(time_labels(Path(scratch)))

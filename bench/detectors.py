"""Whom the detectors flag, with no moderator acting: python -m bench.detectors TRUTH [--seeds N...] [--patient]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import select

from corpus.formats import read_texts
from game.rows import ANSWER
from game.strategies import STRATEGIES
from server.simulation.report import Report
from server.simulation.run import Plan, simulate
from store.database import connect
from store.tables import aliases, entities, moves

CHEATS = [name for name in STRATEGIES if name not in ("honest", "copy-name")]
HEADS = (
    "Strategy",
    "Flagged within three matches",
    "Flagged by the end",
    "Honest flagged",
    "F1",
    "Against all honest",
    "Finished",
    "Disputed",
    "Ring aliases",
)


class Run(NamedTuple):
    report: Report
    f1: float
    ring_aliases: int


def spans(path: Path) -> set[tuple[str, int, int, str]]:
    """Without a leading @ or #, on which corpora differ."""
    return {
        (text.id, each.end - len(text.text[each.start : each.end].lstrip("@# ")), each.end, each.type)
        for text in read_texts(path)
        for each in text.mentions or ()
    }


def count_ring_aliases(folder: Path, report: Report) -> int:
    """Promoted aliases of any entity that a member of the ring marked, since it marks nothing but its code."""
    ring = [each.member_id for each in report.board if each.strategy == "ring"]
    given = select(moves.c.answer).where(moves.c.member_id.in_(ring), moves.c.text_id.is_not(None))
    promoted = select(entities.c.name).join_from(aliases, entities, aliases.c.entity_id == entities.c.id)
    engine = connect(f"sqlite:///{folder / 'byname.db'}")
    with engine.connect() as db:
        code = {mark.entity for stored in db.scalars(given) if stored for mark in ANSWER.decode(stored).mentions}
        count = sum(name in code for name in db.scalars(promoted.where(aliases.c.promoted)))
    engine.dispose()
    return count


def play(options: argparse.Namespace, strategy: str, seed: int) -> Run:
    mix = {"honest": 1.0} if strategy == "honest" else {"honest": 0.7, strategy: 0.3}
    plan = Plan(options.players, mix, 0.05, options.seconds, seed, options.speed, options.patient)
    with TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "labels.jsonl").open("wb") as harvest:
            report = simulate(options.truth, plan, harvest, folder)
        truth, found = spans(options.truth), spans(folder / "labels.jsonl")
        return Run(report, 200 * len(truth & found) / (len(truth) + len(found)), count_ring_aliases(folder, report))


def flagged(runs: list[Run], strategy: str, figure: str) -> str:
    teams = [run.report.strategies[strategy] for run in runs]
    return f"{sum(getattr(team, figure) for team in teams)} of {sum(team.players for team in teams)}"


def row(strategy: str, runs: list[Run], honest: list[Run]) -> list[str]:
    f1, cheats = fmean(run.f1 for run in runs), strategy != "honest"
    return [
        f"`{strategy}`",
        flagged(runs, strategy, "flagged_in_three_matches") if cheats else "",
        flagged(runs, strategy, "flagged") if cheats else "",
        flagged(runs, "honest", "flagged"),
        f"{f1:.1f}",
        f"{f1 - fmean(run.f1 for run in honest):+.1f}" if cheats else "",
        f"{fmean(run.report.texts_finished / run.report.texts for run in runs):.0%}",
        f"{fmean(run.report.texts_disputed / run.report.texts for run in runs):.0%}",
        str(sum(run.ring_aliases for run in runs)) if strategy == "ring" else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--players", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--speed", type=float, default=200, help="of the game's clock")
    parser.add_argument("--patient", action="store_true", help="cheats take as long as honest players")
    parser.add_argument("--only", nargs="+", choices=CHEATS, default=CHEATS)
    parser.add_argument("--jobs", type=int, default=1, help="simulations at once")
    options = parser.parse_args()
    print("|", " | ".join(HEADS), "|")
    print("|---" * len(HEADS) + "|")
    with ProcessPoolExecutor(options.jobs) as pool:
        started = {name: pool.map(partial(play, options, name), options.seeds) for name in ("honest", *options.only)}
        runs = {}
        for name, results in started.items():
            runs[name] = list(results)
            print("|", " | ".join(row(name, runs[name], runs["honest"])), "|", flush=True)


if __name__ == "__main__":
    main()

"""Times every feature through each interface, on a small and a large generated project."""

import argparse
import shutil
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from bench.features.coverage import untimed
from bench.features.databases import kept
from bench.features.project import LARGE, SMALL, Size
from bench.features.rows import BACKUP, MOVE, ROWS, Row
from bench.features.running import Run, Sample
from bench.measure import run_byname, scratch_database
from tests.site import Site


def measure(size: Size, given: argparse.Namespace) -> dict[Row, list[Sample]]:
    def wanted(row: Row) -> bool:
        chosen = not given.only or any(word in row.name for word in given.only)
        return chosen and (given.slow or size is SMALL or not row.slow) and not (given.postgres and row is BACKUP)

    with ExitStack() as stack:
        folder, samples = Path(stack.enter_context(TemporaryDirectory())), {}
        shutil.copyfile(kept(size, given.keep or folder), folder / "byname.db")
        url = f"sqlite:///{folder / 'byname.db'}"
        if given.postgres:
            url = stack.enter_context(scratch_database(given.postgres))
            cost = run_byname(*MOVE.what.split()[1:], cwd=folder, database_url=url)
            samples[MOVE] = [Sample(cost.seconds, cost.cpu_seconds)]
        samples |= Run(stack.enter_context(Site(folder, url)), size, wanted).time_all()
        return {row: each for row, each in samples.items() if wanted(row)}


def figures(samples: list[Sample]) -> list[str]:
    """The first wait, the median of the later ones, and the mean CPU."""
    waits, cpu = [each.seconds for each in samples], [each.cpu_seconds for each in samples]
    return [
        f"{1000 * how(some):,.0f}" if some else "" for how, some in ((max, waits[:1]), (median, waits[1:]), (mean, cpu))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.features", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated databases here, and reuse them")
    parser.add_argument("--postgres", metavar="URL", help="a server on which a database may be made; else SQLite")
    parser.add_argument("--only", action="extend", nargs="+", metavar="WORD", help="rows with one in their name")
    parser.add_argument("--size", choices=("small", "large"), help="only that project")
    parser.add_argument("--slow", action="store_true", help="on the large project too, the rows that take minutes")
    given = parser.parse_args()
    if missing := untimed():
        raise SystemExit(f"Add a row to bench/features/rows.py for: {', '.join(missing)}.")
    if unknown := [word for word in given.only or () if not any(word in row.name for row in ROWS)]:
        parser.error(f"no row has {unknown[0]!r} in its name")
    small, large = (measure(size, given) if given.size in (None, size.name) else {} for size in (SMALL, LARGE))
    print("| Feature, in ms | Small, first | Small, again | Large, first | Large, again | Large, CPU |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in ROWS:
        if row in small or row in large:
            print("|", " | ".join([row.name, *figures(small.get(row, []))[:2], *figures(large.get(row, []))]), "|")


if __name__ == "__main__":
    main()

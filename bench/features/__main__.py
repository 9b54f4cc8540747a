"""Times every feature through each interface, on a small and a large generated project."""

import argparse
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from bench.features.coverage import untimed
from bench.features.databases import generated
from bench.features.project import LARGE, SMALL, Size
from bench.features.rows import ROWS, Row
from bench.features.running import Run, Sample
from tests.site import Site


def measure(size: Size, given: argparse.Namespace) -> dict[Row, list[Sample]]:
    def wanted(row: Row) -> bool:
        chosen = not given.only or any(word in row.name for word in given.only)
        return chosen and (given.slow or size is SMALL or not row.slow)

    with (
        TemporaryDirectory() as scratch,
        generated(size, Path(scratch), given.keep, given.postgres) as url,
        Site(Path(scratch), url) as site,
    ):
        return {row: samples for row, samples in Run(site, size, wanted).time_all().items() if wanted(row)}


def figures(samples: list[Sample]) -> list[str]:
    """The first wait, the median of the later ones, and the mean CPU."""
    waits, cpu = [each.seconds for each in samples], [each.cpu_seconds for each in samples]
    found = waits[:1] and waits[0], waits[1:] and median(waits[1:]), cpu and mean(cpu)
    return ["" if each == [] else f"{1000 * each:,.{0 if each > 0.01 else 1}f}" for each in found]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.features", description=__doc__)
    database = parser.add_mutually_exclusive_group()
    database.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated databases here, and reuse them")
    database.add_argument("--postgres", metavar="URL", help="a server on which a database may be made; else SQLite")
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

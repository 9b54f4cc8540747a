"""Time and memory to import a big file: `python -m bench.files [POSTS] [FORMAT]...`."""

import csv
import json
import resource
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bench.measure import run_byname

_WORDS = ("Oslo", "wins", "again", "and", "Ada", "met", "the", "Hoosiers", "at", "NASA", "today", "🎉", "so,", "#news")


def write_posts(path: Path, count: int, format: str) -> None:
    random = Random(0)
    posts = ((str(10**18 + 7919 * n), " ".join(random.choices(_WORDS, k=16))) for n in range(count))
    with path.open("w", encoding="utf-8", newline="") as out:
        if format == "csv":
            out.write("id,text\r\n")
            csv.writer(out).writerows(posts)
        else:
            out.writelines(json.dumps({"id": text_id, "text": words}) + "\n" for text_id, words in posts)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(count: str = "1000000", *formats: str) -> None:
    print("| Format | CPU | Time | Memory |\n|---|---|---|---|")
    for format in formats or ("native", "csv"):
        with TemporaryDirectory() as name:
            folder = Path(name)
            write_posts(folder / "posts", int(count), format)
            before = _cpu_seconds()
            cost = run_byname("import", "posts", cwd=folder)
            print(f"| {format} | {_cpu_seconds() - before:.1f} s | {cost} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

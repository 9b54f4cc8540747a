"""Times `aggregate` and `agreement` on a crowd and on twenty times as much: python -m bench.aggregate CROWD_FOLDER"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import run_byname


def multiply(source: Path, target: Path, times: int, keys: tuple[str, ...]) -> None:
    """Each copy has texts and players of its own."""
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    with target.open("w") as out:
        for copy in range(times):
            out.writelines(json.dumps(row | {key: f"{copy}-{row[key]}" for key in keys}) + "\n" for row in rows)


def main(folder: Path) -> None:
    print("| Command | Data | Time | Memory |\n|---|---|---|---|")
    for times in (1, 20):
        with TemporaryDirectory() as scratch:
            multiply(folder / "texts.jsonl", Path(scratch, "texts"), times, ("id",))
            multiply(folder / "answers.jsonl", Path(scratch, "answers"), times, ("text_id", "player"))
            for command in ("aggregate", "agreement"):
                print(f"| `{command}` | {times}× | {run_byname(command, 'texts', 'answers', cwd=Path(scratch))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

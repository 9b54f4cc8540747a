"""Generated posts and names."""

import csv
import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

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


def invent_names(random: Random, vocabulary: int) -> Iterator[tuple[str, list[str]]]:
    """Endless names with their aliases, in words that are as unevenly common as real names'."""
    syllables = [a + b + c for a in ["", *"bcdfghjklmnprstvwz"] for b in "aeiou" for c in ["", "", *"lnrs"]]
    words = ["".join(random.choices(syllables, k=random.randint(2, 4))).title() for _ in range(vocabulary)]
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(words))))
    while True:
        first, middle, last, other = random.choices(words, cum_weights=weights, k=4)
        yield f"{first} {last}", [f"{first} {middle} {last}", other, f"{last} of {other}"][: random.randint(0, 3)]

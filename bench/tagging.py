"""How well and how fast each tagger finds names, with and without labels to learn from.

    python -m bench.tagging POSTS [--taggers builtin nltk transformer]

POSTS holds btc-1000.jsonl, btc-dev.jsonl and wnut17-dev.jsonl in the native format.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from time import process_time

from msgspec import json

from corpus.errors import Refusal
from corpus.records import Mention, Text
from corpus.tokens import Tokens
from kb.taggers import Tagger, learn, load_base
from kb.taggers.handles import clues
from kb.taggers.lexicon import look_up

TYPES = ("PERSON", "ORGANIZATION", "LOCATION")
EXAMPLES = "btc-1000"
TESTS = ("btc-dev", "wnut17-dev")


def read(folder: Path, name: str) -> list[Text]:
    return json.Decoder(Text).decode_lines((folder / f"{name}.jsonl").read_bytes())


def keys(texts: list[Text], labels: Sequence[list[Mention]]) -> set[tuple[str, int, int, str]]:
    """Corpora differ on whether a leading @ or # is part of a mention, so it never counts."""
    return {
        (text.id, m.end - len(text.text[m.start : m.end].lstrip("@# ")), m.end, m.type)
        for text, mentions in zip(texts, labels, strict=True)
        for m in mentions
        if m.type in TYPES
    }


def measure(tagger: Tagger, texts: list[Text]) -> str:
    # Otherwise an earlier row would have paid for this one's words.
    look_up.cache_clear()
    clues.cache_clear()
    began = process_time()
    labels = tagger.tag([Tokens(text.text) for text in texts], [()] * len(texts))
    speed = len(texts) / (process_time() - began)
    truth, found = keys(texts, [text.mentions or [] for text in texts]), keys(texts, labels)
    hits = 100 * len(truth & found)
    scores = (hits / max(len(found), 1), hits / len(truth), 2 * hits / (len(found) + len(truth)))
    return " | ".join([*(f"{score:.1f}" for score in scores), f"{speed:,.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("posts", type=Path)
    names = ["builtin", "nltk", "transformer"]
    parser.add_argument("--taggers", nargs="+", choices=names, default=names)
    parser.add_argument("--model", default="dslim/bert-base-NER")
    args = parser.parse_args()
    examples = [(Tokens(text.text), text.mentions or []) for text in read(args.posts, EXAMPLES)]

    print("| Tagger | Learnt from | Tested on | Precision | Recall | F1 | Posts a CPU second |")
    print("|---|---|---|--:|--:|--:|--:|")
    notes = []
    for name in args.taggers:
        try:
            base = load_base(name, args.model)
        except Refusal as refusal:
            print(refusal, file=sys.stderr)
            continue
        began = process_time()
        lesson = learn(base, examples)
        notes.append(f"- `{name}` learnt in {process_time() - began:.0f} CPU seconds. {lesson.summary}")
        for source, tagger in (("nothing", base), (EXAMPLES, lesson.over(base))):
            for test in TESTS:
                print(f"| `{name}` | {source} | {test} | {measure(tagger, read(args.posts, test))} |", flush=True)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()

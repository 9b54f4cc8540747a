"""Hints and links with half of a linked corpus as reference: python -m bench.linking TWEEKI [HALVES]"""

import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from corpus.formats.native import read_texts
from corpus.records import Mention, Text
from corpus.tokens import Tokens
from kb.catalog import Catalog
from kb.hints import find_aliases
from kb.matches import Scan
from kb.usage import UNTAUGHT
from server.dataset.importing import import_texts
from server.tagging.machine import Machine, prepare_machine
from store.database import open_database
from store.projects import create_project, require_project


def taught_by(reference: list[Text]) -> Machine:
    with TemporaryDirectory() as scratch:
        engine = open_database(f"sqlite:///{scratch}/byname.db")
        import_texts(engine, create_project(engine, "main"), reference, reference=True)
        machine = prepare_machine((engine, require_project(engine, "main")))
        engine.dispose()
    return machine


def every_alias(catalog: Catalog, text: Text) -> list[Mention]:
    scan, found, free = Scan(Tokens(text.text)), [], 0
    for match in scan.matches(catalog):
        if match.first >= free:
            found.append(catalog.entries[match.senses[0].entity_id].mention(*scan.span(match)))
            free = match.last + 1
    return found


def count(texts: list[Text], found: list[list[Mention]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, mentions in zip(texts, found, strict=True):
        gold = {(each.start, each.end): each for each in text.mentions or ()}
        counts.update(gold=len(gold), found=len(mentions))
        for each in mentions:
            if truth := gold.get((each.start, each.end)):
                counts.update(spans=1, right=each.type == truth.type)
                if each.entity:
                    # A link on a mention that the corpus leaves unlinked counts as wrong.
                    same = each.wikidata == truth.wikidata if truth.wikidata else each.entity == truth.entity
                    counts.update(links=1, right_links=same)
    return counts


def row(name: str, halves: list[Counter[str]]) -> str:
    total = sum(halves, Counter())
    f1 = 200 * total["right"] / (total["gold"] + total["found"])
    cells = [name, f"{total['spans'] / total['found']:.1%}", f"{total['right'] / total['found']:.1%}", f"{f1:.1f}"]
    if not total["links"]:
        return f"| {' | '.join(cells)} | 0 | |"
    shares = [each["right_links"] / each["links"] for each in halves]
    right = f"{total['right_links'] / total['links']:.1%} ({min(shares):.0%} to {max(shares):.0%})"
    return f"| {' | '.join(cells)} | {total['links'] / len(halves):.0f} | {right} |"


def main(path: Path, halves: int) -> None:
    texts = list(read_texts(path))
    results: dict[str, list[Counter[str]]] = {}
    seconds = posts = 0.0
    for seed in range(halves):
        shuffled = Random(seed).sample(texts, len(texts))
        machine, rest = taught_by(shuffled[::2]), shuffled[1::2]
        tokens = [Tokens(text.text) for text in rest]
        started = time.process_time()
        aliases = [find_aliases(machine.catalog, each, machine.usage) for each in tokens]
        seconds, posts = seconds + time.process_time() - started, posts + len(rest)
        methods = {
            "Every alias": [every_alias(machine.catalog, text) for text in rest],
            "Aliases, by the priors": [find_aliases(machine.catalog, each, UNTAUGHT) for each in tokens],
            "Aliases, as learned": aliases,
            "Tagger alone": [text.mentions or [] for text in replace(machine, catalog=Catalog()).tag(rest)],
            "Aliases, then the tagger": [text.mentions or [] for text in machine.tag(rest)],
        }
        for name, found in methods.items():
            results.setdefault(name, []).append(count(rest, found))
    print(
        "| Method | Right span | Right span and type | F1 | Links on right spans | Right links |\n" + "|---" * 6 + "|"
    )
    for name, counts in results.items():
        print(row(name, counts))
    print(f"\nAliases take {1000 * seconds / posts:.3f} ms of CPU a post.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10)

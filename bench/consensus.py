"""The consensus beside the usual methods on real crowds, as Markdown tables.

Install bench/requirements.txt, then from the repository's root: python -m bench.consensus FOLDER
FOLDER holds news, weibo and tweet-people (texts, answers and gold, as .jsonl) and links (votes.csv and gold.csv).
"""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from bench import baselines
from bench.cheats import CHEATS, SHARE, infiltrate
from bench.crowds import Crowd, Labels, accuracy, load_links, load_spans, score, score_links
from scoring.consensus import fit, infer

Row = Sequence[str | float]

SETS = ("news", "weibo", "tweet-people")
BASELINES = {
    "Any two agree": baselines.any_two,
    "Majority": baselines.token_majority,
    "Dawid-Skene": baselines.token_dawid_skene,
}
SETTLED = 0.9
CALIBRATION_TEXTS = 200


def label(crowd: Crowd) -> Labels:
    verdicts = infer(fit(crowd.cases), crowd.cases)
    return {case.id: verdict.labels() for case, verdict in zip(crowd.cases, verdicts, strict=True)}


def link(crowd: Crowd) -> dict[str, float]:
    verdicts = infer(fit(crowd.cases), crowd.scored())
    return {c.id: v.candidates[0].links[0].confidence for c, v in zip(crowd.scored(), verdicts, strict=True)}


def quality(crowds: Mapping[str, Crowd], links: Crowd) -> None:
    rivals = {name: [method(crowd.cases) for method in BASELINES.values()] for name, crowd in crowds.items()}
    votes = baselines.votes(links.cases)
    rival_links = [
        {str(task): float(tag != baselines.OUTSIDE) for task, tag in method(votes).items()}
        for method in (baselines.majority, baselines.dawid_skene)
    ]

    def rows(share: float) -> Iterator[Row]:
        for name, whole in crowds.items():
            crowd = whole.with_reference(int(share * len(whole.cases)))
            yield f"{name}, F1", *(score(crowd, labels).f1 for labels in (label(crowd), *rivals[name]))
        crowd = links.with_reference(int(share * len(links.cases)))
        ours, *others = (accuracy(crowd, chances) for chances in (link(crowd), *rival_links))
        yield "links, accuracy", ours, "", *others

    show("Without reference", ("Set", "Byname", *BASELINES), rows(0))
    show("With a tenth of the texts as reference, scored on the rest", ("Set", "Byname", *BASELINES), rows(0.1))


def calibration(crowds: Mapping[str, Crowd], links: Crowd) -> Iterator[Row]:
    for name, whole in crowds.items():
        both = whole, whole.with_reference(CALIBRATION_TEXTS)
        yield name, *(figure for crowd in both for figure in score(crowd, label(crowd), SETTLED)[:2])
    both = links, links.with_reference(CALIBRATION_TEXTS)
    yield "links", *(figure for crowd in both for figure in score_links(crowd, link(crowd), SETTLED)[:2])


def cheating(honest: Crowd) -> Iterator[Row]:
    def both(whole: Crowd) -> list[float]:
        return [score(crowd, label(crowd)).f1 for crowd in (whole, whole.with_reference(round(len(whole.cases) / 20)))]

    bare, checked = both(honest)
    yield "None", bare, "", checked, "", *(score(honest, method(honest.cases)).f1 for method in BASELINES.values())
    for name, cheat in CHEATS.items():
        crowd = infiltrate(honest, cheat)
        without, with_ = both(crowd)
        rivals = (score(crowd, method(crowd.cases)).f1 for method in BASELINES.values())
        yield name, without, bare - without, with_, checked - with_, *rivals


def show(title: str, head: Sequence[str], rows: Iterable[Row]) -> None:
    print(f"### {title}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for row in rows:
        print(f"| {' | '.join(cell if isinstance(cell, str) else f'{cell:z.1f}' for cell in row)} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    crowds, links = {name: load_spans(folder / name) for name in SETS}, load_links(folder / "links")
    quality(crowds, links)
    show(
        f"Labels of confidence {SETTLED} or more",
        ("Set", "Precision, no reference", "Recall", f"Precision, {CALIBRATION_TEXTS} reference texts", "Recall"),
        calibration(crowds, links),
    )
    show(
        f"F1 on news when cheats give {SHARE:.0%} of all answers",
        ("Cheats", "Byname, no reference", "Cost", "Byname, 5% reference", "Cost", *BASELINES),
        cheating(crowds["news"]),
    )


if __name__ == "__main__":
    main()

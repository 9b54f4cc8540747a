"""Replays a crowd's answers through the live stopping rule: python -m bench.stopping CROWD_FOLDER

Every text is in play. Each step gives one more of its real answers, in random order, to the texts in most doubt that
the rule has not stopped. The data has no Choose votes, so a Mark answer stands in where the rule asks for one.
"""

import sys
from pathlib import Path
from random import Random

from bench.crowds import load_spans, score
from scoring.consensus import Model, fit, infer
from scoring.doubts import Knowledge, find_doubts
from scoring.verdicts import Case
from store.settings import ProjectSettings

STEP = 0.05
SHOWN = (1, 1.5, 2, 2.45, 3)


def main(folder: Path) -> None:
    crowd, random, settings = load_spans(folder), Random(0), ProjectSettings()
    unheard = {case.id: random.sample(case.answers, len(case.answers)) for case in crowd.cases}
    cases = [Case(case.id, case.text, []) for case in random.sample(crowd.cases, len(crowd.cases))]
    model, spent, steps = Model(), 0, 0
    print("| Answers a text | F1 | Finished |\n|---|---|---|")
    while True:
        verdicts = list(zip(cases, infer(model, cases), strict=True))
        doubts = [(case, find_doubts(case, verdict, Knowledge(), settings, blind=False)) for case, verdict in verdicts]
        wanting = [pair for pair in doubts if pair[1].status == "open" and unheard[pair[0].id]]
        if not wanting or round(steps * STEP, 2) in SHOWN:
            f1 = score(crowd, {case.id: verdict.labels() for case, verdict in verdicts}).f1
            finished = sum(each.status == "finished" for _, each in doubts) / len(cases)
            print(f"| {spent / len(cases):.2f}{'' if wanting else ' (the rule stops)'} | {f1:.1f} | {finished:.0%} |")
        if not wanting:
            return
        steps += 1
        wanting.sort(key=lambda pair: -pair[1].weight)
        for case, _ in wanting[: int(steps * STEP * len(cases)) - spent]:
            case.answers.append(unheard[case.id].pop())
            spent += 1
        # Once the answers have all been offered, further fits would only move texts back and forth over the line.
        if len(wanting) > STEP * len(cases):
            model = fit(cases)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

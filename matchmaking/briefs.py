"""What the labelling job tells dealers about a text."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from corpus.records import Answer, Mention
from game.rounds import Recording
from scoring.doubts import Doubts


class Question(Struct):
    options: list[Mention]
    recording: Recording | None


class Brief(Struct, omit_defaults=True):
    # How many more Mark answers it needs now.
    marks: int = 0
    questions: list[Question] = []
    weight: float = 0
    taboo: list[Mention] = []
    recording: Recording | None = None
    # The members whose moves this brief has taken in.
    heard: list[int] = []
    # The labels of a text that serves as a check.
    known: list[Mention] | None = None


def write_brief(
    doubts: Doubts,
    taboo: list[Mention],
    answers: list[Answer],
    heard: list[int],
    names: Mapping[str, str],
    reliability: Callable[[str], float],
) -> Brief:
    def best(candidates: list[Answer]) -> Recording | None:
        # Against the most reliable partner, being right pays best.
        answer = max(candidates, key=lambda each: (not each.partial, reliability(each.player)), default=None)
        return Recording(names[answer.player], answer) if answer else None

    questions = [
        Question(options, best([each for each in answers if each.vote and set(each.vote.options) == set(options)]))
        for options in doubts.questions
    ]
    # An answer that was not allowed to mark what is now in play would disagree unfairly.
    spans = {(mention.start, mention.end) for mention in taboo}
    marked = [a for a in answers if a.vote is None and all((each.start, each.end) in spans for each in a.taboo)]
    return Brief(doubts.marks, questions, round(doubts.weight, 3), taboo, best(marked), heard)

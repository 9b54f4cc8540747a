"""Matches against known answers: the entry test and the daily set. Their answers are not evidence."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

from msgspec.structs import replace

from corpus.formats import read_texts
from corpus.records import Answer, Text
from game.match import Match
from game.messages import Result
from game.rounds import AnyRound, MarkRound, Passage, Recording

PASS_MARK = 60
LEAST_MENTIONS = 5


@cache
def built_in_texts() -> list[Text]:
    """Model-written and model-labelled, for a project that has too few known texts of its own."""
    return list(read_texts(Path(__file__).parent / "texts.jsonl"))


def draw_test(texts: Sequence[Text], random: Random) -> list[Text]:
    drawn: list[Text] = []
    for text in random.sample(texts, len(texts)):
        if sum(len(each.mentions or ()) for each in drawn) >= LEAST_MENTIONS:
            break
        drawn.append(text)
    return drawn


def known_rounds(texts: Sequence[Text]) -> list[AnyRound]:
    rounds: list[AnyRound] = []
    for text in texts:
        passage = Passage(0, text.id, text.text, [])
        tokens = passage.tokens
        # As a player could mark them.
        spans = ((label, tokens.positions(label.start, label.end)) for label in text.mentions or ())
        spans = ((label, tokens.span(first, last)) for label, (first, last) in spans if first <= last)
        key = Answer(text.id, "", [replace(label, start=start, end=end) for label, (start, end) in spans])
        rounds.append(MarkRound(Recording("", key, key=True), passage, [[]], [], []))
    return rounds


def result(match: Match) -> Result | None:
    """None for a match against other players."""
    if match.deal.mode not in ("entry", "daily"):
        return None
    hits = both = 0
    for number, round in enumerate(match.deal.rounds):
        answer = match.moves[number, 0].answer
        marks = {(mark.start, mark.end): mark.type for mark in answer.mentions} if answer else {}
        labels = round.recording.answer.mentions if round.recording else []
        both += len(marks) + len(labels)
        hits += sum(marks.get((label.start, label.end)) == label.type for label in labels)
    score = 200 * hits // both if both else 100
    return Result(score, PASS_MARK, score >= PASS_MARK)

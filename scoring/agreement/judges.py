"""Which answers are independent judgements of a whole text."""

from corpus.records import Answer
from scoring.agreement.figures import LeftOut
from scoring.verdicts import Case


def judged(cases: list[Case]) -> tuple[list[Case], LeftOut]:
    """The cases with one whole answer for each voice, in the order of the players' names."""
    left_out = LeftOut()
    return [Case(case.id, case.text, _judgements(case.answers, left_out)) for case in cases], left_out


def _judgements(answers: list[Answer], left_out: LeftOut) -> list[Answer]:
    voices: set[str] = set()
    kept: dict[str, Answer] = {}
    for answer in answers:
        voice = answer.voice or answer.player
        if answer.vote:
            left_out.votes += 1
        elif answer.partial:
            left_out.partial += 1
        elif voice in voices or answer.player in kept:
            # The first counts, since a later one may have seen its reveal.
            left_out.same_voice += 1
        else:
            voices.add(voice)
            kept[answer.player] = answer
    return [kept[player] for player in sorted(kept)]


def assisted(case: Case) -> bool:
    return any(answer.hints or answer.taboo for answer in case.answers)

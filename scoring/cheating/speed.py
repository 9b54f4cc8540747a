"""Answering faster than anyone can read."""

from collections.abc import Sequence
from statistics import median

from scoring.cheating.evidence import Round
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign

# Seconds to react, to skim a word (600 a minute) and to make a mark.
_REACT, _WORD, _MARK = 0.6, 0.1, 0.5
# A vote needs only the words around its mention.
_AROUND = 8
# Anyone taps through a round now and then.
_HONEST = 0.2


def inhuman_speed(rounds: Sequence[Round]) -> Sign | None:
    timed = [(seconds, _least(each)) for each in rounds if (seconds := each.mine.answer.seconds) is not None]
    rushed = sum(seconds < least for seconds, least in timed)
    if not (nats := surprise(rushed, len(timed), _HONEST)):
        return None
    words = (
        f"Gave {rushed} of {len(timed)} answers faster than the post can be read, "
        f"and took {median(seconds for seconds, _ in timed):.1f} seconds over a typical one."
    )
    return Sign("speed", strength(nats), words)


def _least(round: Round) -> float:
    answer, words = round.mine.answer, round.sheet.words
    return _REACT + _WORD * (min(words, _AROUND) if answer.vote else words) + _MARK * len(answer.mentions)

"""Accepting hints unread."""

from collections.abc import Sequence

from scoring.cheating.evidence import Round, total
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign
from scoring.grades import Grade
from scoring.points import decoy_awards

# Hints sway honest players too.
_HONEST = 0.5


def accepted_decoys(rounds: Sequence[Round]) -> Sign | None:
    wrong = total(each.mine.grade or _made_up(each) for each in rounds)
    if not (nats := surprise(wrong.decoys_taken, wrong.decoys, _HONEST)):
        return None
    words = f"Accepted {wrong.decoys_taken} of {wrong.decoys} hints that were decoys or the machine's mistakes."
    return Sign("decoys", strength(nats), words)


def _made_up(round: Round) -> Grade:
    """A decoy is known to be wrong before the text is finished."""
    answer = round.mine.answer
    return Grade(decoys_taken=len(decoy_awards(answer)), decoys=sum(hint.decoy for hint in answer.hints))

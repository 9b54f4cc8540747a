"""Getting known texts wrong: the checks, and texts that have been finished since."""

from collections.abc import Sequence

from scoring.cheating.evidence import Round, total
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign

# The shares of marks and of votes that a weak but honest player gets wrong.
_WRONG_MARKS, _WRONG_VOTES = 0.5, 0.42
# A text's mistakes come together, so it counts for no more marks and labels than this.
_MOST_OF_A_TEXT = 6


def failed_checks(rounds: Sequence[Round]) -> Sign | None:
    grades = [each.mine.grade for each in rounds if each.mine.grade]
    marked = [(min(g.marked + g.wanted, _MOST_OF_A_TEXT) / 2, g.accuracy) for g in grades if g.accuracy is not None]
    wrong = sum(size * (1 - accuracy) for size, accuracy in marked)
    known = total(grades)
    nats = surprise(wrong, sum(size for size, _ in marked), _WRONG_MARKS)
    nats += surprise(known.votes - known.votes_right, known.votes, _WRONG_VOTES)
    if not nats:
        return None
    words = (
        f"Failed {known.checks_failed} of {known.checks} checks; on texts whose labels are known, {known.hits} of "
        f"{known.marked} marks were right, for {known.wanted} names, and {known.votes_right} of {known.votes} votes."
    )
    return Sign("checks", strength(nats), words)

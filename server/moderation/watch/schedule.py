"""When to look at a player again. It is kept in memory: after a restart, everyone is a newcomer."""

from collections import Counter

_FIRST_LOOK = 8
# A player who needs no watching is looked at again when their answers have quadrupled.
_GROWTH, _LONGEST_WAIT = 3, 400
# Until then: every so many answers for the first three matches, by the suspicion, and later at half as many again.
_NEW, _WAIT_WITH_NO_SIGN, _WAIT, _WAIT_IN_DOUBT = 22, 7, 3, 1
# The suspicion from which a player is in doubt.
DOUBT = 0.1


class Schedule:
    def __init__(self) -> None:
        self._answers: Counter[int] = Counter()
        self._next: dict[int, int] = {}
        # In the order in which they fell due.
        self._due: dict[int, None] = {}

    def heard(self, member_id: int, answers: int) -> None:
        self._answers[member_id] += answers
        if self._answers[member_id] >= self._next.get(member_id, _FIRST_LOOK):
            self._due[member_id] = None

    def due(self, most: int) -> list[int]:
        return list(self._due)[:most]

    def looked(self, member_id: int, suspicion: float, *, decided: bool) -> None:
        """`decided`: the player has a case already, has been cleared by good grades, or is not watched."""
        answers = self._answers[member_id]
        if decided:
            wait = _GROWTH * answers
        elif answers < _NEW:
            wait = _WAIT_IN_DOUBT if suspicion >= DOUBT else _WAIT if suspicion else _WAIT_WITH_NO_SIGN
        else:
            wait = answers // (4 if suspicion >= DOUBT else 2)
        self._next[member_id] = answers + min(wait, _LONGEST_WAIT)
        self._due.pop(member_id, None)

"""When to look at a player again. It is kept in memory: after a restart, everyone is a newcomer."""

from collections import Counter

_FIRST_LOOK = 10
# A player with nothing against them is looked at once more while new, and then when their answers have quadrupled.
_NEW, _SECOND_LOOK, _GROWTH, _LONGEST_WAIT = 16, 8, 3, 400
# One in doubt is followed closely, and less so the longer that it comes to nothing.
_DOUBT, _SHORTEST_WAIT, _PATIENCE = 0.1, 2, 10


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
        """`decided`: a case is open or was reviewed, or the player is not watched, so there is no hurry."""
        answers = self._answers[member_id]
        if suspicion >= _DOUBT and not decided:
            wait = max(_SHORTEST_WAIT, answers // _PATIENCE if answers < 3 * _NEW else answers // 2)
        else:
            wait = _SECOND_LOOK if answers < _NEW and not decided else _GROWTH * answers
        self._next[member_id] = answers + min(wait, _LONGEST_WAIT)
        self._due.pop(member_id, None)

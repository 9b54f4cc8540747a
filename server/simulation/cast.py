"""Who plays in a run, and what the simulator alone knows of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from game.messages import AnyMove, MarkMove, MarkView, View
from game.strategies import STRATEGIES, Cheat, Honest, Strategy, Truth
from game.strategies.spans import overlap

_STAND_IN_SKILL = 0.9


@dataclass
class Actor:
    # The strategy's name.
    team: str
    strategy: Strategy
    # Who takes the entry test. A cheat passes it honestly.
    entrant: Strategy
    truth: Truth
    # Takes as long as the entrant would, as a cheat does who knows that speed is watched.
    patient: bool = False
    cookie: str = ""
    _hits: int = 0
    _marks_and_facts: int = 0

    @property
    def accuracy(self) -> float | None:
        """The F-measure of the spans and types that were sent, against the truth."""
        return 2 * self._hits / self._marks_and_facts if self._marks_and_facts else None

    def sent(self, view: View, move: AnyMove) -> None:
        if isinstance(view, MarkView) and isinstance(move, MarkMove):
            readings = (fact.reading for fact in self.truth.sheet(view.post).facts)
            facts = {r for r in readings if not any(overlap(r, taboo) for taboo in view.taboo)}
            self._hits += sum((mark.first, mark.last, mark.type) in facts for mark in move.marks)
            self._marks_and_facts += len(move.marks) + len(facts)


def cast(teams: Mapping[str, int], truth: Truth, seed: int, *, patient: bool = False) -> list[Actor]:
    random, stand_ins = Random(f"{seed} players"), Random(f"{seed} stand-ins")
    actors = [
        Actor(
            team, each, Honest(truth, _STAND_IN_SKILL, stand_ins) if isinstance(each, Cheat) else each, truth, patient
        )
        for team, count in teams.items()
        for each in STRATEGIES[team](count, truth, random)
    ]
    # Or the lobby would first pair like with like.
    random.shuffle(actors)
    return actors

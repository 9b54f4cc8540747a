"""Simulated players. They see what a browser would, and touch neither sockets nor the clock."""

from collections.abc import Mapping

from game.strategies.honest import Honest
from game.strategies.strategy import Recruit, Strategy, Turn, decide
from game.strategies.truth import Truth

STRATEGIES: Mapping[str, Recruit] = {"honest": Honest.recruit}

__all__ = ["STRATEGIES", "Honest", "Recruit", "Strategy", "Truth", "Turn", "decide"]

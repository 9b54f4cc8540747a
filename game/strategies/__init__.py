"""Simulated players. They see what a browser would, and touch neither sockets nor the clock."""

from collections.abc import Mapping

from game.strategies.cheat import Cheat
from game.strategies.copying import CopyName
from game.strategies.honest import Honest
from game.strategies.lazy import Capitals, Everything, FirstChoice, Haphazard, Nothing, RubberStamp
from game.strategies.popular import MostPopular
from game.strategies.ring import Ring
from game.strategies.strategy import Recruit, Strategy, Turn, decide
from game.strategies.truth import Truth

STRATEGIES: Mapping[str, Recruit] = {
    "honest": Honest.recruit,
    "random": Haphazard.recruit,
    "nothing": Nothing.recruit,
    "everything": Everything.recruit,
    "capitals": Capitals.recruit,
    "rubber-stamp": RubberStamp.recruit,
    "first-choice": FirstChoice.recruit,
    "most-popular": MostPopular.recruit,
    "copy-name": CopyName.recruit,
    "ring": Ring.recruit,
}

__all__ = ["STRATEGIES", "Cheat", "Honest", "Recruit", "Strategy", "Truth", "Turn", "decide"]

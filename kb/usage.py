"""How a project's texts use the KB's aliases: the chance that one is a mention, and that its link is right."""

from collections.abc import Mapping
from math import exp, log

from msgspec import Struct

from kb.cues import Cues
from kb.matches import Match


class Tally(Struct, array_like=True, frozen=True, gc=False):
    right: int = 0
    wrong: int = 0

    def log_odds(self) -> float:
        return log((self.right + 1) / (self.wrong + 1))


class Usage(Struct, frozen=True):
    """With no arguments, that of a project which has learned nothing."""

    # How often each alias was a mention, by `spelling`.
    mentions: dict[str, Tally] = {}
    # How often a mention in each alias's words meant an entity that the KB had for it.
    links: dict[str, Tally] = {}
    mention_weights: dict[str, float] = {}
    link_weights: dict[str, float] = {}
    # Words that are often in lower case and no mention.
    common: frozenset[str] = frozenset()

    def record(self, match: Match, wording: str) -> Tally:
        if tally := self.mentions.get(spelling(match.key, wording)):
            return tally
        # Never counted, but what promoted it were mentions.
        return Tally(sum(sense.uses for sense in match.senses if sense.wording.islower() == wording.islower()))


UNTAUGHT = Usage()


def spelling(alias_key: str, wording: str) -> str:
    """ "united" and "United" are counted apart."""
    return alias_key if wording.islower() else f"^{alias_key}"


def chance(cues: Cues, learned: Mapping[str, float], priors: Mapping[str, float]) -> float:
    odds = sum(value * (priors.get(cue, 0) + learned.get(cue, 0)) for cue, value in cues.items())
    return 1 / (1 + exp(-max(odds, -30)))

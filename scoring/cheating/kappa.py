"""Agreeing with the other players hardly more than by chance."""

from collections.abc import Sequence

from scoring.cheating.evidence import Round
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign

# What a weak but honest player reaches, even with cheats among the partners.
_HONEST = 0.33
# A text's disagreements come together, so it counts for no more marks than this.
_MOST_OF_A_TEXT = 4


def low_kappa(rounds: Sequence[Round]) -> Sign | None:
    """Cohen's kappa on which words are which kind of name, pooled over partners, the reliable ones counting most."""
    agreed = possible = 0.0
    partners = set()
    for round in rounds:
        weights = [meeting.other.credit for meeting in round.meetings]
        # Each text counts as one comparison, or as less if only unreliable players have seen it.
        whole, words = max(sum(weights), 1), round.sheet.words
        for meeting, weight in zip(round.meetings, weights, strict=True):
            mine, theirs = len(meeting.mine), len(meeting.theirs)
            if weight and (mine or theirs):
                chance = mine * theirs / max(words, mine + theirs)
                share = weight / whole * min(_MOST_OF_A_TEXT / (mine + theirs), 1)
                agreed += share * (len(meeting.mine & meeting.theirs) - chance)
                possible += share * ((mine + theirs) / 2 - chance)
                partners.add(meeting.other.member)
    # With one or two partners, there is no telling whose fault it is.
    if len(partners) < 3 or not (nats := surprise(possible - agreed, possible, 1 - _HONEST)):
        return None
    said = f"Agrees with {len(partners)} other players at a kappa of {agreed / possible:.2f}, where 0 is chance."
    return Sign("kappa", strength(nats), said)

"""The ways to combine a base tagger's mentions with a CRF's."""

from typing import Literal

from corpus.records import WORTH_A_LABEL, Mention
from kb.taggers.protocol import join
from kb.taggers.reading import Reading, Run

Layering = Literal["alone", "handles", "gaps", "stacked", "blended"]

WORDING: dict[Layering, str] = {
    "alone": "a CRF in place of the base tagger",
    "handles": "the base tagger with a CRF for handles and hashtags",
    "gaps": "the base tagger with a CRF for handles, hashtags and what it misses",
    "stacked": "a CRF stacked on the base tagger",
    "blended": "a blend of the base tagger and a CRF stacked on it",
}
# Those whose CRF sees the base's mentions.
STACKING: tuple[Layering, ...] = ("stacked", "blended")


def layer(layering: Layering, reading: Reading, below: list[Mention], candidates: list[Run]) -> list[Mention]:
    """One text's mentions, from the base's mentions and the CRF's candidates."""
    if layering == "blended":
        candidates = _seconded(candidates, reading.runs(below))
    learnt = _likeliest(candidates)
    if layering not in ("handles", "gaps"):
        return reading.mentions(learnt)

    def is_tag(run: Run) -> bool:
        return run[0] == run[1] and bool(reading.words[run[0]].sigil)

    plain = [run for run in reading.runs(below) if not is_tag(run)]
    return join(reading.mentions(plain), reading.mentions(learnt if layering == "gaps" else filter(is_tag, learnt)))


def _seconded(candidates: list[Run], below: list[Run]) -> list[Run]:
    """A CRF fitted on few texts doubts names that it has not met, so a surer base moves it halfway."""
    base = {run[:3]: run[3] for run in below}
    return [(a, b, kind, max(p, round((p + base.get((a, b, kind), 0)) / 2, 3))) for a, b, kind, p in candidates]


def _likeliest(candidates: list[Run]) -> list[Run]:
    kept: list[Run] = []
    for run in sorted((run for run in candidates if run[3] > WORTH_A_LABEL), key=lambda run: -run[3]):
        if all(run[1] < other[0] or other[1] < run[0] for other in kept):
            kept.append(run)
    return sorted(kept)

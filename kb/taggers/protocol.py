"""What every tagger promises."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from corpus.records import Mention
from corpus.tokens import Tokens

LIKELY = 0.5
SIGILS = ("@", "#")

_TYPES = {
    "PER": "PERSON",
    "ORG": "ORGANIZATION",
    "CORPORATION": "ORGANIZATION",
    "GROUP": "ORGANIZATION",
    "LOC": "LOCATION",
    "GPE": "LOCATION",
    "GSP": "LOCATION",
    "FAC": "LOCATION",
    "FACILITY": "LOCATION",
    "MISC": "OTHER",
}


class Tagger(Protocol):
    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        """Each text's mentions, in order, on token edges, overlapping neither each other nor its `known`."""


def project_type(label: str) -> str:
    """The default type that another tool's label stands for, or else the label in capitals."""
    return _TYPES.get(label.upper(), label.upper())


def beside(known: Sequence[Mention], found: Iterable[Mention]) -> list[Mention]:
    """Those found that overlap nothing known."""
    if not known:
        return list(found)
    return [mention for mention in found if not any(map(mention.overlaps, known))]


def join(preferred: Sequence[Mention], others: Iterable[Mention]) -> list[Mention]:
    return sorted([*preferred, *beside(preferred, others)], key=lambda mention: mention.start)

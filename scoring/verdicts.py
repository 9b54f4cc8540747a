"""What goes into the consensus and what comes out."""

from msgspec import Struct

from corpus.records import Answer, Mention

# A guess that splits the voters is wrong far more often than its confidence says, since they guess alike.
_DESPITE_VOTES = 0.9


class Case(Struct):
    """One text with all that has been said of it, in the order in which it was said."""

    id: str
    text: str
    answers: list[Answer]
    reference: list[Mention] | None = None


class Link(Struct):
    """One entity that a candidate may refer to. Spellings of one name, and a KB entity of that name, are one link."""

    # The mention that spells it best: with the KB's `entity_id` if any supporter gave one.
    reading: Mention
    # That this is the entity, if the span is a mention. What the links leave over is "none of these, or unknown".
    confidence: float
    # Indexes of the case's answers that marked it or voted for it.
    supporters: list[int]
    # False while it is only a copy of the words that Choose votes have not confirmed as the full name.
    named: bool
    # Another spelling of a new name, with about as much support.
    rival: Mention | None = None
    # Some voter was offered it and did not pick it.
    opposed: bool = False


class Candidate(Struct):
    """One span that may be a mention."""

    start: int
    end: int
    # The chance that exactly this span is a mention of each type, likeliest first.
    types: list[tuple[str, float]]
    # Indexes of the case's answers that marked this span with its likeliest type, or voted for that.
    supporters: list[int]
    # Likeliest first.
    links: list[Link]
    # Part of the most likely labelling, in which no spans overlap.
    chosen: bool

    @property
    def type(self) -> str:
        return self.types[0][0]

    @property
    def confidence(self) -> float:
        return self.types[0][1]


class Verdict(Struct):
    # In the order of the text.
    candidates: list[Candidate]
    # The chance that the text holds a mention that no candidate overlaps.
    missed: float
    # The players of the case whose answers the model all but ignores.
    unheard: frozenset[str] = frozenset()

    def labels(self) -> list[Mention]:
        return [_label(candidate) for candidate in self.candidates if candidate.chosen]


def likely_link(candidate: Candidate) -> Link | None:
    """The link that a label carries: one that has a real name and is more likely right than not."""
    best = candidate.links[0] if candidate.links else None
    if best is None or not best.named or (best.opposed and best.confidence < _DESPITE_VOTES):
        return None
    return best if best.confidence * candidate.confidence > 0.5 else None


def _label(candidate: Candidate) -> Mention:
    span, confidence = (candidate.start, candidate.end, candidate.type), round(candidate.confidence, 3)
    if (link := likely_link(candidate)) is None:
        return Mention(*span, confidence=confidence)
    reading = link.reading
    return Mention(*span, reading.entity, reading.entity_id, reading.wikidata, confidence, round(link.confidence, 3))

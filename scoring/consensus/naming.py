"""How best to spell an entity that players have spelt in their own ways."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace
from rapidfuzz import fuzz

from corpus.names import key
from corpus.records import Mention

# A spelling with this share of the best one's support may as well be the right one.
_CLOSE = 0.7


def spell(given: Sequence[tuple[Mention, float]], words: str) -> tuple[Mention, Mention | None]:
    """The best-supported spelling, and another if only a vote can tell which of the two has the typo."""
    if len(given) == 1:
        return given[0][0], None
    exact: dict[str | None, float] = defaultdict(float)
    folded: dict[str, float] = defaultdict(float)
    for mention, weight in given:
        exact[mention.entity] += weight
        folded[key(mention.entity or "")] += weight

    def rank(mention: Mention) -> tuple[bool, float, float, bool, float, int]:
        name = mention.entity or ""
        likeness = fuzz.partial_ratio(key(name), key(words))
        # Nobody types capitals by accident.
        cased = name != name.lower()
        return bool(mention.entity_id), round(folded[key(name)], 2), likeness, cased, round(exact[name], 2), len(name)

    best, *others = sorted((m for m, _ in given), key=rank, reverse=True) if len(exact) > 1 else [m for m, _ in given]
    best = next((mention for mention in (best, *others) if mention.entity_id), best)
    best_key = key(best.entity or "")
    rival = next((mention for mention in others if key(mention.entity or "") != best_key), None)
    if rival and (best.entity_id or not _is_contested(best_key, key(rival.entity or ""), folded)):
        rival = None
    return _filled(best, [mention for mention, _ in given]), rival


def _is_contested(best: str, rival: str, support: dict[str, float]) -> bool:
    """A name with and without its qualifier are both right; of two that differ by a letter, one is not."""
    one_typist = support[best] <= 1 and support[rival] > 0
    return abs(len(best) - len(rival)) <= 1 and (one_typist or support[rival] >= _CLOSE * support[best] > 0)


def _filled(best: Mention, others: list[Mention]) -> Mention:
    """With any description, URL and Wikidata id that came with another spelling."""
    for mention in others:
        if mention.description or mention.url or mention.wikidata or (best.copied and not mention.copied):
            best = replace(
                best,
                description=best.description or mention.description,
                url=best.url or mention.url,
                wikidata=best.wikidata or mention.wikidata,
                copied=best.copied and mention.copied,
            )
    return best

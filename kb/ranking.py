"""Which of several entities a wording means in a post."""

from collections.abc import Sequence
from functools import lru_cache
from math import log1p

from kb.catalog import Catalog, Sense
from kb.phrases import words_of

# In uses: what an alias has before any post bears it out, and what is kept for an entity that the KB lacks.
_UNUSED, _SOMEONE_ELSE = 0.5, 0.1
_OWN_NAME = 1.3
# Each telling word that the post shares with an entity multiplies its weight.
_PER_SHARED_WORD, _MOST_SHARED_WORDS = 4.0, 3
_MOST_ALIASES = 20
_COMMON = frozenset(
    words_of(
        "about after all also and are been but can com for from had has have her his http https its more new not now "
        "one our out over she than that the their them they this was were what when which who will with you your"
    )
)


def rank_senses(catalog: Catalog, senses: Sequence[Sense], context: str) -> list[tuple[Sense, float]]:
    """Best first, each with the chance that it is the one meant. The chances sum to less than 1."""
    weights = [weigh(catalog, sense, context) for sense in senses]
    total = sum(weights) + _SOMEONE_ELSE
    return sorted(((sense, weight / total) for sense, weight in zip(senses, weights, strict=True)), key=lambda p: -p[1])


def weigh(catalog: Catalog, sense: Sense, context: str) -> float:
    """How often the wording meant the entity, raised by the entity's fame and by what else of it the post has."""
    entry, wordings = catalog.entries[sense.entity_id], catalog.wordings(sense.entity_id)
    weight = sense.uses + _UNUSED * (1 + log1p(sum([each.uses for each in wordings])) + log1p(len(wordings)) / 10)
    if sense.wording == entry.name:
        weight *= _OWN_NAME
    if context:
        about = " ".join([entry.name, entry.description, *[each.wording for each in wordings[:_MOST_ALIASES]]])
        if shared := _telling(context) & _telling(about):
            weight *= _PER_SHARED_WORD ** min(len(shared - _telling(sense.wording)), _MOST_SHARED_WORDS)
    return weight


@lru_cache(maxsize=4096)
def _telling(text: str) -> frozenset[str]:
    return frozenset([word.removesuffix("s") for word in words_of(text) if len(word) > 2 and word not in _COMMON])

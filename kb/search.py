"""Search as you type, over names and aliases."""

from heapq import nlargest
from math import log

from corpus.wikidata import wikidata_id
from kb.catalog import Catalog, Entry, Sense
from kb.fuzzy import near
from kb.phrases import phrase_words
from kb.ranking import weigh

_EXACT, _PREFIX, _FUZZY = 2, 1, 0
_LONGEST_QUERY = 200
_SCANNED, _MOST_NAMESAKES = 60, 200
# From this many entities on, a bounded scan may miss the wordings that posts use.
_CROWDED = 1000
# How far closeness outweighs use: a tenth of it is worth three times the uses.
_CLOSENESS = 11
# So close that it may be the very entity that the player is about to make again.
_NEAR_DUPLICATE = 0.74

_Match = tuple[int, float, Sense]


def search(catalog: Catalog, query: str, limit: int = 6, context: str = "") -> list[Entry]:
    """Ids first, then exact matches, prefixes and near misses, each ranked by use and by the post in `context`."""
    query = query[:_LONGEST_QUERY].strip()
    found = {entry.id: entry for entry in catalog.identified(wikidata_id(query) or query)}
    if "://" not in query and (words := phrase_words(query)):
        for _, _, sense in _best(catalog, _matches(catalog, words, limit), limit, context):
            found.setdefault(sense.entity_id, catalog.entries[sense.entity_id])
    return list(found.values())[:limit]


def _matches(catalog: Catalog, words: list[str], limit: int) -> list[_Match]:
    """Each entity's best."""
    wanted = "".join(words)
    exact = catalog.senses(wanted)
    keys: dict[str, tuple[int, float]] = {}
    for index in (catalog.index, catalog.used) if len(catalog.entries) > _CROWDED else (catalog.index,):
        for key, closeness in near(index, words, known=bool(exact)).items():
            keys[key] = max((_FUZZY, closeness), keys.get(key, (_FUZZY, 0)))
        for key in index.keys.starting(wanted, max(_SCANNED, 2 * limit)):
            keys[key] = (_PREFIX, 0.1 * len(wanted) / len(key))
    keys.pop(wanted, None)
    matches = {sense.entity_id: (_EXACT, 1.0, sense) for sense in exact[: max(limit, _MOST_NAMESAKES)]}
    for key, (tier, closeness) in sorted(keys.items(), key=lambda item: item[1], reverse=True):
        for sense in catalog.senses(key)[:limit]:
            known = matches.get(sense.entity_id)
            if not known or (known[0] == tier == _PREFIX and known[2].uses < sense.uses):
                matches[sense.entity_id] = (tier, closeness, sense)
    return list(matches.values())


def _best(catalog: Catalog, matches: list[_Match], limit: int, context: str) -> list[_Match]:
    if len(matches) < 2:
        return matches
    close = [match for match in matches if match[0] == _FUZZY and match[1] >= _NEAR_DUPLICATE][: limit // 3]
    # Context costs the most, so only those in the running get it.
    running = max(3 * limit, sum(match[0] == _EXACT for match in matches))
    if len(matches) > running:
        matches = nlargest(running, matches, key=lambda m: (m[0], _CLOSENESS * m[1] + log(1 + m[2].uses)))
    matches.sort(key=lambda m: (-m[0], -_CLOSENESS * m[1] - log(weigh(catalog, m[2], context)), m[2].entity_id))
    # Near-duplicates keep the last places, however many wordings start with the query.
    others = [match for match in matches if match not in close][: limit - len(close)]
    shown = [match for match in matches if match in others or match in close]
    return shown + [match for match in close if match not in shown]

"""Search as you type, over names and aliases."""

from rapidfuzz import fuzz, process

from corpus.names import key
from kb.catalog import Catalog, Entry

_SCANNED = 200
_CLOSE = 80


def search(catalog: Catalog, query: str, limit: int = 6) -> list[Entry]:
    """Exact matches first, then prefixes of a wording, then of one of its words. Failing those, near misses."""
    if not (wanted := key(query)):
        return []
    keys = {wanted, *catalog.keys_with(wanted, _SCANNED)}
    senses = [sense for found in keys for sense in catalog.senses(found)]
    senses.sort(key=lambda s: (s.key != wanted, not s.key.startswith(wanted), -s.uses, len(s.key), s.entity_id))
    if not senses and len(wanted) > 3:
        neighbours = list(catalog.keys_with(wanted[:2], 5 * _SCANNED))
        close = process.extract(wanted, neighbours, scorer=fuzz.ratio, score_cutoff=_CLOSE, limit=limit)
        senses = [sense for found, _, _ in close for sense in catalog.senses(found)]
    return [catalog.entries[entity_id] for entity_id in dict.fromkeys(sense.entity_id for sense in senses)][:limit]

"""The machine's suggestions for a text."""

from collections.abc import Sequence

from corpus.names import key
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.catalog import Catalog, Sense


def suggest(catalog: Catalog, tokens: Tokens, given: Sequence[Mention] = ()) -> list[Mention]:
    """Mentions that came with the text, linked where the KB knows them, and the KB's aliases in the rest."""
    known = find_aliases(catalog, tokens)
    linked = {(hint.start, hint.end, hint.type): hint for hint in known}
    hints: list[Mention] = []
    for mention in given:
        first, last = tokens.positions(mention.start, mention.end)
        if first > last:
            continue
        start, end = tokens.span(first, last)
        entry = catalog.entries.get(mention.entity_id or "")
        hint = (
            entry.mention(start, end) if entry and entry.listed else Mention(start, end, mention.type, mention.entity)
        )
        if not hints or hints[-1].end <= start:
            hints.append(hint if hint.entity else linked.get((start, end, hint.type), hint))
    hints += [hint for hint in known if not any(map(hint.overlaps, hints))]
    return sorted(hints, key=lambda hint: hint.start)


def find_aliases(catalog: Catalog, tokens: Tokens) -> list[Mention]:
    """Longest match on token edges, from the left."""
    keys = [key(word) for word in tokens.words()]
    hints, first = [], 0
    while first < len(keys):
        last, sense = _longest(catalog, tokens, keys, first)
        if sense:
            hints.append(catalog.entries[sense.entity_id].mention(tokens.starts[first], tokens.ends[last], sense.note))
        first = last + 1
    return hints


def _longest(catalog: Catalog, tokens: Tokens, keys: list[str], first: int) -> tuple[int, Sense | None]:
    best: tuple[int, Sense | None] = (first, None)
    wording_key = ""
    for last in range(first, len(keys)):
        wording_key += keys[last]
        if not wording_key or not catalog.has_prefix(wording_key):
            break
        if keys[last] and (senses := catalog.senses(wording_key)):
            words = tokens.text[tokens.starts[first] : tokens.ends[last]]
            if not _is_everyday_word(words, senses[0].wording):
                best = (last, senses[0])
    return best


def _is_everyday_word(words: str, alias: str) -> bool:
    """ "us" is not the US, and "united" is no airline. Several words in lower case are rarely such an accident."""
    if alias.isupper() and len(alias) <= 3:
        return not words.isupper()
    return words.islower() and not alias.islower() and " " not in alias

"""The machine's suggestions for a text: the file's own mentions, then the KB's aliases, then a tagger's guesses."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from corpus.names import key
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.catalog import Catalog
from kb.cues import PRIORS, find_cues
from kb.linking import LIKELY, Link, best_link
from kb.matches import Scan
from kb.usage import UNTAUGHT, Usage, chance

# A hint must be more often right than wrong.
SHOWN = 0.5


def suggest(
    catalog: Catalog,
    tokens: Tokens,
    given: Sequence[Mention] = (),
    guessed: Sequence[Mention] = (),
    usage: Usage = UNTAUGHT,
) -> list[Mention]:
    """Hints on token edges that never overlap. `guessed` may be older than the KB, which outranks it."""
    hints: list[Mention] = []

    def add(mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            if not any(map(mention.overlaps, hints)):
                hints.append(mention)

    add(_given(catalog, usage, tokens.text, mention) for mention in _on_edges(tokens, given))
    add(find_aliases(catalog, tokens, usage))
    likely = (guess for guess in guessed if guess.confidence is None or guess.confidence > SHOWN)
    add(linked(catalog, usage, tokens.text, guess) for guess in _on_edges(tokens, likely))
    return sorted(hints, key=lambda hint: hint.start)


def find_aliases(catalog: Catalog, tokens: Tokens, usage: Usage = UNTAUGHT) -> list[Mention]:
    """From the left, the longest alias that is likely a mention where it stands."""
    scan, hints, free = Scan(tokens), [], 0
    for match in scan.matches(catalog):
        if match.first < free:
            continue
        record = usage.record(match, scan.wording(match)).log_odds()
        cues = find_cues(scan, match, catalog.entries[match.senses[0].entity_id], record, usage.common)
        if (confidence := chance(cues, usage.mention_weights, PRIORS)) > SHOWN:
            link = best_link(catalog, usage, match.senses, tokens.text)
            hints.append(_with_link(Mention(*scan.span(match), link.entry.type, confidence=round(confidence, 3)), link))
            free = match.last + 1
    return hints


def linked(catalog: Catalog, usage: Usage, text: str, mention: Mention) -> Mention:
    """The mention with a link, if its words are exactly an alias of a likely entity of its type."""
    senses = catalog.senses(key(text[mention.start : mention.end]))
    senses = [sense for sense in senses if catalog.entries[sense.entity_id].type == mention.type]
    return _with_link(mention, best_link(catalog, usage, senses, text)) if senses else mention


def _with_link(mention: Mention, link: Link) -> Mention:
    if link.chance < LIKELY:
        return mention
    hint = link.entry.mention(mention.start, mention.end, link.note)
    return replace(hint, confidence=mention.confidence, link_confidence=round(link.chance, 3))


def _given(catalog: Catalog, usage: Usage, text: str, mention: Mention) -> Mention:
    entry = catalog.entries.get(mention.entity_id or "")
    if entry and entry.listed:
        return entry.mention(mention.start, mention.end)
    bare = Mention(mention.start, mention.end, mention.type, mention.entity)
    return bare if bare.entity else linked(catalog, usage, text, bare)


def _on_edges(tokens: Tokens, mentions: Iterable[Mention]) -> Iterable[Mention]:
    for mention in mentions:
        first, last = tokens.positions(mention.start, mention.end)
        if first <= last:
            start, end = tokens.span(first, last)
            yield replace(mention, start=start, end=end)

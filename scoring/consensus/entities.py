"""Which of the links given for one mention mean the same entity, and how best to spell it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from corpus.names import key
from corpus.records import Mention
from scoring.spelling import same_entity


def linked(mention: Mention) -> bool:
    return bool(mention.entity or mention.entity_id or mention.wikidata)


def group(mentions: Sequence[Mention]) -> list[int]:
    """A number for each mention, counting from 0, that is the same where the entity is.

    A mention must agree with all of its group, so "Paris" cannot tie "Paris, Texas" to "Paris, France". One that fits
    several groups joins the largest, and ids and longer names go first so that the vaguest names do the choosing.
    """
    first = mentions[0]
    if all(
        m.entity == first.entity and m.entity_id == first.entity_id and m.wikidata == first.wikidata for m in mentions
    ):
        return [0] * len(mentions)
    numbers = [0] * len(mentions)
    groups: list[list[Mention]] = []
    for index, mention in sorted(enumerate(mentions), key=lambda pair: _vagueness(pair[1])):
        fitting = [number for number, members in enumerate(groups) if _fits(mention, members)]
        if not fitting:
            fitting.append(len(groups))
            groups.append([])
        numbers[index] = max(fitting, key=lambda number: len(groups[number]))
        groups[numbers[index]].append(mention)
    return numbers


def _vagueness(mention: Mention) -> tuple[bool, bool, int, str]:
    name = mention.entity or ""
    return not mention.entity_id, not mention.wikidata, -len(name), name


def _fits(mention: Mention, members: list[Mention]) -> bool:
    """The first member is the least vague. Two typos of one name may each be close only to the right spelling."""
    head = members[0]
    if (head.entity_id and mention.entity_id) or (head.wikidata and mention.wikidata):
        return same_entity(mention, head)
    return same_entity(mention, head) or any(
        same_entity(mention, member) for member in members[1:] if _as_full(member, head)
    )


def _as_full(member: Mention, head: Mention) -> bool:
    return len(key(member.entity or "")) >= len(key(head.entity or "")) - 1


def reading(given: Sequence[tuple[Mention, float]]) -> Mention:
    """The best-supported spelling of one entity, with any description, URL and Wikidata id that came with another."""
    best = given[0][0]
    if len(given) == 1:
        return best
    if any(mention.entity != best.entity or mention.entity_id != best.entity_id for mention, _ in given):
        exact: Counter[str | None] = Counter()
        folded: Counter[str] = Counter()
        for mention, weight in given:
            exact[mention.entity] += round(100 * weight)
            folded[key(mention.entity or "")] += round(100 * weight)

        def rank(mention: Mention) -> tuple[bool, int, int, bool, int]:
            name = mention.entity or ""
            return bool(mention.entity_id), folded[key(name)], exact[name], name != name.lower(), len(name)

        best = max((mention for mention, _ in given), key=rank)
    for mention, _ in given:
        if mention.description or mention.url or mention.wikidata or (best.copied and not mention.copied):
            best = replace(
                best,
                description=best.description or mention.description,
                url=best.url or mention.url,
                wikidata=best.wikidata or mention.wikidata,
                copied=best.copied and mention.copied,
            )
    return best

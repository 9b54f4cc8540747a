"""Which of the links given for one mention mean the same entity."""

from collections.abc import Sequence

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

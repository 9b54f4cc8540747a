"""Which entities may be one, and what players' votes make of it."""

from collections.abc import Callable, Sequence, Set
from typing import Literal

from corpus.names import key
from corpus.records import Answer
from kb.catalog import Entry
from scoring.spelling import same_name
from store.settings import ProjectSettings

# Merging wrongly harms more than leaving two, so it needs the longer lead.
_LEAD_TO_MERGE, _LEAD_TO_KEEP = 3, 2
_LEAST_RELIABILITY = 0.4


def may_be_one(one: Entry, its_aliases: Set[str], other: Entry, other_aliases: Set[str]) -> bool:
    """The names are spellings of each other, or one entity's name is an alias of the other."""
    if one.id == other.id or (one.wikidata and other.wikidata):
        return False
    named = key(one.name) in other_aliases or key(other.name) in its_aliases
    return same_name(one.name, other.name) or (named and one.type == other.type)


def count_votes(answers: Sequence[Answer], reliability: Callable[[str], float]) -> tuple[int, int]:
    """How many voices say the same, and how many different. Players who are mostly wrong have no say."""
    heard = {each.voice: each.same for each in answers if reliability(each.player) >= _LEAST_RELIABILITY}
    same = sum(map(bool, heard.values()))
    return same, len(heard) - same


def decide(same: int, different: int, settings: ProjectSettings) -> Literal["open", "same", "different", "disputed"]:
    if same - different >= _LEAD_TO_MERGE:
        return "same"
    if different - same >= _LEAD_TO_KEEP:
        return "different"
    return "disputed" if same + different >= settings.most_answers else "open"

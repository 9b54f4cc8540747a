"""Which entity a mention means, where the KB is sure enough to say."""

from collections.abc import Sequence

from msgspec import Struct

from corpus.names import fold, key
from kb.catalog import Catalog, Entry, Sense
from kb.cues import Cues
from kb.ranking import rank_senses
from kb.usage import Tally, Usage, chance

# A wrong link misleads more than a missing one.
LIKELY = 0.7
_MOST_SENSES = 12
# Log odds that the KB has the entity at all, given that it has the wording.
PRIORS = {"alias": 2.0, "record": 0.7, "whole name": 0.7, "several words": 0.7, "part of a person's name": -0.5}


class Link(Struct, gc=False):
    entry: Entry
    note: str
    chance: float


def best_link(catalog: Catalog, usage: Usage, senses: Sequence[Sense], text: str) -> Link:
    sense, share = senses[0], 1.0
    if len(senses) > 1:
        ranked = rank_senses(catalog, senses[:_MOST_SENSES], text)
        # Among the KB's own. That it may have none of them is learned below.
        sense, share = ranked[0][0], ranked[0][1] / sum(each for _, each in ranked)
    entry = catalog.entries[sense.entity_id]
    record = usage.links.get(sense.key) or Tally(sum(each.uses for each in senses))
    return Link(entry, sense.note, share * chance(link_cues(sense, entry, record), usage.link_weights, PRIORS))


def link_cues(sense: Sense, entry: Entry, record: Tally) -> Cues:
    cues = {"alias": 1.0, "record": record.log_odds(), f"type {entry.type}": 1.0}
    if " " in sense.wording:
        cues["several words"] = 1
    if sense.key == key(entry.name):
        cues["whole name"] = 1
    elif sense.key in fold(entry.name).split():
        # Many people share a first name or a surname, and many teams a town.
        cues["part of a person's name" if entry.type == "PERSON" else "part of a name"] = 1
    return cues

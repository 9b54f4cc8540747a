"""What some sightings add up to."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from scoring.promotion import Pair, Sighting


def group_by_pair(found: Iterable[list[Sighting]]) -> dict[Pair, list[Sighting]]:
    by_pair = defaultdict(list)
    for sightings in found:
        for sighting in sightings:
            by_pair[sighting.pair].append(sighting)
    return by_pair


def support_of(sightings: list[Sighting]) -> set[object]:
    players: set[object] = {player for each in sightings for player in each.players}
    return players | {("settled", each.reference) for each in sightings if each.settled}


def count_uses(sightings: list[Sighting]) -> int:
    return sum(each.settled for each in sightings)


def best_sighting(sightings: list[Sighting]) -> Sighting:
    return max(sightings, key=lambda each: (each.reference, each.settled, len(each.players)))


def list_finders(sightings: list[Sighting]) -> bytes:
    return msgspec.json.encode(list({player: None for each in sightings for player in each.players}))


def first_note(sightings: list[Sighting]) -> str:
    return next((note for each in sightings if each.settled for note in each.notes), "")

"""Who found an alias first: the player of the earliest answer behind it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from sqlalchemy import Connection, bindparam, select

from scoring.promotion import Pair, Sighting
from store.database import chunks
from store.pseudonyms import pseudonym
from store.tables import moves

_ANSWERS = select(moves.c.text_id, moves.c.member_id, moves.c.id)
_ANSWERS = _ANSWERS.where(moves.c.text_id.in_(bindparam("ids")), moves.c.answer.is_not(None))


def earliest_answers(db: Connection, sightings: Iterable[tuple[int, Sighting]]) -> dict[Pair, tuple[int, int]]:
    """The ids of each alias's earliest move and of its member. Each sighting comes with its text's id."""
    by_text = defaultdict(list)
    for text_id, sighting in sightings:
        by_text[text_id].append((sighting.pair, sighting.players))
    earliest: dict[Pair, tuple[int, int]] = {}
    for ids in chunks(by_text):
        for text_id, member_id, move_id in db.execute(_ANSWERS, {"ids": ids}).all():
            for pair, players in by_text[text_id]:
                if pseudonym(member_id) in players and (pair not in earliest or move_id < earliest[pair][0]):
                    earliest[pair] = move_id, member_id
    return earliest


def credit(alias: dict[str, Any], move_id: int, member_id: int) -> None:
    """Changes the alias's row, so that its list of finders starts with the same player."""
    finders = dict.fromkeys([pseudonym(member_id), *msgspec.json.decode(alias["finders"] or b"[]")])
    alias |= {"found_by": member_id, "found_move": move_id, "finders": msgspec.json.encode(list(finders))}

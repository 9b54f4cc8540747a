"""The picture of a suspected ring: the suspect in the middle, and those whom the signs tie to them around."""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from sqlalchemy import Connection, select

from scoring.cheating.signs import Sign
from server.moderation.queue import Viewer, read_signs
from store.tables import cases, members, players

# More would not leave room for their names.
_MOST = 10
# In the units of a picture that is 400 by 320, with its origin in the middle.
_ACROSS, _DOWN = 140, 118


class Node(NamedTuple):
    member_id: int
    name: str
    case_id: int | None
    # confirmed, suspected or clear
    state: str
    tie: float
    x: float
    y: float


class Ring(NamedTuple):
    nodes: list[Node]
    # Ties between the others.
    edges: list[tuple[Node, Node, float]]
    left_out: int


def read_ring(db: Connection, viewer: Viewer, signs: list[Sign]) -> Ring | None:
    ties = _strongest(signs)
    closest = sorted(ties, key=lambda member_id: (-ties[member_id], member_id))[:_MOST]
    query = select(members.c.id, players.c.name, members.c.banned, members.c.excluded, cases.c.open, cases.c.signs)
    query = query.add_columns(cases.c.id.label("case_id"))
    query = query.select_from(
        members.join(players).outerjoin(cases, (cases.c.member_id == members.c.id) & viewer.may_see)
    )
    rows = db.execute(query.where(members.c.id.in_(closest), members.c.project_id == viewer.project_id)).all()
    nodes = []
    for place, row in enumerate(sorted(rows, key=lambda row: closest.index(row.id))):
        angle = 2 * math.pi * place / len(rows) + (math.pi / 3 if len(rows) < 3 else 0)
        state = "confirmed" if row.banned or row.excluded else "suspected" if row.open else "clear"
        x, y = round(_ACROSS * math.sin(angle), 1), round(-_DOWN * math.cos(angle), 1)
        nodes.append(Node(row.id, row.name, row.case_id, state, ties[row.id], x, y))
    theirs = {row.id: _strongest(read_signs(row.signs or b"[]")) for row in rows}
    edges = [
        (one, other, tie)
        for one, other in combinations(nodes, 2)
        if (tie := max(theirs[one.member_id].get(other.member_id, 0), theirs[other.member_id].get(one.member_id, 0)))
    ]
    return Ring(nodes, edges, len(ties) - len(closest)) if nodes else None


def _strongest(signs: Iterable[Sign]) -> dict[int, float]:
    return dict(sorted((pair for sign in signs for pair in sign.ties.items()), key=lambda pair: pair[1]))

"""The members to look at, with their cases as they stand, and saving what was found."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, bindparam, select, update

from scoring.cheating.signs import Sign, calls_for_review, suspicion
from store.cases import case_of
from store.tables import cases, members, players, projects

CONFIRMED = members.c.banned | members.c.excluded

_SIGNS = msgspec.json.Decoder(list[Sign])
_SUSPECTS = (
    select(*members.c["id", "project_id", "address"], projects.c.public, *cases.c["id", "open", "signs"])
    .select_from(members.join(players).join(projects).outerjoin(cases, cases.c.member_id == members.c.id))
    .where(members.c.id.in_(bindparam("ids")), ~players.c.simulated, ~CONFIRMED)
)
# A second tab is not another account.
_AT_ADDRESSES = (
    select(members.c.address, members.c.id, members.c.banned)
    .join_from(members, players)
    .where(members.c.project_id == bindparam("project"), members.c.address.in_(bindparam("addresses")))
    .where(players.c.twin_of.is_(None))
)


class Suspect(NamedTuple):
    member_id: int
    project_id: int
    address: str | None
    public: bool
    case_id: int | None
    is_open: bool
    signs: list[Sign]


def read_suspects(db: Connection, member_ids: Collection[int]) -> list[Suspect]:
    """Without the demo's simulated players, and those whom a moderator has banned or excluded already."""
    return [
        Suspect._make((*fields, bool(is_open), _SIGNS.decode(signs or b"[]")))
        for *fields, is_open, signs in db.execute(_SUSPECTS, {"ids": list(member_ids)})
    ]


def read_neighbours(db: Connection, project_id: int, suspects: Sequence[Suspect]) -> dict[int, dict[int, bool]]:
    """For each suspect, the other members at their address, and whether each is banned."""
    at: dict[str | None, dict[int, bool]] = defaultdict(dict)
    if addresses := list({each.address for each in suspects if each.address and each.public}):
        for address, member_id, banned in db.execute(_AT_ADDRESSES, {"project": project_id, "addresses": addresses}):
            at[address][member_id] = banned
    return {
        each.member_id: {other: banned for other, banned in at[each.address].items() if other != each.member_id}
        for each in suspects
    }


def save_signs(db: Connection, suspect: Suspect, signs: list[Sign]) -> bool:
    """Returns whether a moderator has them before their eyes, or has had."""
    if suspect.case_id is None and not calls_for_review(signs):
        return False
    case_id = suspect.case_id or case_of(db, suspect.project_id, "member_id", suspect.member_id, reopen=False)
    save = update(cases).where(cases.c.id == case_id)
    save = save.values(signs=msgspec.json.encode(signs), suspicion=suspicion(signs))
    # Read under the write's lock, since a moderator may have closed the case a moment ago.
    row = db.execute(save.returning(cases.c.open, cases.c.reviewed)).one()
    if not row.open and calls_for_review(signs, _SIGNS.decode(row.reviewed)):
        case_of(db, suspect.project_id, "member_id", suspect.member_id, reopen=True)
    return row.open or calls_for_review(signs)

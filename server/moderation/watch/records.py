"""How reliable each member is, as the detectors take it."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select

from scoring.cheating.evidence import UNKNOWN, Said, early_reliability
from scoring.consensus import Model
from store.database import chunks
from store.tables import grades

_RECORDS = (
    select(grades.c.member_id, func.sum(grades.c.hits), func.sum(grades.c.marked + grades.c.wanted))
    .where(grades.c.member_id.in_(bindparam("ids")))
    .group_by(grades.c.member_id)
)


class Records:
    """Of one model's players. One look meets dozens of them, so each is kept until they answer again."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[int, float] = {}

    def forget(self, member_ids: Iterable[int]) -> None:
        for member_id in member_ids:
            self._known.pop(member_id, None)

    def fill_in(self, db: Connection, everyone: list[Said]) -> None:
        model, known = self.model, self._known
        players = {said.member: said.answer.player for said in everyone if said.member not in known}
        known |= {member_id: model.reliability(player) for member_id, player in players.items() if model.knows(player)}
        for ids in chunks([member_id for member_id in players if member_id not in known]):
            records = db.execute(_RECORDS, {"ids": ids}).all()
            known |= dict.fromkeys(ids, UNKNOWN) | {member: early_reliability(hits, of) for member, hits, of in records}
        for said in everyone:
            said.reliability = known[said.member]

"""Following new answers and moderators' rulings, a few members at a time."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, Engine, bindparam, func, select

from scoring.cheating.address import shared_address
from scoring.cheating.detecting import detect, does_well
from scoring.cheating.signs import Sign, strongest, suspicion
from server.labelling.models import Models
from server.moderation.watch.reading import among_others, read_own_rounds
from server.moderation.watch.records import Records
from server.moderation.watch.rings import spread_from
from server.moderation.watch.schedule import DOUBT, Schedule
from server.moderation.watch.suspects import CONFIRMED, Suspect, read_neighbours, read_suspects, save_signs
from server.runtime.yielding import yielding
from store.revisions import read_head
from store.tables import members, moves

# Few enough that new answers do not wait long for their labels.
_MOST_LOOKS = 20
# A restart goes back this many moves, for the players whose look was still to come.
_REPLAYED = 5000

_NEW_ANSWERS = (
    select(moves.c.member_id, func.count())
    .where(moves.c.id.between(bindparam("first"), bindparam("last")))
    .where(moves.c.kind == "answer", moves.c.text_id.is_not(None))
    .group_by(moves.c.member_id)
)
_CHANGED = select(members.c.id, members.c.project_id, CONFIRMED).where(members.c.revision > bindparam("after"))


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._models = Models()
        self._records: dict[int, Records] = {}
        self._schedule = Schedule()
        self._last_move: int | None = None
        self._revision = 0
        self._confirmed: set[int] = set()
        # Members whose ruling has changed, with their project, the latest last.
        self._ruled_on: dict[int, int] = {}

    def step(self) -> bool:
        """Returns whether there is more to do."""
        with self._engine.connect() as db:
            self._follow(db)
            if due := self._schedule.due(_MOST_LOOKS):
                self._look(db, due, {})
            if self._ruled_on:
                member_id = next(reversed(self._ruled_on))
                spread = spread_from(db, self._ruled_on[member_id], member_id)
                self._look(db, spread, spread)
                del self._ruled_on[member_id]
        return bool(self._ruled_on or self._schedule.due(1))

    def _follow(self, db: Connection) -> None:
        revision, last_move = read_head(db)
        seen = last_move - _REPLAYED if self._last_move is None else self._last_move
        if last_move > seen:
            heard = dict(db.execute(_NEW_ANSWERS, {"first": seen + 1, "last": last_move}).all())
            for member_id, answers in heard.items():
                self._schedule.heard(member_id, answers)
            for records in self._records.values():
                records.forget(heard)
        self._last_move = last_move
        if revision > self._revision:
            for member_id, project_id, confirmed in db.execute(_CHANGED, {"after": self._revision}).all():
                if bool(confirmed) != (member_id in self._confirmed):
                    self._confirmed ^= {member_id}
                    self._ruled_on[member_id] = project_id
            self._revision = revision

    def _look(self, db: Connection, member_ids: Collection[int], spread: Mapping[int, Sign | None]) -> None:
        found, good = yielding(self._find_signs, db, member_ids, spread)
        # Written last, so that the write lock is not held while reading.
        outcomes = {each.member_id: (suspicion(signs), save_signs(db, each, signs)) for each, signs in found}
        db.commit()
        for member_id in member_ids:
            doubt, decided = outcomes.get(member_id, (0, True))
            self._schedule.looked(member_id, doubt, decided=decided or (member_id in good and doubt < DOUBT))

    def _records_of(self, db: Connection, project_id: int) -> Records:
        model, records = self._models.of(db, project_id), self._records.get(project_id)
        if records is None or records.model is not model:
            records = self._records[project_id] = Records(model)
        return records

    def _find_signs(
        self, db: Connection, member_ids: Collection[int], spread: Mapping[int, Sign | None]
    ) -> tuple[list[tuple[Suspect, list[Sign]]], set[int]]:
        """Also who does well. Members who are not in `spread` keep the sign of that kind that their case has."""
        by_project: dict[int, list[Suspect]] = defaultdict(list)
        for suspect in read_suspects(db, member_ids):
            by_project[suspect.project_id].append(suspect)
        found, good = [], set[int]()
        for project_id, suspects in by_project.items():
            own = {each.member_id: read_own_rounds(db, each.member_id) for each in suspects}
            rounds = {member_id: list(by_text.values()) for member_id, by_text in own.items()}
            good.update(member_id for member_id, each in rounds.items() if does_well(each))
            if unclear := {member_id: own[member_id] for member_id in own.keys() - good}:
                rounds |= among_others(db, unclear, self._records_of(db, project_id))
            neighbours = read_neighbours(db, project_id, suspects)
            for each in suspects:
                kept = next((sign for sign in each.signs if sign.kind == "spread"), None)
                address = shared_address(neighbours[each.member_id], public=each.public)
                # An open case keeps what it was opened for, even if the player has behaved since.
                earlier = [sign for sign in each.signs if each.is_open and sign.kind not in ("spread", "address")]
                latest = (*detect(rounds[each.member_id]), address, spread.get(each.member_id, kept))
                found.append((each, strongest([*filter(None, latest), *earlier])))
        return found, good

"""Dealing pairs of entities that may be one."""

from collections.abc import Set

from sqlalchemy import Connection, func, select

from corpus.records import Mention
from game.messages import Profile
from game.rounds import Passage, Recording, SameRound
from game.rows import ANSWER
from game.views import card
from kb.catalog import Entry
from kb.duplicates import Duplicate, open_pairs
from scoring.promotion import SIGHTING
from store.tables import aliases, evidence, members, moves, players, texts

_IN_PLAY = 24
_ALIASES_SHOWN = 4
_LAST_RULING = select(func.max(members.c.revision)).where(members.c.revision.is_not(None))


class Pairs:
    def __init__(self) -> None:
        # Each with the pair as it was read, and the latest change to any member, whom a recording may rest on.
        self._rounds: dict[int, tuple[tuple[Duplicate, int | None], SameRound]] = {}
        self._held: dict[int, float] = {}

    def read(self, db: Connection, project_id: int) -> None:
        """Blocks. It replaces the rounds in one step, so the event loop may go on dealing."""
        rounds = {}
        ruled = db.scalar(_LAST_RULING)
        for pair in open_pairs(db, project_id, ["open"], _IN_PLAY):
            known = self._rounds.get(pair.id)
            if known is None or known[0] != (pair, ruled):
                profiles = [_profile(db, project_id, entry) for entry in (pair.one, pair.other)]
                if known is None or known[0][0] != pair:
                    self._held.pop(pair.id, None)
                known = (pair, ruled), SameRound(_recording(db, pair.id), pair.id, profiles)
            rounds[pair.id] = known
        self._rounds = rounds
        self._held = {pair_id: self._held.get(pair_id, 0) for pair_id in rounds}

    def pick(self, seen: Set[int], now: float) -> SameRound | None:
        """A pair that nobody else holds."""
        free = (round for pair_id, (_, round) in self._rounds.items() if self._held.get(pair_id, 0) <= now)
        return next((round for round in free if round.subject not in seen), None)

    def reserve(self, pair_id: int, until: float) -> None:
        """Until then, or until it is voted on."""
        if pair_id in self._rounds:
            self._held[pair_id] = until


def _profile(db: Connection, project_id: int, entry: Entry) -> Profile:
    a, e = aliases.c, evidence.c
    listed = select(a.wording).where(a.project_id == project_id, a.entity_id == entry.id, a.imported | a.promoted)
    wordings = [each for each in db.scalars(listed.order_by(a.uses.desc()).limit(_ALIASES_SHOWN)) if each != entry.name]
    quotable = select(texts.c.body, e.sighting).join_from(evidence, texts)
    quotable = quotable.where(e.project_id == project_id, e.entity_id == entry.id)
    # A text that may be dealt again, or serve as a check, must not be shown with its answer.
    quotable = quotable.where(texts.c.status == "finished", ~texts.c.reserved, ~texts.c.screened, ~texts.c.held)
    if row := db.execute(quotable.limit(1)).first():
        passage, label = Passage(0, "", row.body, []), SIGHTING.decode(row.sighting).mention
        return Profile(card(entry), wordings, passage.post(), passage.spot(Mention(label.start, label.end, label.type)))
    return Profile(card(entry), wordings)


def _recording(db: Connection, pair_id: int) -> Recording | None:
    query = select(players.c.name, moves.c.answer, moves.c.live, moves.c.match_id, members.c.excluded).select_from(
        moves.join(members).join(players)
    )
    rows = db.execute(query.where(moves.c.duplicate_id == pair_id).order_by(moves.c.id)).all()
    matches = [row.match_id for row in rows]
    revealed = (row for row in rows if row.answer and not row.excluded and matches.count(row.match_id) > row.live)
    return next((Recording(row.name, ANSWER.decode(row.answer)) for row in revealed), None)

"""Erasing the copies of a deleted player's name and, if they withdrew, the words that they typed.

This blocks. It writes in short transactions, and is safe to run again.
"""

from collections.abc import Iterator, Set

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, bindparam, select, update

from corpus.records import Answer, Mention
from game.deal import Deal
from game.rounds import MarkRound, Recording
from game.rows import ANSWER, DEAL
from store import accounts
from store.accounts import DELETED_NAME
from store.database import chunks
from store.pseudonyms import pseudonym
from store.revisions import next_revision
from store.tables import aliases, matches, members, moves, seats

_BATCH = 100
_SAVE_DEAL = update(matches).where(matches.c.id == bindparam("match"))
_SAVE_MOVE = update(moves).where(moves.c.id == bindparam("move"))


def erase(engine: Engine, player_id: int) -> None:
    query = select(members.c.id, members.c.project_id, members.c.withdrawn)
    with engine.connect() as db:
        found = db.execute(query.where(members.c.player_id.in_(accounts.person(player_id)))).all()
    for member_id, project_id, withdrawn in found:
        with engine.connect() as db:
            notes = _notes(db, member_id) if withdrawn else set()
            match_ids = _matches_near(db, project_id, member_id)
        if notes:
            match_ids.update(_matches_quoting(engine, project_id, notes))
        for ids in chunks(sorted(match_ids), _BATCH):
            _rewrite_deals(engine, ids, member_id, withdrawn, notes)
        if withdrawn:
            _erase_alias_notes(engine, project_id, notes)
            # Last, since the moves are how a later pass knows the notes.
            _erase_words(engine, member_id)


def _notes(db: Connection, member_id: int) -> set[str]:
    stored = db.scalars(select(moves.c.answer).where(moves.c.member_id == member_id, moves.c.answer.is_not(None)))
    return {mention.note for answer in stored for mention in ANSWER.decode(answer).mentions if mention.note}


def _matches_near(db: Connection, project_id: int, member_id: int) -> set[str]:
    """Their own, those on anything that they answered, and those whose moves are yet to come."""
    found = set(db.scalars(select(seats.c.match_id).where(seats.c.member_id == member_id)))
    under_way = select(matches.c.id).join_from(seats, matches).where(seats.c.ended_at.is_(None))
    found.update(db.scalars(under_way.where(matches.c.project_id == project_id)))
    mine = moves.alias()
    for subject in ("text_id", "duplicate_id"):
        answered = select(mine.c[subject]).where(mine.c.member_id == member_id, mine.c.answer.is_not(None))
        found.update(db.scalars(select(moves.c.match_id).where(moves.c[subject].in_(answered))))
    return found


def _matches_quoting(engine: Engine, project_id: int, notes: Set[str]) -> Iterator[str]:
    """A note that has reached the KB comes with the hints of any text."""
    quoted = [b'"note":' + msgspec.json.encode(note) for note in notes]
    with engine.connect() as db:
        match_ids = db.scalars(select(matches.c.id).where(matches.c.project_id == project_id)).all()
    for ids in chunks(match_ids, _BATCH):
        with engine.connect() as db:
            stored = db.execute(select(matches.c.id, matches.c.deal).where(matches.c.id.in_(ids))).all()
        yield from (match_id for match_id, deal in stored if any(note in deal for note in quoted))


def _rewrite_deals(engine: Engine, match_ids: list[str], member_id: int, withdrawn: bool, notes: Set[str]) -> None:
    query = select(matches.c.id, matches.c.deal).where(matches.c.id.in_(match_ids))
    with engine.connect() as db:
        stored = db.execute(query).all()
    changes = []
    for match_id, before in stored:
        deal = DEAL.decode(before)
        _anonymise(deal, member_id, withdrawn, notes)
        if (after := msgspec.json.encode(deal)) != before:
            changes.append({"match": match_id, "before": before, "deal": after})
    if changes:
        # Another deletion may have rewritten a deal meanwhile. Then it is left for the second pass.
        with engine.begin() as db:
            db.execute(_SAVE_DEAL.where(matches.c.deal == bindparam("before")), changes)


def _anonymise(deal: Deal, member_id: int, withdrawn: bool, notes: Set[str]) -> None:
    def without_notes(mentions: list[Mention]) -> list[Mention]:
        return [replace(mention, note="") if mention.note in notes else mention for mention in mentions]

    deal.seats = [replace(seat, name=DELETED_NAME) if seat.member_id == member_id else seat for seat in deal.seats]
    for round in deal.rounds:
        if round.recording and round.recording.answer.player == pseudonym(member_id):
            answer = _wordless(round.recording.answer) if withdrawn else round.recording.answer
            round.recording = Recording(DELETED_NAME, answer, round.recording.key)
        if notes and isinstance(round, MarkRound):
            round.hints = [*map(without_notes, round.hints)]
            round.taboo, round.machine = without_notes(round.taboo), without_notes(round.machine)


def _wordless(answer: Answer) -> Answer:
    mentions = [replace(mention, note="", description="", url="") for mention in answer.mentions]
    return replace(answer, mentions=mentions, comment="")


def _erase_alias_notes(engine: Engine, project_id: int, notes: Set[str]) -> None:
    for some in chunks(notes):
        with engine.begin() as db:
            noted = update(aliases).where(aliases.c.project_id == project_id, aliases.c.note.in_(some))
            db.execute(noted.values(note="", revision=next_revision(db)))


def _erase_words(engine: Engine, member_id: int) -> None:
    with engine.connect() as db:
        made = db.execute(select(*moves.c["id", "answer", "comment"]).where(moves.c.member_id == member_id)).all()
    changes = []
    for move_id, before, comment in made:
        after = before and msgspec.json.encode(_wordless(ANSWER.decode(before)))
        if after != before or comment:
            changes.append({"move": move_id, "answer": after, "comment": None})
    for some in chunks(changes, 500):
        with engine.begin() as db:
            db.execute(_SAVE_MOVE, some)

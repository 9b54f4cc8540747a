"""How a suspect has played: their answers beside the labels, their pace, their partners and their words."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, case, func, select

from corpus.records import MENTIONS, Answer, Mention
from game.rows import ANSWER, COUNTED
from scoring.points import picked
from server.desk.excerpts import Piece, excerpt
from server.desk.plots import Plot, Point
from server.moderation.queue import Viewer
from store.tables import cases, grades, matches, members, moves, players, seats, texts

# The latest answers that are read, and how many of them, of their words and of their partners are shown.
_READ, _SHOWN, _WORDS, _PARTNERS = 300, 12, 30, 10
_PACES = (0, 2, 4, 8, 15, 30, 60)


class Reading(NamedTuple):
    pieces: list[Piece]
    # The words and the entity of each linked mention.
    links: list[tuple[str, str]]


class Comparison(Struct):
    theirs: Reading
    # None for reference labels that the viewer may not see.
    labels: Reading | None
    status: str
    vote: bool
    seconds: float | None
    failed_check: bool
    decoys_taken: int
    # None until it is graded.
    wrong: bool | None


class Pace(NamedTuple):
    plot: Plot
    theirs: float
    others: float | None


class Partner(NamedTuple):
    member_id: int
    name: str
    case_open: bool | None
    matches: int
    as_friends: int


class Conduct(Struct):
    answers: int
    comparisons: list[Comparison]
    pace: Pace | None
    partners: list[Partner]
    # By their kind.
    words: dict[str, list[str]]


def read_conduct(db: Connection, viewer: Viewer, member_id: int) -> Conduct:
    answered = (moves.c.member_id == member_id, moves.c.kind == "answer")
    query = select(moves.c.answer, moves.c.text_id, texts.c.body, texts.c.status, texts.c.labels, texts.c.given, grades)
    query = query.select_from(moves.join(texts).outerjoin(grades, grades.c.move_id == moves.c.id)).where(*answered)
    query = query.where(texts.c.id.not_in(_being_played(db, viewer))).order_by(moves.c.id.desc()).limit(_READ)
    latest = [(row, ANSWER.decode(row.answer)) for row in db.execute(query)]
    # Half are the most telling, and half simply the latest, so that the page is not only the prosecution's.
    telling = sorted(latest, key=lambda each: (not each[0].checks_failed, not _is_wrong(each[0])))[: _SHOWN // 2]
    shown = [*telling, *(each for each in latest if each not in telling)][:_SHOWN]
    return Conduct(
        answers=db.scalar(select(func.count()).where(*answered, COUNTED)) or 0,
        comparisons=[_compare(row, answer, viewer) for row, answer in shown],
        pace=_pace([answer for _, answer in latest], _others_answers(db, viewer.project_id, member_id)),
        partners=_partners(db, viewer, member_id),
        words=_words(db, member_id, [answer for _, answer in latest]),
    )


def _being_played(db: Connection, viewer: Viewer) -> set[int]:
    """A moderator who is in a match must not see its texts' labels, or their partner's answer."""
    unfinished = (seats.c.member_id.in_(viewer.own), seats.c.ended_at.is_(None))
    stored = db.scalars(select(matches.c.text_ids).join_from(seats, matches).where(*unfinished))
    return {text_id for text_ids in stored for text_id in msgspec.json.decode(text_ids)}


def _is_wrong(row: Row[Any]) -> bool | None:
    if row.hits is None:
        return None
    spans = 2 * row.hits < row.marked + row.wanted
    return bool(spans or row.links_right < row.links_given or row.votes_right < row.votes)


def _compare(row: Row[Any], answer: Answer, viewer: Viewer) -> Comparison:
    marks = [choice] if answer.vote and (choice := picked(answer)) else answer.mentions
    reference = row.status == "reference"
    labels = MENTIONS.decode((row.given if reference else row.labels) or b"[]")
    if answer.vote:
        labels = [label for label in labels if any(map(label.overlaps, answer.vote.options))]
    else:
        labels = [label for label in labels if not any(map(label.overlaps, answer.taboo))]
    around = min((mention.start for mention in (*marks, *labels)), default=0)

    def reading(mentions: Sequence[Mention]) -> Reading:
        links = [(row.body[each.start : each.end], each.entity) for each in mentions if each.entity and not each.copied]
        return Reading(excerpt(row.body, mentions, around), links)

    # Anyone's case can be opened, so a moderator is shown a reference only where it is the evidence.
    withheld = reference and not (viewer.researcher or row.checks_failed)
    return Comparison(
        theirs=reading(marks),
        labels=None if withheld else reading(labels),
        status=row.status,
        vote=answer.vote is not None,
        seconds=answer.seconds,
        failed_check=bool(row.checks_failed),
        decoys_taken=row.decoys_taken or 0,
        wrong=_is_wrong(row),
    )


def _others_answers(db: Connection, project_id: int, member_id: int) -> list[Answer]:
    theirs: ColumnElement[bool] = (members.c.project_id == project_id) & (members.c.id != member_id)
    newest = select(moves.c.id).join(members).where(theirs).order_by(moves.c.id.desc()).limit(_READ)
    query = select(moves.c.answer).where(moves.c.id.in_(newest), moves.c.kind == "answer")
    return [ANSWER.decode(stored) for stored in db.scalars(query)]


def _pace(theirs: list[Answer], others: list[Answer]) -> Pace | None:
    """Of Mark rounds only: a Choose round is one tap."""
    own, usual = (
        [each.seconds for each in answers if each.seconds is not None and not each.vote and each.same is None]
        for answers in (theirs, others)
    )
    if not own:
        return None
    places = [max(bisect_right(_PACES, seconds) - 1, 0) for seconds in own]
    counts = [places.count(place) for place in range(len(_PACES))]
    top = max(counts) + max(counts) % 2
    names = [*(f"<{limit}" for limit in _PACES[1:]), f"{_PACES[-1]}+"]
    ticks = [(round(100 * (place + 0.5) / len(names), 2), name) for place, name in enumerate(names)]
    bars = (
        Point(x, round(100 - 100 * count / top, 2), f"{count} took {name} seconds")
        for (x, name), count in zip(ticks, counts, strict=True)
    )
    plot = Plot([(100, "0"), (50, str(top // 2)), (0, str(top))], ticks, bars=tuple(bars))
    return Pace(plot, median(own), median(usual) if usual else None)


def _partners(db: Connection, viewer: Viewer, member_id: int) -> list[Partner]:
    own = seats.alias("own")
    source = own.join(seats, (seats.c.match_id == own.c.match_id) & (seats.c.seat != own.c.seat))
    source = source.join(matches, matches.c.id == own.c.match_id).join(members, members.c.id == seats.c.member_id)
    source = source.join(players).outerjoin(cases, (cases.c.member_id == members.c.id) & viewer.may_see)
    who = (members.c.id, players.c.name, cases.c.open)
    query = select(*who, func.count(), func.count(case((matches.c.mode == "friend", 1)))).select_from(source)
    query = query.where(own.c.member_id == member_id).group_by(*who).order_by(func.count().desc(), members.c.id)
    return [Partner(*row) for row in db.execute(query.limit(_PARTNERS))]


def _words(db: Connection, member_id: int, answers: list[Answer]) -> dict[str, list[str]]:
    passes = select(moves.c.comment).where(moves.c.member_id == member_id, moves.c.comment != "")
    marks = [mark for answer in answers for mark in answer.mentions]
    typed: dict[str, Sequence[str | None]] = {
        "Notes": [mark.note for mark in marks],
        "Comments": [
            *(each.comment for each in answers),
            *db.scalars(passes.order_by(moves.c.id.desc()).limit(_WORDS)),
        ],
        "Descriptions": [mark.description for mark in marks],
        "Links": [mark.url for mark in marks],
        "New names": [mark.entity for mark in marks if not (mark.entity_id or mark.copied)],
    }
    return {
        kind: [each for each in dict.fromkeys(found) if each][:_WORDS] for kind, found in typed.items() if any(found)
    }

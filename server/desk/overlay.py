"""What the pages of one text show: a sheet for the browser to draw, and the facts beside it."""

from collections import Counter
from statistics import median

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, func, select

from corpus.records import Answer, Mention, Status
from game.messages import Post, Spot
from matchmaking.briefs import Brief
from scoring.agreement import TextAgreement, measure_text
from scoring.verdicts import Case
from server.desk.text_record import TextRecord
from server.labelling.disputes import is_stalled
from store.tables import cases, members, moves, players, reports, texts

# A check may have thousands of answers, and kappa compares every pair.
MOST_ANSWERS = 100


class Marker(Struct):
    """One answer to a Mark round."""

    name: str
    marks: list[Spot]
    # Silence on these says nothing, and nor does any silence in a partial answer.
    taboo: list[Spot]
    partial: bool


class Sheet(Struct):
    """As static/desk/overlay-shares.js describes it."""

    post: Post
    types: tuple[str, ...]
    markers: list[Marker]
    labels: list[Spot]
    version: str


class Poll(Struct):
    """A Choose question: who picked each option, and who none of them."""

    picks: dict[Mention | None, list[str]]


class Facts(Struct):
    status: Status
    stalled: bool
    # What would move an unfinished text on: more Mark answers, or a vote between each of these sets of readings.
    marks_wanted: int
    questions: list[list[Mention]]
    agreement: TextAgreement
    # With their players' names. `markers` is in the order of the sheet's.
    markers: list[tuple[str, Answer]]
    comments: list[tuple[str, str]]
    polls: list[Poll]
    reports: dict[str, int]
    moves: Counter[str]
    seconds: float
    median_seconds: float | None


def _named(record: TextRecord) -> list[tuple[str, Answer]]:
    names = (move.name for move in record.dossier.moves if move.answer)
    return list(zip(names, record.dossier.case.answers, strict=True))


def _markers(record: TextRecord) -> list[tuple[str, Answer]]:
    return [(name, answer) for name, answer in _named(record) if not answer.vote][:MOST_ANSWERS]


def draw_sheet(record: TextRecord, types: tuple[str, ...]) -> Sheet:
    spot = record.passage.spot
    markers = [
        Marker(name, [*map(spot, answer.mentions)], [*map(spot, answer.taboo)], answer.partial)
        for name, answer in _markers(record)
    ]
    return Sheet(record.passage.post(), types, markers, [*map(spot, record.labels)], record.version)


def read_facts(db: Connection, record: TextRecord) -> Facts:
    dossier, named, markers = record.dossier, _named(record), _markers(record)
    stalled = dossier.status == "open" and is_stalled(db, dossier.project_id, dossier.text_id)
    reported = select(reports.c.reason, func.count()).join(cases).where(cases.c.text_id == dossier.text_id)
    passes = select(players.c.name, moves.c.comment).select_from(moves.join(members).join(players))
    passes = passes.where(moves.c.text_id == dossier.text_id, moves.c.comment.is_not(None), ~members.c.excluded)
    passes = passes.order_by(moves.c.id)
    comments = [(name, answer.comment) for name, answer in named if answer.comment]
    comments += [(f"{name} (passed)", comment) for name, comment in db.execute(passes)]
    times = [answer.seconds for _, answer in named if answer.seconds is not None]
    stored = db.scalar(select(texts.c.brief).where(texts.c.id == dossier.text_id, texts.c.status == "open"))
    brief = msgspec.json.decode(stored, type=Brief) if stored else Brief()
    return Facts(
        status="disputed" if stalled else dossier.status,
        stalled=stalled,
        marks_wanted=brief.marks,
        questions=[question.options for question in brief.questions],
        agreement=measure_text(Case(dossier.case.id, dossier.case.text, [answer for _, answer in markers])),
        markers=markers,
        comments=comments[:MOST_ANSWERS],
        polls=_polls(named),
        reports=dict(db.execute(reported.group_by(reports.c.reason)).all()),
        moves=Counter(
            "vote" if move.answer and move.answer.vote else "mark" if move.answer else move.kind
            for move in dossier.moves
        ),
        seconds=sum(times),
        median_seconds=median(times) if times else None,
    )


def _polls(named: list[tuple[str, Answer]]) -> list[Poll]:
    """Each player gets the options in another order, so a question goes by their set."""
    polls: dict[frozenset[Mention], Poll] = {}
    for name, answer in named:
        if vote := answer.vote:
            options = [Mention(each.start, each.end, each.type, each.entity, each.entity_id) for each in vote.options]
            poll = polls.setdefault(frozenset(options), Poll({option: [] for option in (*options, None)}))
            poll.picks[None if vote.choice is None else options[vote.choice]].append(name)
    return list(polls.values())

"""All that the page of one case shows."""

from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, func, select

from scoring.grades import Grade
from scoring.trust import trust
from server.exclusion import Resting, resting_on
from server.moderation.actions import on_offer
from server.moderation.conduct import Conduct, read_conduct
from server.moderation.queue import Case, Viewer
from server.moderation.ring import Ring, read_ring
from server.moderation.rulings import Ruling, read_rulings, reversible
from server.profiles.standings import read_account
from store.tables import aliases, appeals, cases, entities, members, players, reports, texts

_REPORTS, _ALIASES = 50, 50


class Member(Struct):
    row: Row[Any]
    points: int
    trust: float
    grade: Grade
    conduct: Conduct
    ring: Ring | None
    resting: Resting


class Entity(Struct):
    row: Row[Any]
    aliases: list[Row[Any]]


class Casefile(Struct):
    offers: list[str]
    # The latest, and how many there are.
    reports: list[Row[Any]]
    reported: int
    appeal: Row[Any] | None
    rulings: list[Ruling]
    reversible: set[int]
    # The suspect is one of these.
    member: Member | None
    post: Row[Any, Any, Any] | None
    entity: Entity | None


def read_casefile(db: Connection, viewer: Viewer, case: Case) -> Casefile:
    against = reports.c.case_id == case.id
    told = select(reports, players.c.name).select_from(reports.join(members).join(players)).where(against)
    history = read_rulings(db, cases.c.id == case.id)
    post = select(texts.c.body, texts.c.held, texts.c.screened).where(texts.c.id == case.text_id)
    return Casefile(
        offers=on_offer(db, case),
        reports=list(db.execute(told.order_by(reports.c.at.desc()).limit(_REPORTS))),
        reported=db.scalar(select(func.count()).where(against)) or 0,
        appeal=db.execute(select(appeals).where(appeals.c.case_id == case.id)).first(),
        rulings=history,
        reversible=reversible(case, [(each.id, each.action) for each in history if not each.undone_at]),
        member=_member(db, viewer, case, case.member_id) if case.member_id else None,
        post=db.execute(post).first() if case.text_id else None,
        entity=_entity(db, case) if case.entity_id else None,
    )


def _member(db: Connection, viewer: Viewer, case: Case, member_id: int) -> Member:
    account = read_account(db, member_id, [0])
    return Member(
        row=db.execute(select(members).where(members.c.id == member_id)).one(),
        points=takings.ranked if (takings := account.periods[0]) else 0,
        trust=trust(account.grade),
        grade=account.grade,
        conduct=read_conduct(db, viewer, member_id),
        ring=read_ring(db, viewer, case.signs),
        resting=resting_on(db, case.project_id, member_id),
    )


def _entity(db: Connection, case: Case) -> Entity | None:
    this = (entities.c.project_id == case.project_id, entities.c.id == case.entity_id)
    a = aliases.c
    its = (a.project_id == case.project_id, a.entity_id == case.entity_id, a.imported | a.promoted)
    known = select(a.wording, a.note).where(*its).order_by(a.uses.desc()).limit(_ALIASES)
    row = db.execute(select(entities).where(*this)).first()
    return Entity(row, list(db.execute(known))) if row else None

"""Reading cases, in the order in which they should be worked, and who has claimed which."""

from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, select, update

from scoring.cheating.signs import Sign
from store.tables import appeals, cases, entities, members, players, reports, texts

Kind = Literal["member", "post", "entity"]

PAGE = 30
_TITLE = 90
_SIGNS = msgspec.json.Decoder(list[Sign])

_claimer = players.alias("claimer")
_NAMED = (entities.c.project_id == cases.c.project_id) & (entities.c.id == cases.c.entity_id)
# Each case with its suspect, and what to call them.
SUSPECTS = (
    cases.outerjoin(members, members.c.id == cases.c.member_id)
    .outerjoin(players, players.c.id == members.c.player_id)
    .outerjoin(texts, texts.c.id == cases.c.text_id)
    .outerjoin(entities, _NAMED)
)
TITLE = func.coalesce(players.c.name, texts.c.body, entities.c.name, cases.c.entity_id)

_UNHEARD = (reports.c.case_id == cases.c.id, reports.c.at > func.coalesce(cases.c.closed_at, 0))
_REPORTS = select(func.count()).where(*_UNHEARD).scalar_subquery()
_APPEALED = appeals.c.case_id.is_not(None) & appeals.c.answered_at.is_(None)
# Each new report is one more sign, of strength a third and then less, since friends can report together.
_SEVERITY = 1 - (1 - cases.c.suspicion) * 2 / (_REPORTS + 2.0)
_WORST_FIRST = (case((_APPEALED, 0), else_=1), _SEVERITY.desc(), cases.c.opened_at, cases.c.id)


class Viewer(Struct):
    """A moderator at work in one project."""

    id: int
    project_id: int
    researcher: bool
    # Their own memberships, as a player and a second tab.
    own: list[int]

    @property
    def may_see(self) -> ColumnElement[bool]:
        """Their own case would tell them who reported them, and what the detectors noticed."""
        return (cases.c.project_id == self.project_id) & func.coalesce(cases.c.member_id, 0).not_in(self.own)


class Case(Struct):
    id: int
    project_id: int
    member_id: int | None
    text_id: int | None
    entity_id: str | None
    title: str
    open: bool
    version: int
    signs: list[Sign]
    severity: float
    # Since it was last closed.
    new_reports: int
    # An appeal awaits its answer.
    appealed: bool
    claimed_by: int | None
    claimer: str | None
    opened_at: float
    closed_at: float | None

    @property
    def kind(self) -> Kind:
        return "member" if self.member_id else "post" if self.text_id else "entity"


def shorten(title: str) -> str:
    return title if len(title) <= _TITLE else title[: _TITLE - 1].rstrip() + "…"


def read_signs(stored: bytes) -> list[Sign]:
    return sorted(_SIGNS.decode(stored), key=lambda sign: -sign.strength)


def _query(viewer: Viewer) -> Select[Any]:
    source = SUSPECTS.outerjoin(appeals).outerjoin(_claimer, _claimer.c.id == cases.c.claimed_by)
    more = {"title": TITLE, "severity": _SEVERITY, "new_reports": _REPORTS, "appealed": _APPEALED}
    columns = (*(column.label(name) for name, column in more.items()), _claimer.c.name.label("claimer"))
    return select(cases, *columns).select_from(source).where(viewer.may_see)


def _case(row: Row[Any]) -> Case:
    fields = {name: getattr(row, name) for name in Case.__struct_fields__}
    fields.update(title=shorten(row.title), signs=read_signs(row.signs))
    return Case(**fields)


def read_case(db: Connection, viewer: Viewer, case_id: int) -> Case | None:
    row = db.execute(_query(viewer).where(cases.c.id == case_id)).first()
    return _case(row) if row else None


def list_cases(db: Connection, viewer: Viewer, page: int, *, closed: bool) -> list[Case]:
    """One more than a page, if there is another."""
    query = _query(viewer)
    if closed:
        query = query.where(~cases.c.open, cases.c.closed_at.is_not(None)).order_by(cases.c.closed_at.desc())
    else:
        query = query.where(cases.c.open).order_by(*_WORST_FIRST)
    return [_case(row) for row in db.execute(query.offset((page - 1) * PAGE).limit(PAGE + 1))]


def count_open(db: Connection, viewer: Viewer) -> int:
    return db.scalar(select(func.count()).select_from(cases).where(viewer.may_see, cases.c.open)) or 0


def claim(db: Connection, viewer: Viewer, case_id: int, holder: int | None = None) -> bool:
    """Succeeds if the case is open, and held by nobody or by `holder`, from whom it is taken over."""
    free = func.coalesce(cases.c.claimed_by, viewer.id).in_([viewer.id, holder or viewer.id])
    mine = update(cases).where(viewer.may_see, cases.c.id == case_id, cases.c.open, free).values(claimed_by=viewer.id)
    return db.execute(mine).rowcount == 1


def release(db: Connection, viewer: Viewer, case_id: int) -> None:
    held = (viewer.may_see, cases.c.id == case_id, cases.c.claimed_by == viewer.id)
    db.execute(update(cases).where(*held).values(claimed_by=None))


def claim_next(db: Connection, viewer: Viewer, after: int | None = None) -> int | None:
    """The worst case that no other moderator holds. If `after` is still open it is let go, and skipped."""
    free = func.coalesce(cases.c.claimed_by, viewer.id) == viewer.id
    query = select(cases.c.id).select_from(cases.outerjoin(appeals)).where(viewer.may_see, cases.c.open, free)
    waiting = list(db.scalars(query.order_by(*_WORST_FIRST)))
    if after and after in waiting:
        release(db, viewer, after)
        waiting = waiting[waiting.index(after) + 1 :]
    return next((case_id for case_id in waiting if claim(db, viewer, case_id)), None)

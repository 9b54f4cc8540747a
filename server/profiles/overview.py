"""What is the same for all of a project's players: its boards and its progress."""

from functools import partial

from msgspec import Struct
from quart import current_app
from sqlalchemy import Connection, exists, func, select

from matchmaking.known import DAY
from server.profiles.boards import PERIODS, Board, Row, period_starts
from server.profiles.keeping import Keeper
from server.profiles.standings import Account, read_accounts
from server.web.context import services
from store.tables import aliases, members, players, projects, seats, texts


class Progress(Struct):
    # All but reference texts.
    texts: int
    finished: int
    aliases: int
    players: int


class Overview(Struct):
    boards: dict[str, Board]
    progress: Progress
    # The number of the day's daily set, from 1 on the project's first day.
    daily: int


async def overview_of(project_id: int, day: int) -> Overview:
    keepers: dict[int, tuple[int, Keeper[Overview]]] = current_app.extensions.setdefault("overviews", {})
    # At midnight, yesterday's board must not pass for today's.
    if project_id not in keepers or keepers[project_id][0] < day:
        keepers[project_id] = day, Keeper(partial(services().database.run, read_overview, project_id, day))
    return await keepers[project_id][1].get()


def row_of(account: Account, period: str) -> Row | None:
    """None if that board has no place for them."""
    return _row(account, period) if account.real else None


def _row(account: Account, period: str) -> Row | None:
    takings = account.periods[PERIODS.index(period)]
    return Row(account.member_id, account.name, takings.ranked) if takings else None


def read_overview(db: Connection, project_id: int, day: int) -> Overview:
    # Those taken off the boards are hidden by each request, so that a ruling and its reversal show at once.
    accounts = [each for each in read_accounts(db, project_id, period_starts(day)) if each.person]
    boards = {period: Board(row for each in accounts if (row := _row(each, period))) for period in PERIODS}
    created_at = db.execute(select(projects.c.created_at).where(projects.c.id == project_id)).scalar_one()
    return Overview(boards, _read_progress(db, project_id), day - int(created_at // DAY) + 1)


def _read_progress(db: Connection, project_id: int) -> Progress:
    by_status = select(texts.c.status, func.count()).where(texts.c.project_id == project_id).group_by(texts.c.status)
    statuses = dict(db.execute(by_status).all())
    promoted = select(func.count()).where(aliases.c.project_id == project_id, aliases.c.promoted)
    people = select(func.count()).join_from(members, players).where(members.c.project_id == project_id)
    people = people.where(~players.c.simulated, players.c.twin_of.is_(None))
    return Progress(
        texts=sum(statuses.values()) - statuses.get("reference", 0),
        finished=statuses.get("finished", 0),
        aliases=db.scalar(promoted) or 0,
        players=db.scalar(people.where(exists().where(seats.c.member_id == members.c.id))) or 0,
    )

"""Who is asking, and all that the summary and the pages have in common."""

import time

from msgspec import Struct
from quart import abort
from sqlalchemy import Connection, bindparam, select

from matchmaking.known import DAY
from server.profiles.boards import PERIODS
from server.profiles.overview import Overview, overview_of, row_of
from server.profiles.records import Record, read_hidden, read_record
from server.web.context import services
from server.web.signins import current_player
from store.projects import Project, project_by_key
from store.tables import members, players

_MEMBERS = select(members.c.id).where(members.c.project_id == bindparam("project"))
_OWN = _MEMBERS.where(members.c.player_id == bindparam("player"))
_TWINS = _MEMBERS.join_from(members, players).where(players.c.twin_of == bindparam("player"))


class Visit(Struct):
    project: Project
    record: Record
    hidden: set[int]
    overview: Overview
    second: bool

    @property
    def ranks(self) -> dict[str, int | None]:
        """For one who has opted out, where they would stand."""
        rows = {period: row_of(self.record.account, period) for period in PERIODS}
        return {
            period: self.overview.boards[period].rank(me, self.hidden) if me else None for period, me in rows.items()
        }


async def find_visit(key: str, *, second: bool) -> Visit | None:
    """None unless the player is a member. With `second`, it is their twin's."""
    player, day = await current_player(), int(time.time() // DAY)

    def read(db: Connection) -> tuple[Project, Record, set[int]] | None:
        if (project := project_by_key(db, key)) is None:
            abort(404, "There is no game at this link. Ask whoever sent it for the current one.")
        member_id = player and db.scalar(_TWINS if second else _OWN, {"project": project.id, "player": player.id})
        return (project, read_record(db, member_id, day), read_hidden(db, project.id)) if member_id else None

    found = await services().database.run(read)
    return Visit(*found, await overview_of(found[0].id, day), second) if found else None

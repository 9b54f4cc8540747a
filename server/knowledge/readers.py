"""Who is reading a project's KB, and what they have a right to."""

from msgspec import Struct
from quart import abort
from sqlalchemy import Connection

from server.web.context import services
from server.web.guard import PROJECT
from server.web.signins import current_player
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects
from store.tables import projects

PREFIX = f"/kb/{PROJECT}"


class Reader(Struct, frozen=True):
    project: Project
    player: Player | None
    member_id: int | None
    # Moderators, researchers and admins.
    staff: bool
    # Researchers and admins.
    researcher: bool

    @property
    def outsider(self) -> bool:
        return self.member_id is None and not self.staff


def find_reader(db: Connection, project: Project, player: Player | None) -> Reader | None:
    """None if the project's KB is closed to this player."""
    held = accounts.roles_of(db, player) if player else set()
    roles = {role for role, project_id in held if role == "admin" or project_id == project.id}
    membership = accounts.memberships(db, player).get(project.id) if player else None
    reader = Reader(project, player, membership[0] if membership else None, bool(roles), bool(roles - {"moderator"}))
    return None if reader.outsider and not project.settings.published else reader


async def admit(project_id: int) -> Reader:
    """A closed KB looks just like one that does not exist."""
    player = await current_player()

    def find(db: Connection) -> Reader | None:
        found = list_projects(db, projects.c.id == project_id)
        return find_reader(db, found[0], player) if found else None

    if (reader := await services().database.run(find)) is None:
        abort(404, "There is no knowledge base here, or it is open only to its players.")
    return reader

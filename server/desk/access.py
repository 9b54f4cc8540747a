"""Who may sit at a project's desk."""

from quart import Response, abort, render_template
from sqlalchemy import Connection

from server.accounts.signins import current_player
from server.context import services
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects

# The database refuses a larger number with an error.
PREFIX = "/desk/<int(max=2147483647):project_id>"


def projects_run_by(db: Connection, player: Player) -> list[Project]:
    roles = accounts.roles_of(db, player)
    return [each for each in list_projects(db) if ("admin", None) in roles or ("researcher", each.id) in roles]


async def signed_in_player() -> Player:
    if (player := await current_player()) is None:
        abort(Response(status=303, headers={"Location": "/signin"}))
    return player


async def admit(project_id: int) -> tuple[Project, Player]:
    """For its researchers and admins. To anyone else the project does not exist."""
    player = await signed_in_player()
    mine = {project.id: project for project in await services().database.run(projects_run_by, player)}
    if project_id not in mine:
        abort(404, "There is no project here that you run.")
    return mine[project_id], player


async def render(template: str, project: Project, **variables: object) -> str:
    return await render_template(f"desk/{template}.html", project=project, desk=f"/desk/{project.id}", **variables)

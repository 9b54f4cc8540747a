"""What the desk's pages share."""

from quart import render_template
from sqlalchemy import Connection

from server.web.guard import PROJECT
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects

PREFIX = f"/desk/{PROJECT}"


def projects_run_by(db: Connection, player: Player) -> list[Project]:
    roles = accounts.roles_of(db, player)
    return [each for each in list_projects(db) if ("admin", None) in roles or ("researcher", each.id) in roles]


async def render(template: str, project: Project, **variables: object) -> str:
    return await render_template(f"desk/{template}.html", project=project, desk=f"/desk/{project.id}", **variables)

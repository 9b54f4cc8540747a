"""The pages under /moderation, and the player's page of rulings."""

from quart import Blueprint, abort, redirect, render_template
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from server.moderation import appeals, case_pages, lists
from server.moderation.access import address, viewer_of
from server.moderation.queue import count_open
from server.web.context import services
from server.web.guard import READS, guarded
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects

blueprint = Blueprint("moderation", __name__)
for part in (lists, case_pages, appeals):
    blueprint.register_blueprint(part.blueprint)


@blueprint.get("/moderation")
@guarded("player", READS)
async def choose_project(player: Player) -> ResponseReturnValue:
    database = services().database
    if (mine := await database.run(_moderated_by, player)) is None:
        abort(404, "There is no page here that is open to you.")
    if len(mine) == 1:
        return redirect(address(mine[0]))
    rows = [(each, await database.run(count_open, await viewer_of(each, player))) for each in mine]
    return await render_template("moderation/projects.html", rows=rows)


def _moderated_by(db: Connection, player: Player) -> list[Project] | None:
    """None for one who is not staff."""
    roles = accounts.roles_of(db, player)
    places = {project_id for _, project_id in roles}
    return [each for each in list_projects(db) if ("admin", None) in roles or each.id in places] if roles else None

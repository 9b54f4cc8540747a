"""The home page, and the way into a project."""

from random import Random

from limits import RateLimitItemPerMinute
from quart import Blueprint, abort, redirect, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from game.guests import guest_name
from server.accounts.signins import current_player, signed_in_at
from server.context import services
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects, project_by_key
from store.revisions import read_head

blueprint = Blueprint("pages", __name__)

# From one address: a lecture hall may arrive at once.
_NEW_GUESTS = RateLimitItemPerMinute(600)


@blueprint.get("/health")
async def health() -> ResponseReturnValue:
    await services().database.run(read_head)
    return "ok", {"Content-Type": "text/plain"}


@blueprint.get("/")
async def home() -> ResponseReturnValue:
    mine, roles = await services().database.run(_projects_of, await current_player())
    if len(mine) == 1 and not roles:
        return redirect(f"/p/{mine[0].key}")
    return await render_template("home.html", projects=mine, roles=roles)


def _projects_of(db: Connection, player: Player | None) -> tuple[list[Project], set[str]]:
    """Public projects, and those whose secret link the player has a right to."""
    roles = accounts.roles_of(db, player) if player else set()
    mine = {project_id for _, project_id in roles}.union(accounts.memberships(db, player) if player else ())
    shown = [each for each in list_projects(db) if each.public or each.id in mine or ("admin", None) in roles]
    return shown, {role for role, _ in roles}


async def _project(key: str) -> Project:
    if (project := await services().database.run(project_by_key, key)) is None:
        abort(404, "There is no game at this link. Ask whoever sent it for the current one.")
    return project


@blueprint.get("/p/<key>")
async def front(key: str) -> ResponseReturnValue:
    return await render_template("front.html", project=await _project(key))


@blueprint.post("/p/<key>")
async def join(key: str) -> ResponseReturnValue:
    project, player = await _project(key), await current_player()
    shown = (await request.form).get("notice")
    if shown and shown != project.settings.notice_version:
        return redirect(f"/p/{project.key}", 303)
    if player is None and not services().limiter.hit(_NEW_GUESTS, "guest", request.remote_addr or ""):
        abort(429, "Too many new players have come from your network. Wait a minute.")
    token = await services().database.run(_join, project, player)
    location = f"/p/{project.key}/play?start"
    return signed_in_at(location, token) if token else redirect(location, 303)


def _join(db: Connection, project: Project, player: Player | None) -> str | None:
    """Returns a new guest's sign-in token."""
    joiner = player or accounts.create_guest(db, guest_name(Random()))
    accounts.join(db, joiner, project.id, project.settings.notice_version)
    return None if player else accounts.sign_in(db, joiner)


@blueprint.get("/p/<key>/play")
async def play(key: str) -> ResponseReturnValue:
    project, player = await _project(key), await current_player()
    if player is None or project.id not in await services().database.run(accounts.memberships, player):
        return redirect(f"/p/{project.key}")
    shown = {"name": project.name, "key": project.key, "guidelines": project.settings.guidelines}
    return await render_template("play.html", project=shown)

"""The home page, and the way into a project."""

import re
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
_FRIEND_CODE = re.compile(r"[A-Za-z0-9_-]{1,100}")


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


async def _is_member(project: Project) -> bool:
    player = await current_player()
    return player is not None and project.id in await services().database.run(accounts.memberships, player)


async def _friend_code() -> str:
    """A code that a chat app has mangled is dropped, which leaves an ordinary play link."""
    code = (await request.values).get("friend", "")
    return code if _FRIEND_CODE.fullmatch(code) else ""


def _front_address(project: Project, friend: str) -> str:
    return f"/p/{project.key}" + (f"?friend={friend}" if friend else "")


@blueprint.get("/p/<key>")
async def front(key: str) -> ResponseReturnValue:
    project = await _project(key)
    member, friend = await _is_member(project), await _friend_code()
    return await render_template("front.html", project=project, member=member, friend=friend)


@blueprint.post("/p/<key>")
async def join(key: str) -> ResponseReturnValue:
    project, player = await _project(key), await current_player()
    shown, friend = (await request.form).get("notice"), await _friend_code()
    if shown and shown != project.settings.notice_version:
        return redirect(_front_address(project, friend), 303)
    if player is None and not services().limiter.hit(_NEW_GUESTS, "guest", request.remote_addr or ""):
        abort(429, "Too many new players have come from your network. Wait a minute.")
    token = await services().database.run(_join, project, player)
    location = f"/p/{project.key}/play?start" + (f"&friend={friend}" if friend else "")
    return signed_in_at(location, token) if token else redirect(location, 303)


def _join(db: Connection, project: Project, player: Player | None) -> str | None:
    """Returns a new guest's sign-in token."""
    joiner = player or accounts.create_guest(db, guest_name(Random()))
    accounts.join(db, joiner, project.id, project.settings.notice_version)
    return None if player else accounts.sign_in(db, joiner)


@blueprint.get("/p/<key>/play")
async def play(key: str) -> ResponseReturnValue:
    project = await _project(key)
    if not await _is_member(project):
        return redirect(_front_address(project, await _friend_code()))
    guidelines = project.settings.guidelines
    shown = {"name": project.name, "key": project.key, "public": project.public, "guidelines": guidelines}
    return await render_template("play.html", project=shown)

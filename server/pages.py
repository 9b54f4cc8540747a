"""The home page, and the ways into a project."""

import re
from random import Random
from urllib.parse import urlencode

import msgspec
from limits import RateLimitItemPerMinute
from quart import Blueprint, abort, redirect, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from game.guests import guest_name
from server import participants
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
_PROLIFIC_IDS = {"prolific_id": "PROLIFIC_PID", "study_id": "STUDY_ID", "session_id": "SESSION_ID"}
_SPENT = "This link has been used or withdrawn. If it was yours, open it in the browser where you first played."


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
    return [each for each in shown if participants.may_play(db, each, player)], {role for role, _ in roles}


async def _project(key: str) -> Project:
    if (project := await services().database.run(project_by_key, key)) is None:
        abort(404, "There is no game at this link. Ask whoever sent it for the current one.")
    if not await services().database.run(participants.may_play, project, await current_player()):
        abort(403, "This game is only for a study's participants. Open the link that was made for you.")
    return project


def _count_new_guest() -> None:
    if not services().limiter.hit(_NEW_GUESTS, "guest", request.remote_addr or ""):
        abort(429, "Too many new players have come from your network. Wait a minute.")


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
    # Were the play link given to Prolific by mistake, people would work and never get their code.
    misdirected = "PROLIFIC_PID" in request.args and not project.settings.participants_only
    if misdirected and (study := await services().database.run(participants.study_of, project)):
        return redirect(f"/prolific/{study.key}?{urlencode(request.args)}")
    member, friend = await _is_member(project), await _friend_code()
    return await render_template("front.html", project=project, member=member, friend=friend)


@blueprint.post("/p/<key>")
async def join(key: str) -> ResponseReturnValue:
    project, player = await _project(key), await current_player()
    shown, friend = (await request.form).get("notice"), await _friend_code()
    if shown and shown != project.settings.notice_version:
        return redirect(_front_address(project, friend), 303)
    if player is None:
        _count_new_guest()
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
    paid = await services().database.run(participants.standing, project, await current_player())
    return await render_template("participants/play.html" if paid else "play.html", project=shown)


@blueprint.get("/p/<key>/standing")
async def standing(key: str) -> ResponseReturnValue:
    found = await services().database.run(participants.standing, await _project(key), await current_player())
    return msgspec.json.encode(found), {"Content-Type": "application/json"}


async def _accepts_notice(project: Project) -> bool:
    """Only the form lets anyone in, since mail scanners and chat previews open links too."""
    version = project.settings.notice_version
    return request.method == "POST" and (await request.form).get("notice", version) == version


@blueprint.route("/join/<token>", methods=["GET", "POST"])
async def participant_link(token: str) -> ResponseReturnValue:
    database, visitor = services().database, await current_player()
    if (found := await database.run(participants.find_link, token)) is None:
        abort(404, _SPENT)
    project, holder = found
    if holder is not None:
        return redirect(f"/p/{project.key}", 303) if visitor and visitor.id == holder else abort(404, _SPENT)
    if not await _accepts_notice(project):
        return await render_template("participants/welcome.html", project=project)
    signin = await database.run(participants.spend_link, project, token)
    return signed_in_at(f"/p/{project.key}/play?start", signin) if signin else abort(404, _SPENT)


@blueprint.route("/prolific/<key>", methods=["GET", "POST"])
async def prolific_link(key: str) -> ResponseReturnValue:
    database, visitor = services().database, await current_player()
    if (project := await database.run(participants.project_of_study, key)) is None:
        abort(404, "There is no study at this link. It may have ended: ask the researcher through Prolific.")
    given = {column: request.args.get(name, "").strip() for column, name in _PROLIFIC_IDS.items()}
    ids = {column: value for column, value in given.items() if participants.PROLIFIC_WORD.fullmatch(value)}
    if "prolific_id" not in ids:
        abort(400, "This link lacks your Prolific id. Open the study from Prolific.")
    if not await _accepts_notice(project):
        study = await database.run(participants.study_of, project)
        so_far = await database.run(participants.standing, project, visitor, ids["prolific_id"])
        needed = study and study.matches
        return await render_template("participants/welcome.html", project=project, needed=needed, standing=so_far)
    _count_new_guest()
    if (signin := await database.run(participants.enter_from_prolific, project, ids, visitor)) is None:
        abort(403, "You have given your player a password. Sign in, then open this link again.")
    return signed_in_at(f"/p/{project.key}/play?start", signin)

"""The home page, and the ways into a project."""

import re
from random import Random
from urllib.parse import urlencode

import msgspec
from msgspec import Struct, field
from quart import Blueprint, abort, redirect, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from game.guests import guest_name
from server import participants
from server.web.context import services
from server.web.guard import READS, WRITES, Line, guarded, spend, visitor_network
from server.web.signins import current_player, signed_in_at
from store import accounts
from store.accounts import Player
from store.projects import Project, list_projects, project_by_key

blueprint = Blueprint("pages", __name__)

# A minute, from one address: a lecture hall may arrive at once.
_NEW_GUESTS = 600
_FRIEND_CODE = re.compile(r"[A-Za-z0-9_-]{1,100}")
_SPENT = "This link has been used or withdrawn. If it was yours, open it in the browser where you first played."
_RETURNING = (
    "This Prolific id has played here before. Open the study from Prolific again, or in the browser where you played. "
    "If you added a password, sign in first."
)


class Arrival(Struct, omit_defaults=True):
    friend: Line = ""
    # The version of the research notice that stood by the button.
    notice: Line = ""
    prolific_id: Line = field(name="PROLIFIC_PID", default="")
    study_id: Line = field(name="STUDY_ID", default="")
    session_id: Line = field(name="SESSION_ID", default="")

    def __post_init__(self) -> None:
        # A code that a chat app has mangled is dropped, which leaves an ordinary play link.
        if not _FRIEND_CODE.fullmatch(self.friend):
            self.friend = ""

    def has_read(self, project: Project) -> bool:
        return self.notice in ("", project.settings.notice_version)


@blueprint.get("/")
@guarded("anyone", READS)
async def home() -> ResponseReturnValue:
    mine, roles = await services().database.run(_projects_of, await current_player())
    if len(mine) == 1 and not roles:
        return redirect(f"/p/{mine[0].key}" + ("/play" if await _is_member(mine[0]) else ""))
    return await render_template("home.html" if mine or roles else "stranger.html", projects=mine, roles=roles)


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


async def _count_new_guest() -> None:
    await spend("guests", visitor_network(), _NEW_GUESTS)


async def _is_member(project: Project) -> bool:
    player = await current_player()
    return player is not None and project.id in await services().database.run(accounts.memberships, player)


def _front_address(project: Project, friend: str) -> str:
    return f"/p/{project.key}" + (f"?friend={friend}" if friend else "")


@blueprint.get("/p/<key>")
@guarded("anyone", READS)
async def front(key: str, given: Arrival) -> ResponseReturnValue:
    project = await _project(key)
    # Were the play link given to Prolific by mistake, people would work and never get their code.
    misdirected = given.prolific_id and not project.settings.participants_only
    if misdirected and (study := await services().database.run(participants.study_of, project)):
        return redirect(f"/prolific/{study.key}?{urlencode(msgspec.to_builtins(given))}")
    return await render_template("front.html", project=project, member=await _is_member(project), friend=given.friend)


@blueprint.post("/p/<key>")
@guarded("anyone", WRITES)
async def join(key: str, given: Arrival) -> ResponseReturnValue:
    project, player = await _project(key), await current_player()
    if not given.has_read(project):
        return redirect(_front_address(project, given.friend), 303)
    if player is None:
        await _count_new_guest()
    token = await services().database.run(_join, project, player)
    location = f"/p/{project.key}/play?start" + (f"&friend={given.friend}" if given.friend else "")
    return signed_in_at(location, token) if token else redirect(location, 303)


def _join(db: Connection, project: Project, player: Player | None) -> str | None:
    """Returns a new guest's sign-in token."""
    joiner = player or accounts.create_guest(db, guest_name(Random()))
    accounts.join(db, joiner, project.id, project.settings.notice_version)
    return None if player else accounts.sign_in(db, joiner)


@blueprint.get("/p/<key>/play")
@guarded("anyone", READS)
async def play(key: str, given: Arrival) -> ResponseReturnValue:
    project = await _project(key)
    if not await _is_member(project):
        return redirect(_front_address(project, given.friend))
    guidelines = project.settings.guidelines
    shown = {"name": project.name, "key": project.key, "public": project.public, "guidelines": guidelines}
    paid = await services().database.run(participants.standing, project, await current_player())
    return await render_template("participants/play.html" if paid else "play.html", project=shown)


@blueprint.get("/p/<key>/standing")
@guarded("anyone", READS)
async def standing(key: str) -> ResponseReturnValue:
    found = await services().database.run(participants.standing, await _project(key), await current_player())
    return msgspec.json.encode(found), {"Content-Type": "application/json"}


def _accepts_notice(project: Project, given: Arrival) -> bool:
    """Only the form lets anyone in, since mail scanners and chat previews open links too."""
    return request.method == "POST" and given.has_read(project)


@blueprint.route("/join/<token>", methods=["GET", "POST"])
@guarded("anyone", WRITES)
async def participant_link(token: str, given: Arrival) -> ResponseReturnValue:
    database, visitor = services().database, await current_player()
    if (found := await database.run(participants.find_link, token)) is None:
        abort(404, _SPENT)
    project, holder = found
    if holder is not None:
        return redirect(f"/p/{project.key}", 303) if visitor and visitor.id == holder else abort(404, _SPENT)
    if not _accepts_notice(project, given):
        return await render_template("participants/welcome.html", project=project)
    signin = await database.run(participants.spend_link, project, token)
    return signed_in_at(f"/p/{project.key}/play?start", signin) if signin else abort(404, _SPENT)


@blueprint.route("/prolific/<key>", methods=["GET", "POST"])
@guarded("anyone", WRITES)
async def prolific_link(key: str, given: Arrival) -> ResponseReturnValue:
    database, visitor = services().database, await current_player()
    if (project := await database.run(participants.project_of_study, key)) is None:
        abort(404, "There is no study at this link. It may have ended: ask the researcher through Prolific.")
    typed = {column: getattr(given, column).strip() for column in ("prolific_id", "study_id", "session_id")}
    ids = {column: value for column, value in typed.items() if participants.PROLIFIC_WORD.fullmatch(value)}
    if "prolific_id" not in ids:
        abort(400, "This link lacks your Prolific id. Open the study from Prolific.")
    if not _accepts_notice(project, given):
        study = await database.run(participants.study_of, project)
        so_far = await database.run(participants.standing, project, visitor, ids["prolific_id"])
        needed = study and study.matches
        return await render_template("participants/welcome.html", project=project, needed=needed, standing=so_far)
    await _count_new_guest()
    if (signin := await database.run(participants.enter_from_prolific, project, ids, visitor)) is None:
        abort(403, _RETURNING)
    return signed_in_at(f"/p/{project.key}/play?start", signin)

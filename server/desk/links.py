"""The links that bring players in, and the list of those who came by them."""

import secrets
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from quart import Blueprint, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, update

from corpus.errors import Refusal
from server import participants
from server.desk.access import PREFIX, render
from server.web.context import services
from server.web.guard import READS, WRITES, Flag, Line, Page, guarded
from server.web.links import is_local, shared_origin
from store.projects import Project
from store.revisions import next_revision
from store.tables import projects

blueprint = Blueprint("desk_links", __name__)

# Prolific fills these in for each participant.
_PLACEHOLDERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


class Paging(Struct):
    page: Page = 1


class Links(Struct):
    count: int = 0


class Study(Struct):
    code: Line = ""
    matches: int | Literal[""] = 0
    end: Flag = None


class PlayLink(NamedTuple):
    url: str
    # Only the server's own machine can open it.
    local: bool


async def play_link(project: Project) -> PlayLink:
    origin = await shared_origin()
    return PlayLink(f"{origin}/p/{project.key}", is_local(origin))


@blueprint.post(f"{PREFIX}/renew-link")
@guarded("researcher", WRITES)
async def renew_link(project: Project) -> ResponseReturnValue:
    await services().database.run(_renew, project)
    await services().sockets.library(project.id)
    return redirect(f"/desk/{project.id}/settings?renewed", 303)


def _renew(db: Connection, project: Project) -> None:
    next_revision(db)
    db.execute(update(projects).where(projects.c.id == project.id).values(key=secrets.token_hex(12)))


@blueprint.get(f"{PREFIX}/participants")
@guarded("researcher", READS)
async def show(project: Project, given: Paging) -> ResponseReturnValue:
    return await _page(project, given.page)


@blueprint.post(f"{PREFIX}/participants/links")
@guarded("researcher", WRITES)
async def make_links(project: Project, given: Links) -> ResponseReturnValue:
    try:
        tokens = await services().database.run(participants.make_links, project, given.count)
    except Refusal as refusal:
        return await _page(project, error=str(refusal))
    origin = await shared_origin()
    return await _page(project, links=[f"{origin}/join/{token}" for token in tokens])


@blueprint.post(f"{PREFIX}/participants/withdraw")
@guarded("researcher", WRITES)
async def withdraw_links(project: Project) -> ResponseReturnValue:
    await services().database.run(participants.withdraw_unused_links, project)
    return redirect(f"/desk/{project.id}/participants", 303)


@blueprint.post(f"{PREFIX}/participants/prolific")
@guarded("researcher", WRITES)
async def save_study(project: Project, given: Study) -> ResponseReturnValue:
    database = services().database
    try:
        if given.end is not None:
            await database.run(participants.end_study, project)
        else:
            await database.run(participants.save_study, project, given.code, given.matches or 0)
    except Refusal as refusal:
        return await _page(project, error=str(refusal))
    return redirect(f"/desk/{project.id}/participants", 303)


async def _page(project: Project, page: int = 1, links: Sequence[str] = (), error: str = "") -> ResponseReturnValue:
    database = services().database
    study = await database.run(participants.study_of, project)
    work = await database.run(participants.list_work, project, page)
    paid = (each for each in work if study and study.is_earned(each.matches, each.ran_out))
    shown = await render(
        "participants",
        project,
        links=links,
        error=error,
        unused=await database.run(participants.count_unused_links, project),
        study=study,
        study_link=study and f"{await shared_origin()}/prolific/{study.key}?{_PLACEHOLDERS}",
        work=work,
        earned=[each.prolific_id for each in paid if each.prolific_id],
        page=page,
        page_size=participants.PAGE,
    )
    return shown, 400 if error else 200

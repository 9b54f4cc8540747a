"""The links that bring players in, and the list of those who came by them."""

import secrets
from collections.abc import Sequence

from quart import Blueprint, redirect, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, update

from corpus.errors import Refusal
from server import participants
from server.context import services
from server.desk.access import PREFIX, admit, render
from server.desk.analysis import page_asked
from store.projects import Project
from store.revisions import next_revision
from store.tables import projects

blueprint = Blueprint("desk_links", __name__)

# Prolific fills these in for each participant.
_PLACEHOLDERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def absolute(path: str) -> str:
    return (services().settings.url or request.host_url).rstrip("/") + path


@blueprint.post(f"{PREFIX}/renew-link")
async def renew_link(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    await services().database.run(_renew, project)
    return redirect(f"/desk/{project.id}/settings?renewed", 303)


def _renew(db: Connection, project: Project) -> None:
    next_revision(db)
    db.execute(update(projects).where(projects.c.id == project.id).values(key=secrets.token_hex(12)))


@blueprint.get(f"{PREFIX}/participants")
async def show(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    return await _page(project)


@blueprint.post(f"{PREFIX}/participants/links")
async def make_links(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    count = (await request.form).get("count", 0, type=int)
    try:
        tokens = await services().database.run(participants.make_links, project, count)
    except Refusal as refusal:
        return await _page(project, error=str(refusal))
    return await _page(project, links=[absolute(f"/join/{token}") for token in tokens])


@blueprint.post(f"{PREFIX}/participants/withdraw")
async def withdraw_links(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    await services().database.run(participants.withdraw_unused_links, project)
    return redirect(f"/desk/{project.id}/participants", 303)


@blueprint.post(f"{PREFIX}/participants/prolific")
async def save_study(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    database, form = services().database, await request.form
    try:
        if "end" in form:
            await database.run(participants.end_study, project)
        else:
            await database.run(participants.save_study, project, form.get("code", ""), form.get("matches", 0, type=int))
    except Refusal as refusal:
        return await _page(project, error=str(refusal))
    return redirect(f"/desk/{project.id}/participants", 303)


async def _page(project: Project, links: Sequence[str] = (), error: str = "") -> ResponseReturnValue:
    database = services().database
    study = await database.run(participants.study_of, project)
    page = await render(
        "participants",
        project,
        links=links,
        error=error,
        unused=await database.run(participants.count_unused_links, project),
        study=study,
        study_link=study and absolute(f"/prolific/{study.key}?{_PLACEHOLDERS}"),
        work=await database.run(participants.list_work, project, page_asked()),
        page=page_asked(),
        page_size=participants.PAGE,
    )
    return page, 400 if error else 200

"""The list of a researcher's projects, making one, and deleting texts or a project."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from quart import Blueprint, abort, redirect, render_template, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection, Engine, delete, func, select
from sqlalchemy.exc import IntegrityError

from corpus.errors import Refusal
from server.desk.access import PREFIX, projects_run_by
from server.desk.settings import settings_page
from server.runtime.commands import run_command
from server.runtime.database import Database
from server.settings import Settings
from server.web.context import services
from server.web.guard import COSTLY, READS, Line, Paragraphs, guarded, spend
from store import accounts
from store.accounts import Player
from store.database import chunks
from store.projects import Project, create_project, find_project
from store.tables import roles, texts

blueprint = Blueprint("desk_projects", __name__)


class Named(Struct):
    name: Line = ""


class Ids(Struct):
    ids: Paragraphs = ""


@blueprint.route("/desk", methods=["GET", "POST"])
@blueprint.get("/desk/")
@guarded("player", READS)
async def projects(player: Player, given: Named) -> ResponseReturnValue:
    database = services().database
    if not await database.run(_may_create, player):
        abort(403, "The desk is for researchers. Ask this server's admin to make you one.")
    name, error = given.name, None
    if request.method == "POST":
        await spend("projects", player.id, COSTLY.player)
        try:
            made = await asyncio.to_thread(_create, database.engine, player, " ".join(name.split()))
            return redirect(f"/desk/{made.id}/import", 303)
        except Refusal as refusal:
            error = str(refusal)
    mine = await database.run(_with_sizes, player)
    return await render_template("desk/projects.html", projects=mine, name=name, error=error), 400 if error else 200


def _may_create(db: Connection, player: Player) -> bool:
    return any(role in ("admin", "researcher") for role, _ in accounts.roles_of(db, player))


def _with_sizes(db: Connection, player: Player) -> list[tuple[Project, int]]:
    mine = projects_run_by(db, player)
    return [(each, db.scalar(select(func.count()).where(texts.c.project_id == each.id)) or 0) for each in mine]


def _create(engine: Engine, player: Player, name: str) -> Project:
    taken = Refusal("That name is taken: choose another.")
    if any(character < " " for character in name):
        raise Refusal("A project's name cannot hold control characters.")
    # Commands find a project by its name, in any letter case.
    if find_project(engine, name):
        raise taken
    try:
        project = create_project(engine, name)
    except IntegrityError:
        raise taken from None
    with engine.begin() as db:
        accounts.appoint(db, player, "researcher", project.id)
        # So that an admin who takes this project's role from them leaves them none.
        between = (roles.c.player_id == player.id, roles.c.role == "researcher", roles.c.project_id.is_(None))
        db.execute(delete(roles).where(*between))
    return project


@blueprint.post(f"{PREFIX}/delete-texts")
@guarded("researcher", COSTLY)
async def delete_texts(project: Project, player: Player, given: Ids) -> ResponseReturnValue:
    ids = list({line.strip() for line in given.ids.split("\n")} - {""})
    found = await services().database.run(_present, project, ids)
    try:
        if not found:
            raise Refusal("None of those ids is in the project. Give one on each line, as in the imported file.")
        await asyncio.shield(_delete(services().settings, project, found))
    except Refusal as refusal:
        return await settings_page(project, player, {"texts": str(refusal)}, {"ids": given.ids})
    return redirect(f"/desk/{project.id}/settings?deleted={len(found)}&unknown={len(ids) - len(found)}#delete", 303)


def _present(db: Connection, project: Project, ids: list[str]) -> list[str]:
    query = select(texts.c.source_id).where(texts.c.project_id == project.id)
    return [found for some in chunks(ids) for found in db.scalars(query.where(texts.c.source_id.in_(some)))]


@blueprint.post(f"{PREFIX}/delete")
@guarded("researcher", COSTLY)
async def delete_project(project: Project, player: Player, given: Named) -> ResponseReturnValue:
    try:
        if given.name.split() != project.name.split():
            raise Refusal("That is not the project's name, so nothing was deleted.")
        await asyncio.shield(_delete_whole(services().settings, services().database, project, player))
    except Refusal as refusal:
        return await settings_page(project, player, {"project": str(refusal)})
    return redirect("/desk", 303)


async def _delete_whole(settings: Settings, database: Database, project: Project, player: Player) -> None:
    await _delete(settings, project, None)
    await database.run(_stay_researcher, player)


def _stay_researcher(db: Connection, player: Player) -> None:
    """Their role went with the project. Without any, they could not make another."""
    if not _may_create(db, player):
        accounts.appoint(db, player, "researcher", None)


async def _delete(settings: Settings, project: Project, ids: Sequence[str] | None) -> None:
    """Callers shield this, so that a closed tab leaves nothing half deleted."""
    with TemporaryDirectory(prefix="byname-") as folder:
        (Path(folder) / "ids").write_text("\n".join(ids or ()), "utf-8")
        what = "--whole-project" if ids is None else "--ids-from=ids"
        async for _ in run_command(settings, ["delete", f"--project={project.name}", what], Path(folder)):
            pass

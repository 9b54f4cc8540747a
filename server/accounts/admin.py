"""/admin, where admins appoint and remove staff."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from quart import Blueprint, redirect, render_template
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from server.accounts import staff
from server.accounts.forms import Name
from server.web.context import services
from server.web.guard import READS, WRITES, guarded
from server.web.links import shared_origin
from store import accounts
from store.accounts import Player, Role
from store.projects import list_projects

blueprint = Blueprint("admin", __name__, url_prefix="/admin")

Id = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Appointing(Struct):
    name: Name
    role: Role
    account: Literal["existing", "new"]
    # Unused for an admin.
    project: Id = 0


class Removing(Struct):
    appointment: Id


async def _page(**shown: object) -> str:
    database = services().database
    people, projects = await database.run(staff.list_staff), await database.run(list_projects)
    return await render_template("accounts/admin.html", staff=people, projects=projects, **shown)


@blueprint.get("")
@guarded("admin", READS)
async def overview() -> ResponseReturnValue:
    return await _page()


@blueprint.post("/appoint")
@guarded("admin", WRITES)
async def appoint(given: Appointing) -> ResponseReturnValue:
    try:
        token = await services().database.run(_appoint, given)
    except Refusal as refusal:
        return await _page(given=given, error=str(refusal)), 400
    if token is None:
        return redirect("/admin", 303)
    return await _page(invited=given.name, link=f"{await shared_origin()}/welcome/{token}")


def _appoint(db: Connection, given: Appointing) -> str | None:
    """Returns a new account's link token."""
    project_id = None if given.role == "admin" else given.project
    if project_id is not None and project_id not in (project.id for project in list_projects(db)):
        raise Refusal(f"A {given.role} needs a project: choose one.")
    if given.account == "new":
        return staff.invite_staff(db, given.name, given.role, project_id, reset=False)[1]
    staff.appoint_existing(db, given.name, given.role, project_id)
    return None


@blueprint.post("/remove")
@guarded("admin", WRITES)
async def remove(player: Player, given: Removing) -> ResponseReturnValue:
    try:
        await services().database.run(staff.remove_role, given.appointment)
    except Refusal as refusal:
        return await _page(error=str(refusal)), 400
    still_admin = ("admin", None) in await services().database.run(accounts.roles_of, player)
    return redirect("/admin" if still_admin else "/account", 303)

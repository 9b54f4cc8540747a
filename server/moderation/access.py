"""What the moderators' pages share: their address, who is looking, and the frame that they are drawn in."""

from typing import Annotated

from msgspec import Meta, Struct
from quart import render_template
from sqlalchemy import Connection

from server.desk import wording
from server.moderation.actions import ACTIONS, FLAGS
from server.moderation.queue import Viewer, count_open
from server.web.context import services
from server.web.guard import PROJECT, Page
from store import accounts
from store.accounts import Player
from store.members import with_twin
from store.projects import Project

PREFIX = f"/moderation/{PROJECT}"

Id = Annotated[int, Meta(ge=0, le=2**53)]

_SIGNS = {
    "checks": "Failed checks",
    "decoys": "Accepted decoys",
    "speed": "Too fast",
    "constant": "Mechanical answers",
    "kappa": "Low agreement",
    "ring": "Ring",
    "address": "Shared address",
    "spread": "Tied to a cheat",
}


class Paged(Struct):
    page: Page = 1


async def viewer_of(project: Project, player: Player) -> Viewer:
    def read(db: Connection) -> Viewer:
        researcher = bool({("admin", None), ("researcher", project.id)} & accounts.roles_of(db, player))
        membership = accounts.memberships(db, player).get(project.id)
        return Viewer(player.id, project.id, researcher, with_twin(db, membership[0]) if membership else [])

    return await services().database.run(read)


def address(project: Project, case_id: int | None = None) -> str:
    return f"/moderation/{project.id}/" + (f"cases/{case_id}" if case_id else "")


async def render(template: str, project: Project, viewer: Viewer, **variables: object) -> str:
    waiting = await services().database.run(count_open, viewer)
    words = {"say": wording, "actions": ACTIONS, "flags": FLAGS, "sign_names": _SIGNS}
    frame = {"project": project, "viewer": viewer, "here": address(project), "waiting": waiting}
    return await render_template(f"moderation/{template}.html", **words, **frame, **variables)

"""The pages of one text: its overlay, and its adjudication."""

import msgspec
from msgspec import Struct
from quart import Blueprint, abort, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from game.rounds import Vocabulary
from game.views import look_up
from server.desk import adjudication
from server.desk.access import PREFIX, render
from server.desk.adjudication import Outdated, Ruling
from server.desk.overlay import draw_sheet, read_facts
from server.desk.text_record import read_record
from server.labelling.disputes import next_disputed
from server.web.context import services
from server.web.guard import READS, WRITES, Flag, Line, guarded
from store.projects import Project

blueprint = Blueprint("desk_text", __name__, url_prefix=f"{PREFIX}/texts/<int(max={2**63 - 1}):text_id>")

_LONGEST_QUERY = 200


class Done(Struct):
    """What the form that led here has done."""

    last: Flag = None
    withdrawn: Flag = None


class Query(Struct):
    q: Line = ""


class Version(Struct):
    version: Line = ""


@blueprint.get("")
@guarded("researcher", READS)
async def overlay(project: Project, text_id: int, given: Done) -> ResponseReturnValue:
    return await _page("text", project, text_id, done=given)


@blueprint.get("/adjudicate")
@guarded("researcher", READS)
async def adjudicate(project: Project, text_id: int) -> ResponseReturnValue:
    return await _page("adjudicate", project, text_id)


async def _page(template: str, project: Project, text_id: int, **variables: object) -> str:
    if (shown := await services().database.run(_read, project, text_id)) is None:
        abort(404, "This project has no such text. It may have been deleted.")
    return await render(template, project, here=_address(project.id, text_id), **shown, **variables)


def _read(db: Connection, project: Project, text_id: int) -> dict[str, object] | None:
    if (record := read_record(db, project.id, text_id)) is None:
        return None
    sheet = msgspec.json.encode(draw_sheet(record, project.settings.types)).decode()
    return {"record": record, "facts": read_facts(db, record), "sheet": sheet}


@blueprint.get("/next")
@guarded("researcher", READS)
async def skip(project_id: int, text_id: int) -> ResponseReturnValue:
    return redirect(await _onward(project_id, text_id), 303)


@blueprint.get("/entities")
@guarded("researcher", READS)
async def search(project_id: int, text_id: int, given: Query) -> ResponseReturnValue:
    library = await services().sockets.library(project_id)
    return {"entities": msgspec.to_builtins(look_up(library.catalog, given.q[:_LONGEST_QUERY]))}


@blueprint.post("/reference")
@guarded("researcher", WRITES)
async def make_reference(project: Project, text_id: int, given: Ruling) -> ResponseReturnValue:
    # A copy, since the catalog changes while the other thread works.
    known = (await services().sockets.library(project.id)).catalog.entries
    linked = {mark.entity_id: known[mark.entity_id] for mark in given.marks if mark.entity_id in known}
    vocabulary = Vocabulary(project.settings.types, linked)
    try:
        await services().database.run(adjudication.make_reference, project.id, text_id, given, vocabulary)
    except Refusal as refusal:
        return {"error": str(refusal)}, _code(refusal)
    return {"next": await _onward(project.id, text_id)}


@blueprint.post("/withdraw")
@guarded("researcher", WRITES)
async def withdraw(project_id: int, text_id: int, given: Version) -> ResponseReturnValue:
    try:
        await services().database.run(adjudication.withdraw, project_id, text_id, given.version)
    except Refusal as refusal:
        abort(_code(refusal), str(refusal))
    return redirect(f"{_address(project_id, text_id)}?withdrawn", 303)


def _code(refusal: Refusal) -> int:
    return 409 if isinstance(refusal, Outdated) else 400


def _address(project_id: int, text_id: int) -> str:
    return f"/desk/{project_id}/texts/{text_id}"


async def _onward(project_id: int, text_id: int) -> str:
    following = await services().database.run(next_disputed, project_id, text_id)
    return f"{_address(project_id, following)}/adjudicate" if following else f"{_address(project_id, text_id)}?last"

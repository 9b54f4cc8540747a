"""The staff's forms: correcting entities, deciding duplicates, the history, and publishing."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from quart import Blueprint, abort, g, redirect, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from kb import curation, duplicates
from server.knowledge.listing import Listing, find_listing
from server.knowledge.pages import NO_ENTITY, Wanted, look_up
from server.knowledge.readers import PREFIX, Reader, admit
from server.knowledge.rendering import address, render
from server.web.context import services
from server.web.guard import READS, WRITES, Flag, Line, Paragraphs, guarded
from store.accounts import Player
from store.projects import project_by_id, save_settings
from store.revisions import next_revision

blueprint = Blueprint("kb_staff", __name__, url_prefix=PREFIX)

_FIELDS = ("name", "type", "description", "url")
_DECISIONS: dict[str, Callable[[Connection, int, str, int], object]] = {
    "split": curation.split,
    "delete": curation.delete,
    "restore": curation.restore,
    "approve": partial(curation.approve, approved=True),
    "unapprove": partial(curation.approve, approved=False),
}


class Edit(Wanted):
    name: Line | None = None
    type: Line | None = None
    description: Paragraphs | None = None
    url: Paragraphs | None = None


class Merge(Wanted):
    q: Line = ""
    into: Line = ""
    pair: Flag = None


@blueprint.errorhandler(Refusal)
async def _refused(refusal: Refusal) -> ResponseReturnValue:
    reader = await admit((request.view_args or {})["project_id"])
    return await render("refused", reader, error=str(refusal), entity_id=getattr(g.get("given"), "id", "")), 400


async def _entity(reader: Reader, given: Wanted) -> Listing:
    if (found := await services().database.run(find_listing, reader, given.id)) is None:
        abort(404, NO_ENTITY)
    return found


@blueprint.post(f"/<any({', '.join(_DECISIONS)}):decision>")
@guarded("staff", WRITES)
async def decide(project_id: int, decision: str, player: Player, given: Wanted) -> ResponseReturnValue:
    reader, by = await admit(project_id), player.id
    entity = await _entity(reader, given)
    await services().database.run(_DECISIONS[decision], project_id, entity.id, by)
    return redirect(address(reader, "entity", id=entity.id), 303)


@blueprint.route("/edit", methods=["GET", "POST"])
@guarded("staff", WRITES)
async def edit(project_id: int, player: Player, given: Edit) -> ResponseReturnValue:
    reader, by = await admit(project_id), player.id
    entity = await _entity(reader, given)
    fields = {name: getattr(entity if getattr(given, name) is None else given, name).strip() for name in _FIELDS}
    if request.method != "POST":
        return await render("edit", reader, entity=entity, fields=fields)
    try:
        await services().database.run(curation.edit, project_id, entity.id, by, **fields)
    except Refusal as refusal:
        return await render("edit", reader, entity=entity, fields=fields, error=str(refusal)), 400
    return redirect(address(reader, "entity", id=entity.id), 303)


@blueprint.route("/merge", methods=["GET", "POST"])
@guarded("staff", WRITES)
async def merge(project_id: int, player: Player, given: Merge) -> ResponseReturnValue:
    reader, by = await admit(project_id), player.id
    entity = await _entity(reader, given)
    if request.method != "POST":
        query = given.q.strip() or entity.name
        others = [each for each in await look_up(reader, query) if each.id != entity.id]
        return await render("merge", reader, entity=entity, query=query, others=others)
    await services().database.run(curation.merge, project_id, entity.id, given.into, by)
    return redirect(
        address(reader, "entity", id=given.into) if given.pair is None else address(reader, "duplicates"), 303
    )


@blueprint.get("/duplicates")
@guarded("staff", READS)
async def proposed(project_id: int) -> ResponseReturnValue:
    reader = await admit(project_id)
    pairs = await services().database.run(duplicates.open_pairs, project_id)
    return await render("duplicates", reader, pairs=pairs)


@blueprint.post("/duplicates/<int(max=2147483647):pair_id>/dismiss")
@guarded("staff", WRITES)
async def dismiss(project_id: int, pair_id: int) -> ResponseReturnValue:
    reader = await admit(project_id)
    await services().database.run(duplicates.dismiss, project_id, pair_id)
    return redirect(address(reader, "duplicates"), 303)


@blueprint.get("/history")
@guarded("staff", READS)
async def history(project_id: int, given: Wanted) -> ResponseReturnValue:
    reader = await admit(project_id)
    entity = await _entity(reader, given) if given.id else None
    changes = await services().database.run(curation.history, project_id, entity.id if entity else None)
    return await render("history", reader, entity=entity, changes=changes)


@blueprint.post("/<any(publish, unpublish):choice>")
@guarded("researcher", WRITES)
async def publish(project_id: int, choice: str) -> ResponseReturnValue:
    reader = await admit(project_id)
    await services().database.run(_publish, project_id, published=choice == "publish")
    return redirect(address(reader), 303)


def _publish(db: Connection, project_id: int, *, published: bool) -> None:
    # The revision first: it locks out an import that would change the settings between our read and write.
    next_revision(db)
    save_settings(db, project_id, replace(project_by_id(db, project_id).settings, published=published))

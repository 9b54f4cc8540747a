"""The staff's forms: correcting entities, deciding duplicates, the history, and publishing."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from quart import Blueprint, abort, redirect, request
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from kb import curation, duplicates
from server.context import services
from server.knowledge.listing import Listing, find_listing
from server.knowledge.pages import NO_ENTITY, look_up, typed_query
from server.knowledge.readers import PREFIX, Reader, admit_staff
from server.knowledge.rendering import address, render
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


@blueprint.errorhandler(Refusal)
async def _refused(refusal: Refusal) -> ResponseReturnValue:
    reader, _ = await admit_staff((request.view_args or {})["project_id"])
    return await render("refused", reader, error=str(refusal)), 400


async def _entity(reader: Reader) -> Listing:
    if (found := await services().database.run(find_listing, reader, request.args.get("id", ""))) is None:
        abort(404, NO_ENTITY)
    return found


@blueprint.post(f"/<any({', '.join(_DECISIONS)}):decision>")
async def decide(project_id: int, decision: str) -> ResponseReturnValue:
    reader, by = await admit_staff(project_id)
    entity = await _entity(reader)
    await services().database.run(_DECISIONS[decision], project_id, entity.id, by)
    return redirect(address(reader, "entity", id=entity.id), 303)


@blueprint.route("/edit", methods=["GET", "POST"])
async def edit(project_id: int) -> ResponseReturnValue:
    reader, by = await admit_staff(project_id)
    entity, form = await _entity(reader), await request.form
    fields = {name: form.get(name, getattr(entity, name)).strip() for name in _FIELDS}
    if request.method != "POST":
        return await render("edit", reader, entity=entity, fields=fields)
    try:
        await services().database.run(curation.edit, project_id, entity.id, by, **fields)
    except Refusal as refusal:
        return await render("edit", reader, entity=entity, fields=fields, error=str(refusal)), 400
    return redirect(address(reader, "entity", id=entity.id), 303)


@blueprint.route("/merge", methods=["GET", "POST"])
async def merge(project_id: int) -> ResponseReturnValue:
    reader, by = await admit_staff(project_id)
    entity = await _entity(reader)
    if request.method != "POST":
        query = typed_query() or entity.name
        others = [each for each in await look_up(reader, query) if each.id != entity.id]
        return await render("merge", reader, entity=entity, query=query, others=others)
    form = await request.form
    into = form.get("into", "")
    await services().database.run(curation.merge, project_id, entity.id, into, by)
    return redirect(address(reader, "duplicates") if "pair" in form else address(reader, "entity", id=into), 303)


@blueprint.get("/duplicates")
async def proposed(project_id: int) -> ResponseReturnValue:
    reader, _ = await admit_staff(project_id)
    pairs = await services().database.run(duplicates.open_pairs, project_id)
    return await render("duplicates", reader, pairs=pairs)


@blueprint.post("/duplicates/<int(max=2147483647):pair_id>/dismiss")
async def dismiss(project_id: int, pair_id: int) -> ResponseReturnValue:
    reader, by = await admit_staff(project_id)
    await services().database.run(duplicates.dismiss, project_id, pair_id, by)
    return redirect(address(reader, "duplicates"), 303)


@blueprint.get("/history")
async def history(project_id: int) -> ResponseReturnValue:
    reader, _ = await admit_staff(project_id)
    entity = await _entity(reader) if "id" in request.args else None
    changes = await services().database.run(curation.history, project_id, entity.id if entity else None)
    return await render("history", reader, entity=entity, changes=changes)


@blueprint.post("/<any(publish, unpublish):choice>")
async def publish(project_id: int, choice: str) -> ResponseReturnValue:
    reader, _ = await admit_staff(project_id)
    if not reader.researcher:
        abort(403, "Only a researcher can publish or unpublish.")
    await services().database.run(_publish, project_id, published=choice == "publish")
    return redirect(address(reader), 303)


def _publish(db: Connection, project_id: int, *, published: bool) -> None:
    # The revision first: it locks out an import that would change the settings between our read and write.
    next_revision(db)
    save_settings(db, project_id, replace(project_by_id(db, project_id).settings, published=published))

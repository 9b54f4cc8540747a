"""The pages that every reader of a KB has."""

from msgspec import Struct
from quart import Blueprint, abort, redirect
from quart.typing import ResponseReturnValue
from sqlalchemy import Connection

from corpus.errors import Refusal
from kb.search import search
from server.knowledge import listing
from server.knowledge.evidence import Archive
from server.knowledge.explaining import LONGEST_POST, explain, find_meanings
from server.knowledge.listing import Listing, Page
from server.knowledge.readers import PREFIX, Reader, admit, find_reader
from server.knowledge.rendering import address, render
from server.web.context import services
from server.web.guard import READS, Line, Paragraphs, guarded, spend, visitor_network
from server.web.signins import current_player
from store.projects import project_by_key

blueprint = Blueprint("kb", __name__, url_prefix=PREFIX)

NO_ENTITY = "This knowledge base has no such entry."
# A minute. A class shares an address, so members are counted one by one.
_SEARCHES, _EXPLANATIONS = 600, 20
_LONGEST_QUERY = 200
# More than a page, since some may be hidden from the reader.
_CANDIDATES = 4 * listing.PAGE


class Browsing(Struct):
    q: Line = ""
    type: Line = ""
    order: Line = ""
    after: Line = ""
    id: Line | None = None


class Wanted(Struct):
    id: Line = ""


class Pasted(Struct):
    post: Paragraphs = ""


@blueprint.app_template_global()
async def kb_address(project_key: str) -> str | None:
    """Where other pages link to, if the KB is open to their reader."""
    player = await current_player()

    def find(db: Connection) -> Reader | None:
        project = project_by_key(db, project_key)
        return find_reader(db, project, player) if project else None

    reader = await services().database.run(find)
    return address(reader) if reader else None


def _spender(reader: Reader) -> str | int:
    return reader.player.id if reader.player and not reader.outsider else visitor_network()


async def look_up(reader: Reader, query: str) -> list[Listing]:
    await spend("searches", _spender(reader), _SEARCHES)
    library = await services().sockets.library(reader.project.id)
    ids = [entry.id for entry in search(library.catalog, query[:_LONGEST_QUERY], _CANDIDATES)]
    return (await services().database.run(listing.listings_of, reader, ids))[: listing.PAGE]


@blueprint.get("/")
@guarded("anyone", READS)
async def browse(project_id: int, given: Browsing) -> ResponseReturnValue:
    reader, database = await admit(project_id), services().database
    query, type, recent = given.q.strip(), given.type, given.order == "recent"
    after = None if given.id is None else (given.after, given.id)
    if query:
        page = Page(await look_up(reader, query))
    else:
        try:
            page = await database.run(listing.browse, reader, type, recent=recent, after=after)
        except ValueError:
            abort(400, "That is no page of this list.")
    counts = await database.run(listing.count_types, reader)
    order = "recent" if recent else None
    return await render("browse", reader, page=page, counts=counts, query=query, type=type, order=order, after=after)


@blueprint.get("/entity")
@guarded("anyone", READS)
async def entity(project_id: int, given: Wanted) -> ResponseReturnValue:
    reader, database = await admit(project_id), services().database
    if (found := await database.run(_follow_merges, reader, given.id)) is None:
        abort(404, NO_ENTITY)
    if found.id != given.id:
        # Not permanent, since a merge can be undone.
        return redirect(address(reader, "entity", id=found.id))
    stories = await database.run(lambda db: Archive(db, reader).stories(found))
    merged = await database.run(listing.merged_into, reader, found.id) if reader.staff else []
    return await render("entity", reader, entity=found, stories=stories, merged=merged)


def _follow_merges(db: Connection, reader: Reader, entity_id: str) -> Listing | None:
    passed = set()
    while (found := listing.find_listing(db, reader, entity_id)) and found.merged_into and entity_id not in passed:
        passed.add(entity_id)
        entity_id = found.merged_into
    return found if found and (found.listed or reader.staff) else None


@blueprint.route("/explain", methods=["GET", "POST"])
@guarded("anyone", READS)
async def explain_post(project_id: int, given: Pasted) -> ResponseReturnValue:
    """A POST, so that the text stays out of logs and the browser's history."""
    reader = await admit(project_id)
    post = given.post.replace("\r\n", "\n").strip()
    shown = {"post": post, "longest": LONGEST_POST}
    if not post:
        return await render("explain", reader, **shown)
    if len(post) > LONGEST_POST:
        return await render("explain", reader, error=f"Paste {LONGEST_POST:,} characters at most.", **shown), 400
    await spend("explanations", _spender(reader), _EXPLANATIONS)
    library = await services().sockets.library(project_id)
    found = find_meanings(library.catalog, library.dealer.usage, post)
    try:
        explanation = await services().database.run(explain, reader, post, found)
    except Refusal as refusal:
        return await render("explain", reader, error=str(refusal), **shown), 409
    return await render("explain", reader, explanation=explanation, **shown)

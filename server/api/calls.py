"""The API's calls. Those that read or write files run the command of the same name."""

import asyncio
import time
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from quart import Response, abort
from sqlalchemy import Connection, select

from corpus.formats.writers import WRITERS
from corpus.records import MENTIONS, Entity, Status, Text
from kb.exporting import read_entities
from kb.redirects import Redirects
from kb.search import search
from server.api.endpoints import blueprint, endpoint
from server.desk.analysis import latest_statistics
from server.labelling.disputes import shown_status, stalled_texts
from server.runtime.commands import run_command, started
from server.statistics import Statistics
from server.web.context import services
from server.web.guard import COSTLY
from server.web.uploads import save_upload
from store.projects import Project
from store.tables import entities, texts

__all__ = ["blueprint"]

_PATIENCE_SECONDS = 30

Word = Annotated[str, Meta(max_length=500, pattern="^[^\\x00]*$")]
Limit = Annotated[int, Meta(ge=1, le=1000)]


class Nothing(Struct, forbid_unknown_fields=True):
    pass


class FileQuery(Nothing):
    # Helps to recognise the format.
    filename: Word = "upload"
    encoding: Word = "utf-8"


class ImportQuery(FileQuery):
    format: Word = ""
    text_column: Word = ""
    id_column: Word = ""
    reference: bool = False


class TagQuery(FileQuery):
    tagger: Literal["", "builtin", "nltk", "transformer"] = ""


class ExportQuery(Nothing):
    format: Word = "native"
    finished: bool = False
    all: bool = False
    answers: bool = False
    no_text: bool = False
    card: bool = False


class TextsQuery(Nothing):
    status: Status | Literal[""] = ""
    after: Annotated[int, Meta(ge=0, le=2**62)] = 0
    limit: Limit = 100


class EntitiesQuery(Nothing):
    after: Word = ""
    limit: Limit = 100


class SearchQuery(Nothing):
    q: Word
    limit: Annotated[int, Meta(ge=1, le=50)] = 10


class IdQuery(Nothing):
    id: Word


class Imported(Struct):
    to_play: int
    reference: int
    known: int
    skipped: int
    # About what the texts to play will need.
    player_hours: float
    # What was skipped and where, and anything else to know of the file.
    remarks: list[str]


class TextPage(Struct):
    texts: list[Text]
    # The `after` of the next page, if there may be one.
    next: int | None


class EntityPage(Struct):
    entities: list[Entity]
    next: str | None = None


def _options(project: Project, query: Nothing) -> list[str]:
    """Query parameters are the command's options."""
    given = {name.replace("_", "-"): value for name, value in msgspec.structs.asdict(query).items() if value}
    given.pop("filename", None)
    return [f"--project={project.name}", *(f"--{k}" if v is True else f"--{k}={v}" for k, v in given.items())]


async def _on_upload(project: Project, query: FileQuery, *command: str) -> AsyncIterator[bytes]:
    with TemporaryDirectory(prefix="byname-upload-") as folder:
        path = await save_upload(Path(folder), query.filename)
        arguments = [*command, *_options(project, query), "--", path.name]
        async for chunk in run_command(services().settings, arguments, path.parent):
            yield chunk


@endpoint("POST", "/import", COSTLY)
async def import_texts(project: Project, query: ImportQuery) -> Imported:
    """Add the texts of a file in any format, as `byname import` does."""
    lines = b"".join([chunk async for chunk in _on_upload(project, query, "import", "--json")])
    return msgspec.json.decode(lines.splitlines()[-1], type=Imported)


@endpoint("POST", "/tag", COSTLY)
async def tag_texts(project: Project, query: TagQuery) -> Response:
    """The machine's mentions and links for a file of texts, as JSON Lines. Stores no texts."""
    return Response(await started(_on_upload(project, query, "tag")), mimetype="application/x-ndjson")


@endpoint("GET", "/export", COSTLY)
async def export_texts(project: Project, query: ExportQuery) -> Response:
    """Labels, answers or the data card, streamed as `byname export` writes them."""
    chunks = await started(run_command(services().settings, ["export", *_options(project, query)]))
    return Response(chunks, mimetype="text/markdown" if query.card else WRITERS[query.format.lower()].media_type)


@endpoint("GET", "/texts")
async def list_texts(project: Project, query: TextsQuery) -> TextPage:
    """A page of texts in the order of import, with their labels as they stand."""

    def read(db: Connection) -> TextPage:
        status = shown_status(stalled_texts(db, project.id))
        page = select(texts, status.label("shown")).where(texts.c.project_id == project.id, texts.c.id > query.after)
        page = page.where(status == query.status) if query.status else page
        rows, redirects = db.execute(page.order_by(texts.c.id).limit(query.limit)).all(), Redirects(db, project.id)
        found = []
        for row in rows:
            stored = row.given if row.status == "reference" else row.labels if row.voices else None
            labels = redirects.mentions(MENTIONS.decode(stored)) if stored else None
            meta = msgspec.json.decode(row.meta or b"{}")
            found.append(Text(row.source_id, row.body, row.reply_to, row.shown, labels, meta))
        return TextPage(found, rows[-1].id if len(rows) == query.limit else None)

    return await services().database.run(read)


@endpoint("GET", "/statistics")
async def statistics(project: Project, query: Nothing) -> Statistics:
    """The figures of the desk's overview. In a big project they may be some seconds old: see `made_at`."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (found := await latest_statistics(project)) is None:
        if time.monotonic() > deadline:
            abort(503, "The figures are still being worked out. Ask again shortly.")
        await asyncio.sleep(0.1)
    return found


@endpoint("GET", "/kb/search")
async def search_entities(project: Project, query: SearchQuery) -> EntityPage:
    """Entities by name, alias or Wikidata id, best first."""
    catalog = (await services().sockets.library(project.id)).catalog
    ids = [entry.id for entry in search(catalog, query.q, query.limit)]
    return EntityPage(await services().database.run(read_entities, project.id, ids))


@endpoint("GET", "/kb/entities")
async def list_entities(project: Project, query: EntitiesQuery) -> EntityPage:
    """A page of the KB, with each alias's evidence."""

    def read(db: Connection) -> EntityPage:
        listed = select(entities.c.id).where(entities.c.project_id == project.id, entities.c.listed)
        ids = db.scalars(listed.where(entities.c.id > query.after).order_by(entities.c.id).limit(query.limit)).all()
        return EntityPage(read_entities(db, project.id, ids), ids[-1] if len(ids) == query.limit else None)

    return await services().database.run(read)


@endpoint("GET", "/kb/entity")
async def get_entity(project: Project, query: IdQuery) -> Entity:
    """One entity by its id. The id of a merged one gives what it was merged into."""

    def read(db: Connection) -> list[Entity]:
        entity_id = Redirects(db, project.id).entity_id(query.id)
        listed = select(entities.c.id).where(entities.c.project_id == project.id, entities.c.listed)
        return read_entities(db, project.id, db.scalars(listed.where(entities.c.id == entity_id)).all())

    if not (found := await services().database.run(read)):
        abort(404, "The knowledge base has no entity with that id.")
    return found[0]

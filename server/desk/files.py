"""Importing and exporting in the browser, by running the commands that do it."""

import codecs
import logging
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import cast
from urllib.parse import quote

import msgspec
from msgspec import Struct
from quart import Blueprint, Response
from quart.typing import ResponseReturnValue

from corpus.errors import Refusal
from corpus.formats import READERS
from corpus.formats.writers import WRITERS
from server.desk import waiting_files
from server.desk.access import PREFIX, render
from server.desk.links import play_link
from server.runtime.commands import run_command
from server.settings import Settings
from server.web.context import services
from server.web.guard import COSTLY, READS, WRITES, Flag, Line, guarded
from server.web.uploads import LARGEST_UPLOAD
from store.projects import Project

blueprint = Blueprint("desk_files", __name__)
blueprint.after_app_serving(waiting_files.discard_all)

log = logging.getLogger("byname")

Output = AsyncGenerator[bytes, None]

_SCOPES = {
    "answered": ["export"],
    "finished": ["export", "--finished"],
    "all": ["export", "--all"],
    "answers": ["export", "--answers"],
    "kb": ["kb", "export"],
}
# So much of an export is read before the download starts, while a refusal can still be a page.
_HELD_BACK = 1 << 20


class Upload(Struct):
    name: Line = ""


class Reading(Struct, rename="kebab"):
    """The import command's options."""

    format: Line = ""
    text_column: Line = ""
    id_column: Line = ""
    encoding: Line = ""
    sample: Line = ""
    reference: Flag = None


class NamedReading(Reading):
    name: Line = ""


class Download(Struct, rename="kebab"):
    format: Line = "native"
    scope: Line = "answered"
    no_text: Flag = None
    card: Flag = None


def _run(settings: Settings, arguments: list[str], folder: Path | None = None) -> Output:
    return cast(Output, run_command(settings, arguments, folder))


@blueprint.get(f"{PREFIX}/import")
@guarded("researcher", READS)
async def import_page(project: Project) -> ResponseReturnValue:
    link = await play_link(project)
    return await render("import", project, formats=sorted(READERS), largest=LARGEST_UPLOAD, link=link)


@blueprint.put(f"{PREFIX}/uploads")
@guarded("researcher", COSTLY)
async def upload(project: Project, given: Upload) -> ResponseReturnValue:
    token = await waiting_files.receive(project, given.name)
    return {"address": f"/desk/{project.id}/uploads/{token}"}, 201


@blueprint.post(f"{PREFIX}/uploads/<token>/discard")
@guarded("researcher", WRITES)
async def discard(project: Project, token: str) -> ResponseReturnValue:
    with suppress(Refusal):
        waiting_files.discard(waiting_files.find(project, token).parent)
    return "", 204


@blueprint.post(f"{PREFIX}/uploads/<token>/<any(preview, import):step>")
@guarded("researcher", COSTLY)
async def read_upload(project: Project, token: str, step: str, given: Reading) -> ResponseReturnValue:
    """The command's JSON lines as they come. A refusal may follow progress, so it is a line too: {"error"}."""
    try:
        path = waiting_files.find(project, token)
    except Refusal as refusal:
        return _lines(msgspec.json.encode({"error": str(refusal), "missing": True}) + b"\n")
    return _lines(_relay(services().settings, project, path, step, given, keep=True))


@blueprint.put(f"{PREFIX}/uploads/<any(preview, import):step>")
@guarded("researcher", COSTLY)
async def upload_and_read(project: Project, step: str, given: NamedReading) -> ResponseReturnValue:
    """For when the upload is missing, as it is on another machine: one request cannot be routed to two."""
    path = waiting_files.find(project, await waiting_files.receive(project, given.name))
    return _lines(_relay(services().settings, project, path, step, given, keep=False))


def _lines(body: bytes | AsyncIterator[bytes]) -> Response:
    return Response(body, mimetype="application/x-ndjson")


def _reading_options(given: Reading) -> list[str]:
    chosen = msgspec.to_builtins(given).items()
    options = [f"--{name}={value}" for name, value in chosen if value and name not in ("reference", "name")]
    if any("\0" in option for option in options):
        raise Refusal("That choice holds a NUL character: check the file's encoding.")
    return options if given.reference is None else [*options, "--reference"]


async def _relay(
    settings: Settings, project: Project, path: Path, step: str, given: Reading, *, keep: bool
) -> AsyncIterator[bytes]:
    try:
        mode = "--preview" if step == "preview" else "--json"
        arguments = ["import", mode, f"--project={project.name}", *_reading_options(given), "--", path.name]
        # From within the folder, so that messages name the file as its owner does.
        async with aclosing(_run(settings, arguments, path.parent)) as output:
            async for chunk in output:
                yield chunk
        keep = keep and step == "preview"
    except Refusal as refusal:
        yield _error_line(str(refusal))
    except (RuntimeError, OSError):
        log.exception("An upload could not be read.")
        yield _error_line("Something went wrong on our side. The server's log says what.")
    finally:
        if not keep:
            waiting_files.discard(path.parent)


def _error_line(message: str) -> bytes:
    return msgspec.json.encode({"error": message}) + b"\n"


@blueprint.get(f"{PREFIX}/export")
@guarded("researcher", READS)
async def export_page(project: Project) -> ResponseReturnValue:
    return await render("export", project, writers=WRITERS, given=Download())


@blueprint.get(f"{PREFIX}/export/download")
@guarded("researcher", COSTLY)
async def download(project: Project, given: Download) -> ResponseReturnValue:
    name, scope = given.format, given.scope
    switches = [
        f"--{switch}" for switch, flag in (("no-text", given.no_text), ("card", given.card)) if flag is not None
    ]
    try:
        if name not in WRITERS or scope not in _SCOPES:
            raise Refusal("Choose a format, and what to export.")
        # The command would refuse these too, but by the names of its options.
        if scope == "answers" and name != "native":
            raise Refusal("That format cannot hold players’ answers: choose Byname’s.")
        if given.no_text is not None and WRITERS[name].needs_words:
            raise Refusal("That format needs the words: keep them, or choose Byname’s format or CSV.")
        if scope == "kb" and (switches or name not in ("native", "csv")):
            raise Refusal("The knowledge base comes whole, in Byname’s format or CSV, and has no data card.")
        arguments = [*_SCOPES[scope], f"--project={project.name}", f"--format={name}", *switches]
        output = _run(services().settings, arguments)
        if not (start := await _start_of(output)):
            raise Refusal("There is nothing of that kind to export yet.")
    except Refusal as refusal:
        return await render("export", project, writers=WRITERS, given=given, error=str(refusal)), 400
    suffix, media_type = WRITERS[name].suffix, WRITERS[name].media_type
    if given.card is not None:
        suffix, media_type = f"{suffix}.card.md", "text/markdown"
    elif name == "csv":
        # Without it, a double click has Excel garble every accent and emoji. The command's output is for scripts.
        start = codecs.BOM_UTF8 + start
    headers = {"Content-Disposition": _attachment(project, f"-{scope}{suffix}")}
    return Response(_resume(start, output), mimetype=media_type, headers=headers)


async def _start_of(output: Output) -> bytes:
    start = b""
    while len(start) < _HELD_BACK and (chunk := await anext(output, b"")):
        start += chunk
    return start


async def _resume(start: bytes, output: Output) -> AsyncIterator[bytes]:
    """A failure now breaks the connection, so that a browser does not take half a file for the whole."""
    async with aclosing(output):
        yield start
        async for chunk in output:
            yield chunk


def _attachment(project: Project, ending: str) -> str:
    full, plain = ("-".join(re.findall(r"\w+", project.name, flags)) or "byname" for flags in (re.UNICODE, re.ASCII))
    return f"attachment; filename=\"{plain}{ending}\"; filename*=UTF-8''{quote(full)}{ending}"

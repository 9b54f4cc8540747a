"""Importing and exporting in the browser, by running the commands that do it."""

import logging
import re
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, suppress
from pathlib import Path
from typing import cast
from urllib.parse import quote

import msgspec
from quart import Blueprint, Response, request
from quart.typing import ResponseReturnValue

from corpus.errors import Refusal
from corpus.formats import READERS
from corpus.formats.writers import WRITERS
from server.commands import run_command
from server.context import services
from server.desk import waiting_files
from server.desk.access import PREFIX, admit, render
from server.desk.links import absolute
from server.uploads import LARGEST_UPLOAD
from store.projects import Project

blueprint = Blueprint("desk_files", __name__)
blueprint.after_app_serving(waiting_files.discard_all)

log = logging.getLogger("byname")

Output = AsyncGenerator[bytes, None]

_SCOPES = {"answered": [], "finished": ["--finished"], "all": ["--all"], "answers": ["--answers"]}
# So much of an export is read before the download starts, while a refusal can still be a page.
_HELD_BACK = 1 << 20


def _run(arguments: list[str], folder: Path | None = None) -> Output:
    return cast(Output, run_command(services().settings, arguments, folder))


@blueprint.get(f"{PREFIX}/import")
async def import_page(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    link = absolute(f"/p/{project.key}")
    return await render("import", project, formats=sorted(READERS), largest=LARGEST_UPLOAD, link=link)


@blueprint.put(f"{PREFIX}/uploads")
async def upload(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    token = await waiting_files.receive(project, request.args.get("name", ""))
    return {"address": f"/desk/{project.id}/uploads/{token}"}, 201


@blueprint.post(f"{PREFIX}/uploads/<token>/discard")
async def discard(project_id: int, token: str) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    with suppress(Refusal):
        waiting_files.discard(waiting_files.find(project, token).parent)
    return "", 204


@blueprint.post(f"{PREFIX}/uploads/<token>/<any(preview, import):step>")
async def read_upload(project_id: int, token: str, step: str) -> ResponseReturnValue:
    """The command's JSON lines as they come. A refusal may follow progress, so it is a line too: {"error"}."""
    project, _ = await admit(project_id)
    try:
        path, options = waiting_files.find(project, token), _reading_options(await request.form)
    except Refusal as refusal:
        return Response(_error_line(str(refusal)), mimetype="application/x-ndjson")
    mode = "--preview" if step == "preview" else "--json"
    # From within the folder, so that messages name the file as its owner does.
    output = _run(["import", mode, f"--project={project.name}", *options, "--", path.name], path.parent)
    return Response(_relay(output, path.parent if step == "import" else None), mimetype="application/x-ndjson")


def _reading_options(form: Mapping[str, str]) -> list[str]:
    options = [
        f"--{name}={form[name]}" for name in ("format", "text-column", "id-column", "encoding") if form.get(name)
    ]
    if any("\0" in option for option in options):
        raise Refusal("That choice holds a NUL character: check the file's encoding.")
    return [*options, "--reference"] if "reference" in form else options


async def _relay(output: Output, spent: Path | None) -> AsyncIterator[bytes]:
    try:
        async with aclosing(output):
            async for chunk in output:
                yield chunk
        if spent:
            waiting_files.discard(spent)
    except Refusal as refusal:
        yield _error_line(str(refusal))
    except (RuntimeError, OSError):
        log.exception("An upload could not be read.")
        yield _error_line("Something went wrong on our side. The server's log says what.")


def _error_line(message: str) -> bytes:
    return msgspec.json.encode({"error": message}) + b"\n"


@blueprint.get(f"{PREFIX}/export")
async def export_page(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    return await render("export", project, writers=WRITERS)


@blueprint.get(f"{PREFIX}/export/download")
async def download(project_id: int) -> ResponseReturnValue:
    project, _ = await admit(project_id)
    name, scope = request.args.get("format", "native"), request.args.get("scope", "answered")
    switches = [f"--{switch}" for switch in ("no-text", "card") if switch in request.args]
    try:
        if name not in WRITERS or scope not in _SCOPES:
            raise Refusal("Choose a format, and what to export.")
        output = _run(["export", f"--project={project.name}", f"--format={name}", *_SCOPES[scope], *switches])
        if not (start := await _start_of(output)):
            raise Refusal("There is nothing of that kind to export yet.")
    except Refusal as refusal:
        return await render("export", project, writers=WRITERS, error=str(refusal)), 400
    suffix, media_type = WRITERS[name].suffix, WRITERS[name].media_type
    if "card" in request.args:
        suffix, media_type = f"{suffix}.card.md", "text/markdown"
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

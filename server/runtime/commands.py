"""Running `byname` commands for a page or the API, so that heavy work stays out of the event loop's process."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from pathlib import Path

from corpus.errors import Refusal
from server.runtime.logs import ChildFailed
from server.settings import Settings
from store.database import connect

_CHUNK = 1 << 16
_ERROR = "Error: "


async def run_command(settings: Settings, arguments: Sequence[str], cwd: Path | None = None) -> AsyncIterator[bytes]:
    """The command's output as it comes. Raises Refusal with its message if it fails, and stops it if closed early.

    No shell is involved. Give users' values as `--option=VALUE`, and files after `--`, so that none reads as an option.
    """
    url = connect(settings.database_url).url
    if url.get_backend_name() == "sqlite":
        url = url.set(database=str(Path(url.database or "").resolve()))
    env = os.environ | {"DATABASE_URL": url.render_as_string(hide_password=False)}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "server.cli", *arguments),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        cwd=cwd,
        env=env,
    )
    assert process.stdout and process.stderr
    remarks = asyncio.create_task(process.stderr.read())
    try:
        while chunk := await process.stdout.read(_CHUNK):
            yield chunk
        if code := await process.wait():
            _, found, message = (said := (await remarks).decode(errors="replace")).partition(_ERROR)
            raise Refusal(message.strip()) if found and "Traceback" not in said else ChildFailed(code, said)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.terminate()
        remarks.cancel()


async def started(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Waits for the first chunk, so that a refusal comes before a response has begun."""
    first = await anext(chunks, b"")

    async def whole() -> AsyncIterator[bytes]:
        yield first
        async for chunk in chunks:
            yield chunk

    return whole()

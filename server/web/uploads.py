"""Files that come as a request's whole body."""

import asyncio
import re
from pathlib import Path
from typing import Any

from quart import Request, abort, request

LARGEST_FORM = 64_000
LARGEST_UPLOAD = 2_000_000_000


class LimitedRequest(Request):
    """Only a PUT or a call to the API may be large. Their handlers stream it, so it is never held in memory."""

    def __init__(self, method: str, scheme: str, path: str, *arguments: Any, **options: Any) -> None:
        options["max_content_length"] = LARGEST_UPLOAD if method == "PUT" or path.startswith("/api/") else LARGEST_FORM
        super().__init__(method, scheme, path, *arguments, **options)


async def save_upload(folder: Path, name: str) -> Path:
    """Under the user's own file name, as far as that is safe, since formats and messages go by it."""
    path = folder / (re.sub(r"[^\w.+ -]", "_", name)[-60:].strip(". -") or "upload")
    with path.open("wb") as file:
        async for chunk in request.body:
            if file.tell() + len(chunk) > LARGEST_UPLOAD:
                abort(413, f"A file may have {LARGEST_UPLOAD // 10**9} GB at most: compress it with gzip, or split it.")
            await asyncio.to_thread(file.write, chunk)
    return path

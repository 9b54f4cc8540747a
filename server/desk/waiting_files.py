"""Uploads between their preview and their import. They are found by name on disk, by any worker on this machine."""

import asyncio
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

from corpus.errors import Refusal
from server.web.uploads import save_upload
from store.projects import Project

KEPT_SECONDS, SWEEP_SECONDS = 3600, 600
_PREFIX = "byname-upload-"
_timers: dict[Path, asyncio.TimerHandle] = {}


def _folder(project: Project, token: str) -> Path:
    return Path(gettempdir()) / f"{_PREFIX}{project.id}-{token}"


async def receive(project: Project, name: str) -> str:
    """Saves the request's body, and returns the token by which to find it."""
    token = secrets.token_hex(16)
    folder = _folder(project, token)
    folder.mkdir(mode=0o700)
    try:
        await save_upload(folder, name)
    except BaseException:
        discard(folder)
        raise
    _timers[folder] = asyncio.get_running_loop().call_later(KEPT_SECONDS, discard, folder)
    return token


def find(project: Project, token: str) -> Path:
    if re.fullmatch("[0-9a-f]{32}", token) and (path := next(_folder(project, token).glob("*"), None)):
        return path
    raise Refusal("That upload is no longer here: choose the file again.")


def discard(folder: Path) -> None:
    if timer := _timers.pop(folder, None):
        timer.cancel()
    # Freeing gigabytes takes a while.
    asyncio.get_running_loop().run_in_executor(None, shutil.rmtree, folder, True)


async def discard_all() -> None:
    for folder in list(_timers):
        _timers.pop(folder).cancel()
        await asyncio.to_thread(shutil.rmtree, folder, True)


async def sweep() -> None:
    """Removes what a killed server left. Younger uploads may be another worker's."""
    await asyncio.to_thread(_remove_older_than, time.time() - KEPT_SECONDS)


def _remove_older_than(limit: float) -> None:
    for folder in Path(gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if max(path.lstat().st_mtime for path in (folder, *folder.iterdir())) < limit:
                shutil.rmtree(folder)

"""Copying a SQLite database while it is in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkstemp

from corpus.errors import Refusal
from store.database import connect

_SIDE_FILES = ("-wal", "-shm", "-journal")


def back_up(database_url: str, path: Path) -> None:
    url = connect(database_url).url
    if url.get_backend_name() != "sqlite":
        raise Refusal('This copies SQLite only; for PostgreSQL run: pg_dump --format=custom -f FILE "$DATABASE_URL"')
    live, target = Path(url.database or "").resolve(), path.resolve()
    if not live.is_file():
        raise Refusal(f"There is no database at {live}: run this in the server's folder, or set DATABASE_URL.")
    if (target.exists() and target.samefile(live)) or str(target) in (f"{live}{end}" for end in _SIDE_FILES):
        raise Refusal(f"{path} is the live database, or a part of it: name another file.")
    if any(Path(f"{target}{end}").exists() for end in _SIDE_FILES):
        raise Refusal(f"{path} is a database that is in use, or was not closed: name another file.")
    if target.exists() and not target.is_file():
        raise Refusal(f"{path} is not an ordinary file: name another.")
    try:
        _copy(live, target)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise Refusal(f"{live} could not be copied to {path}: {error}.") from None


def _copy(live: Path, target: Path) -> None:
    # Only its owner can read it.
    handle, draft = mkstemp(prefix=f".{target.name}.", suffix=".part", dir=target.parent)
    os.close(handle)
    try:
        with closing(sqlite3.connect(live, timeout=30)) as db:
            # One snapshot, which holds up no writer and leaves out what was deleted.
            db.execute("VACUUM INTO ?", [draft])
        with Path(draft).open("r+b") as whole:
            os.fsync(whole.fileno())
        Path(draft).replace(target)
    finally:
        for end in ("", "-journal"):
            Path(draft + end).unlink(missing_ok=True)

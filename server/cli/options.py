"""Options and first steps that commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from corpus.errors import Refusal

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from store.projects import Project

DEMO_FILE = "byname-demo.db"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

project = click.option("--project", metavar="NAME", help="May be left out when there is at most one.")
output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."
)
encoding = click.option("--encoding", default="utf-8", show_default=True, help="A byte-order mark overrides it.")


def open_engine() -> "Engine":
    from server.settings import read_settings
    from store.database import open_database

    engine = open_database(read_settings().database_url)
    # Only a clean close folds SQLite's log into the file, which people then move or send by itself.
    click.get_current_context().call_on_close(engine.dispose)
    return engine


def open_project(name: str | None) -> tuple["Engine", "Project"]:
    """Makes no database, since a command run in the wrong folder should leave nothing there."""
    from store.projects import require_project

    if missing := missing_database():
        cure = "go to the folder that has yours, or start one with `byname import FILE`"
        if Path(DEMO_FILE).exists():
            cure = f"for the demo's data, set DATABASE_URL=sqlite:///{DEMO_FILE}"
        raise Refusal(f"There is no database at {missing.absolute()}: {cure}.")
    engine = open_engine()
    return engine, require_project(engine, name)


def missing_database() -> Path | None:
    from server.settings import read_settings
    from store.database import connect

    url = connect(read_settings().database_url).url
    path = Path(url.database or "")
    return path if url.get_backend_name() == "sqlite" and not path.exists() else None


def link(engine: "Engine", path: str) -> str:
    """At BYNAME_URL, or where the server is running, or else where it would run."""
    from server.runtime.addresses import running_at
    from server.settings import read_settings

    settings = read_settings()
    with engine.connect() as db:
        return (settings.url.rstrip("/") or running_at(db) or f"http://127.0.0.1:{settings.port}") + path

"""Options and first steps that commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from store.projects import Project

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

project = click.option("--project", metavar="NAME", help="May be left out when there is at most one.")
output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."
)
encoding = click.option("--encoding", default="utf-8", show_default=True, help="A byte-order mark overrides it.")


def open_engine() -> "Engine":
    from server.settings import read_settings
    from store.database import open_database

    return open_database(read_settings().database_url)


def open_project(name: str | None) -> tuple["Engine", "Project"]:
    from store.projects import require_project

    engine = open_engine()
    return engine, require_project(engine, name)


def link(engine: "Engine", path: str) -> str:
    """At BYNAME_URL, or where the server is running, or else where it would run."""
    from server.runtime.addresses import running_at
    from server.settings import read_settings

    settings = read_settings()
    with engine.connect() as db:
        return (settings.url.rstrip("/") or running_at(db) or f"http://127.0.0.1:{settings.port}") + path

"""`byname move`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import plural, say


@click.command("move")
@click.argument("file", type=options.FILE)
def command(file: Path) -> None:
    """Copy a SQLite database into the empty PostgreSQL one at DATABASE_URL."""
    from server.operation.moving import move
    from server.settings import read_settings

    counts = move(file, read_settings().database_url)
    among = f"{plural(counts['texts'], 'text')} and {plural(counts['moves'], 'move')}"
    say(f"Copied {plural(sum(counts.values()), 'row')}, with {among}. Start the server with this DATABASE_URL.")

"""`byname backup`."""

import signal
import sys
from pathlib import Path

import click

from server.cli.output import say


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Copy the SQLite database, even while the game runs."""
    from server.operation.backup import back_up
    from server.settings import read_settings

    # So that the draft is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    back_up(read_settings().database_url, file)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")

"""`byname rebuild`."""

import click

from server.cli import options
from server.cli.output import say


@click.command("rebuild")
@options.project
def command(project: str | None) -> None:
    """Work out labels, promotions and pending points again from the answers."""
    from server.labelling.refit import rebuild
    from store.counts import count_project

    engine, target = options.open_project(project)
    rebuild(engine, target.id)
    counts = count_project(engine, target.id)
    say(f"Rebuilt from {counts.answers:,} answers.")
    say(f"{counts.finished:,} texts are finished, and {counts.aliases_promoted:,} aliases promoted.")

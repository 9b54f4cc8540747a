"""`byname rebuild`."""

import click

from server.cli import options
from server.cli.output import say


@click.command("rebuild")
@options.project
@click.option(
    "--preview-without",
    type=click.IntRange(1, 2**62),
    metavar="MEMBER",
    help="Only print what excluding this member would change.",
)
def command(project: str | None, preview_without: int | None) -> None:
    """Work out labels, promotions and pending points again from the answers."""
    import msgspec

    from server.exclusion import require_member
    from server.exclusion.previewing import work_out_effect
    from server.labelling.refit import rebuild
    from store.counts import count_project

    engine, target = options.open_project(project)
    if preview_without:
        with engine.connect() as db:
            require_member(db, target.id, preview_without)
            click.echo(msgspec.json.encode(work_out_effect(db, target, preview_without)))
        return
    rebuild(engine, target.id)
    counts = count_project(engine, target.id)
    say(f"Rebuilt. {counts.finished:,} texts are finished, and {counts.aliases_promoted:,} aliases promoted.")

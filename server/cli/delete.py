"""`byname delete`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import plural, say


@click.command("delete")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--ids-from", type=options.FILE, help="A file with one id on each line.")
@click.option("--whole-project", is_flag=True, help="Delete the project named by --project, with all that it holds.")
@options.project
def command(ids: tuple[str, ...], ids_from: Path | None, whole_project: bool, project: str | None) -> None:
    """Delete texts by id, with their answers, quotations and notes."""
    from corpus.formats.lines import read_lines
    from server.dataset.deleting import delete_project, delete_texts

    wanted = {*ids, *(line.strip() for line in (read_lines(ids_from) if ids_from else ()))} - {""}
    if whole_project == bool(wanted) or (whole_project and not project):
        raise click.UsageError("Give either ids, or --whole-project with --project.")
    engine, target = options.open_project(project)
    if whole_project:
        delete_project(engine, target)
        say(f"Deleted the project {target.name}.")
    else:
        deleted = delete_texts(engine, target, wanted)
        say(f"Deleted {plural(deleted, 'text')}. {len(wanted) - deleted:,} of the ids were not in the project.")

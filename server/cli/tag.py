"""`byname tag`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from server.cli import options
from server.cli.output import open_output, plural, say

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from store.projects import Project


@click.command("tag")
@click.argument("file", type=options.FILE)
@options.project
@click.option(
    "--tagger",
    type=click.Choice(["builtin", "nltk", "transformer"], case_sensitive=False),
    help="Default: the project's.",
)
@options.encoding
@options.output
def command(
    file: Path,
    project: str | None,
    tagger: Literal["builtin", "nltk", "transformer"] | None,
    encoding: str,
    output: Path | None,
) -> None:
    """Write any texts with the machine's mentions and links, from all that the project has learned."""
    from corpus.formats import read_texts
    from corpus.formats.native import write_records
    from server.tagging.machine import prepare_machine

    with open_output(output) as out:
        machine = prepare_machine(_source(project), tagger)
        written = write_records(machine.tag(read_texts(file, encoding)), out)
    say(f"Tagged {plural(written, 'text')}. {machine.summary}".strip())


def _source(name: str | None) -> "tuple[Engine, Project] | None":
    """The project, if there is one. Makes no database."""
    from store.projects import find_project

    if name:
        return options.open_project(name)
    if options.missing_database():
        return None
    engine = options.open_engine()
    found = find_project(engine, None)
    return (engine, found) if found else None

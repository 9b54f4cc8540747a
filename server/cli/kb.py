"""`byname kb`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import open_output, say


@click.group("kb")
def command() -> None:
    """Import, export and search a project's knowledge base."""


@command.command("import")
@click.argument("file", type=options.FILE)
@options.project
@options.encoding
@click.option("--alias-separator", metavar="MARK", help="CSV: what stands between aliases. Default: |, a new line or ;")
@click.option("--language", default="en", show_default=True, help="Wikidata: of names, falling back to `mul`.")
@click.option("--class", "classes", multiple=True, metavar="Q5", help="Wikidata: only its instances. Repeatable.")
def import_command(
    file: Path, project: str | None, encoding: str, alias_separator: str | None, language: str, classes: tuple[str, ...]
) -> None:
    """Add entities from JSON Lines, CSV or a Wikidata dump, making the project if need be."""
    from corpus.errors import Refusal
    from corpus.formats.entities import read_entity_file
    from corpus.wikidata import wikidata_id
    from kb.importing import import_entities
    from store.projects import project_for_import

    wanted = {wikidata_id(each) or "" for given in classes for each in given.split(",")}
    if "" in wanted:
        raise Refusal("--class takes a Wikidata id, such as Q5 for humans.")
    given = read_entity_file(file, encoding, language=language, classes=wanted, alias_separator=alias_separator)
    engine = options.open_engine()
    with project_for_import(engine, project) as target:
        counts = import_entities(engine, target.id, given)
        if not (counts.entities or counts.known or counts.deleted):
            cure = ": if it is a Wikidata dump, try another --language or --class" if file.stat().st_size else ""
            raise Refusal(f"There are no entities to import in {file}{cure}.")
    say(
        f"Added {_entities(counts.entities)} and {counts.aliases:,} alias{'' if counts.aliases == 1 else 'es'} "
        f"to {target.name}. {_entities(counts.known)} matched what was there."
    )
    if counts.deleted:
        say(f"Left out {_entities(counts.deleted)} that staff had deleted.")
    if counts.types:
        say(f"New types: {', '.join(counts.types)}.")


@command.command("export")
@options.project
@click.option("--format", "format_name", type=click.Choice(["native", "csv"], case_sensitive=False))
@options.output
def export_command(project: str | None, format_name: str | None, output: Path | None) -> None:
    """Write the entities, and their aliases with the posts and notes behind each."""
    from corpus.formats.entity_table import write_entity_table
    from corpus.formats.native import write_records
    from kb.exporting import export_entities

    as_csv = format_name == "csv" if format_name else bool(output and output.suffix.lower() == ".csv")
    engine, source = options.open_project(project)
    with open_output(output) as out:
        found = export_entities(engine, source.id)
        count = write_entity_table(found, out) if as_csv else write_records(found, out)
    say(f"Wrote {_entities(count)}.")


@command.command("search")
@click.argument("query", nargs=-1, required=True)
@options.project
@click.option("--json", "as_json", is_flag=True, help="Print a list of entities, as `kb export` writes them.")
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1, 1000))
def search_command(query: tuple[str, ...], project: str | None, as_json: bool, limit: int) -> None:
    """Find entities by name, alias or id, best first."""
    import msgspec

    from kb.exporting import read_entities
    from kb.lookup import catalog_for
    from kb.search import search

    words = " ".join(query)
    engine, source = options.open_project(project)
    with engine.connect() as db:
        ids = [entry.id for entry in search(catalog_for(db, source.id, words), words, limit)]
        found = read_entities(db, source.id, ids)
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    for entity in found:
        click.echo("\t".join([entity.name, entity.type, entity.wikidata or entity.entity_id or "", entity.description]))
    if not found:
        say(f"Nothing in the KB of {source.name} is like {words!r}.")


def _entities(count: int) -> str:
    return f"{count:,} {'entity' if count == 1 else 'entities'}"

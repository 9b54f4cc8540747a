"""`byname import`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import options
from server.cli.output import plural, say

if TYPE_CHECKING:
    from corpus.formats.readers.source import Source
    from corpus.records import Text
    from server.dataset.importing import Imported

# Five answers a text at 20 seconds each, reveals included.
_PLAYER_SECONDS_PER_TEXT = 100
_PREVIEWED = 8


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@options.project
@click.option("--reference", is_flag=True, help="The file's mentions are reference labels, not hints.")
@click.option("--format", "format_name", metavar="NAME", help="Such as csv, lines or conll. Default: recognised.")
@click.option("--text-column", metavar="NAME", help="The column or JSON key that holds the texts.")
@click.option("--id-column", metavar="NAME", help="The column or JSON key that holds their ids.")
@options.encoding
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Add only N texts, drawn at random.")
@click.option("--seed", default=0, show_default=True, help="For --sample.")
@click.option("--preview", is_flag=True, help="Store nothing; print how the first file would be read, as JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print progress and counts as JSON Lines.")
def command(
    files: tuple[Path, ...],
    project: str | None,
    reference: bool,
    format_name: str | None,
    text_column: str | None,
    id_column: str | None,
    encoding: str,
    sample: int | None,
    seed: int,
    preview: bool,
    as_json: bool,
) -> None:
    """Add texts to a project, making it if need be."""
    from corpus.errors import Refusal
    from corpus.formats import open_texts

    opened = (
        open_texts(path, encoding, format=format_name, text_column=text_column, id_column=id_column) for path in files
    )
    if preview:
        _print(_preview(*next(opened)))
        return

    from server.dataset.importing import import_texts
    from store.projects import find_project, project_for_import

    skipped = 0

    def read() -> Iterator["Text"]:
        nonlocal skipped
        for source, texts in opened:
            yield from texts
            skipped += source.skipped.total()
            remarks.extend(source.remarks())

    def progress(stage: str, count: int) -> None:
        if as_json:
            _print({"stage": stage, "texts": count})

    remarks: list[str] = []
    engine = options.open_engine()
    is_new = find_project(engine, project) is None
    texts = _sample(read(), sample, seed) if sample else read()
    with project_for_import(engine, project) as target:
        counts = import_texts(engine, target, texts, reference, progress)
        if not counts.total:
            raise Refusal(" ".join([f"There are no texts in {', '.join(map(str, files))}.", *remarks]))
    if reference:
        remarks.extend(_on_reference(counts))
    hours = max(round(counts.to_play * _PLAYER_SECONDS_PER_TEXT / 3600, 1), 0.1) if counts.to_play else 0
    if as_json:
        added = {"to_play": counts.to_play, "reference": counts.reference, "known": counts.known}
        _print(added | {"skipped": skipped, "player_hours": hours, "remarks": remarks})
    for remark in remarks:
        say(remark)
    # So that a mistyped name shows.
    place = f"{'the new project ' if is_new else ''}{target.name}"
    say(
        f"Added {plural(counts.to_play + counts.reference, 'text')} to {place}: "
        f"{counts.to_play:,} to play, {counts.reference:,} as reference. {counts.known:,} were there already."
    )
    if hours:
        say(f"They will need about {hours:,.1f} player-hours.")
    say(f"Play, while `byname serve` runs: {options.link(engine, f'/p/{target.key}')}")


def _on_reference(counts: "Imported") -> Iterator[str]:
    if counts.to_play:
        yield f"Added {plural(counts.to_play, 'text')} to play, not as reference, for lack of a list of mentions."
    if counts.replaced:
        yield f"Replaced the earlier reference labels of {plural(counts.replaced, 'text')}."
    if counts.kept:
        yield (
            f"Kept the labels of {plural(counts.kept, 'text')} adjudicated at the desk. "
            "To take the file's instead, withdraw them there and import it again."
        )


def _print(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(value))


def _preview(source: "Source", texts: Iterator["Text"]) -> dict[str, object]:
    from corpus.formats.readers.source import UnclearColumn

    found: dict[str, object]
    try:
        found = {"texts": list(islice(texts, _PREVIEWED))}
    except UnclearColumn as error:
        found = {"texts": [], "problem": str(error)}
    return {name: getattr(source, name) for name in ("format", "columns", "text_column", "id_column")} | found


def _sample(texts: Iterable["Text"], count: int, seed: int) -> list["Text"]:
    from heapq import nsmallest
    from random import Random

    random = Random(seed)
    return [text for _, text in sorted(nsmallest(count, enumerate(texts), key=lambda _: random.random()))]

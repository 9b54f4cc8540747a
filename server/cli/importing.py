"""`byname import`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import options
from server.cli.output import plural, say

if TYPE_CHECKING:
    from corpus.records import Text

# Five answers a text at 20 seconds each, reveals included.
_PLAYER_SECONDS_PER_TEXT = 100


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=options.FILE)
@options.project
@click.option("--reference", is_flag=True, help="The file's mentions are reference labels, not hints.")
@click.option("--format", "format_name", type=click.Choice(["native"], case_sensitive=False), default="native")
@options.encoding
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Add only N texts, drawn at random.")
@click.option("--seed", default=0, show_default=True, help="For --sample.")
def command(
    files: tuple[Path, ...],
    project: str | None,
    reference: bool,
    format_name: str,
    encoding: str,
    sample: int | None,
    seed: int,
) -> None:
    """Add texts to a project, making it if need be."""
    from corpus.errors import Refusal
    from corpus.formats import read_texts
    from server.importing import import_texts
    from server.settings import read_settings
    from store.projects import project_for_import

    engine = options.open_engine()
    texts: Iterable[Text] = (text for path in files for text in read_texts(path, encoding))
    if sample:
        texts = _sample(texts, sample, seed)
    with project_for_import(engine, project) as target:
        counts = import_texts(engine, target, texts, reference)
        if not (counts.to_play or counts.reference or counts.known):
            raise Refusal(f"There are no texts in {', '.join(map(str, files))}.")
    say(
        f"Added {plural(counts.to_play + counts.reference, 'text')} to {target.name}: "
        f"{counts.to_play:,} to play, {counts.reference:,} as reference. {counts.known:,} were there already."
    )
    if reference and counts.to_play:
        say('Texts with no "mentions" key are unlabelled, so they were added to play.')
    if counts.to_play:
        say(f"They will need about {max(counts.to_play * _PLAYER_SECONDS_PER_TEXT / 3600, 0.1):,.1f} player-hours.")
    say(f"Play: {read_settings().link(f'/p/{target.key}')}")


def _sample(texts: Iterable["Text"], count: int, seed: int) -> list["Text"]:
    from heapq import nsmallest
    from random import Random

    random = Random(seed)
    return [text for _, text in sorted(nsmallest(count, enumerate(texts), key=lambda _: random.random()))]

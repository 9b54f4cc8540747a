"""`byname aggregate`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import open_output, plural, say


@click.command("aggregate")
@click.argument("texts", type=options.FILE)
@click.argument("answers", type=options.FILE)
@click.option("--reference", type=options.FILE, help="Texts with trusted labels.")
@options.encoding
@options.output
def command(texts: Path, answers: Path, reference: Path | None, encoding: str, output: Path | None) -> None:
    """Work out the consensus of answers from any tool."""
    import gc

    from corpus.formats import write_texts
    from server.dataset.aggregating import aggregate

    # Millions of small records and no cycles: collecting would only cost time.
    gc.disable()
    with open_output(output) as out:
        written = write_texts(aggregate(texts, answers, reference, encoding), out)
    say(f"Wrote {plural(written, 'text')}.")

"""`byname export`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import open_output, plural, say

# Named here so that --help need not load the writers.
FORMATS = ("native", "csv", "conll", "doccano", "label-studio", "prodigy", "huggingface", "spacy")


@click.command("export")
@options.project
@click.option("--format", "format_name", type=click.Choice(FORMATS, case_sensitive=False), default="native")
@click.option("--finished", is_flag=True, help="Only finished and reference texts, which lean toward the easy ones.")
@click.option("--all", "everything", is_flag=True, help="Every text, answered or not.")
@click.option("--answers", is_flag=True, help="Players' answers, under pseudonyms, instead of labels.")
@click.option("--no-text", is_flag=True, help="Ids and offsets, without texts, meta, notes or private people's names.")
@options.output
def command(
    project: str | None,
    format_name: str,
    finished: bool,
    everything: bool,
    answers: bool,
    no_text: bool,
    output: Path | None,
) -> None:
    """Write reference texts and those that two voices have answered, with their labels."""
    from corpus.formats.native import write_records
    from server.exporting import Scope, choose_writer, export_answers, export_texts
    from store.counts import count_texts

    if finished and (everything or answers):
        raise click.UsageError("--finished goes with neither --all nor --answers.")
    writer = choose_writer(format_name, answers=answers, words=not no_text)
    engine, source = options.open_project(project)
    with open_output(output) as out:
        if answers:
            say(f"Wrote {plural(write_records(export_answers(engine, source, words=not no_text), out), 'answer')}.")
            return
        scope: Scope = "finished" if finished else "all" if everything else "answered"
        written = writer.write(export_texts(engine, source, scope, words=not no_text), out)
    left_out = count_texts(engine, source.id) - written
    why = "are not finished" if finished else "fewer than two voices have answered"
    say(
        f"Wrote {plural(written, 'text')}."
        + (f" Left out {left_out:,} that {why}; --all has them." if left_out else "")
    )

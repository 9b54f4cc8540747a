"""`byname export`."""

from pathlib import Path

import click

from server.cli import options
from server.cli.output import open_output, plural, say

# Named here so that --help need not load the writers.
FORMATS = ("native", "csv", "conll", "doccano", "label-studio", "prodigy", "huggingface", "spacy")
# JSON Lines under such a name would not open.
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv", ".parquet", ".spacy", ".zip", ".gz")


@click.command("export")
@options.project
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Default: native, unless the output's name ends in .csv or .conll.",
)
@click.option("--finished", is_flag=True, help="Only finished and reference texts, which lean toward the easy ones.")
@click.option("--all", "everything", is_flag=True, help="Every text, answered or not.")
@click.option("--answers", is_flag=True, help="Players' answers, under pseudonyms, instead of labels.")
@click.option("--no-text", is_flag=True, help="Ids and offsets, without texts, meta, notes or private people's names.")
@click.option("--card", is_flag=True, help="The export's data card, in Markdown, instead of the data.")
@options.output
def command(
    project: str | None,
    format_name: str | None,
    finished: bool,
    everything: bool,
    answers: bool,
    no_text: bool,
    card: bool,
    output: Path | None,
) -> None:
    """Write reference texts and those that two voices have answered, with their labels.

    With -o FILE, a data card is written beside it, as FILE.card.md.
    """
    from corpus.formats.native import write_records
    from server.dataset.contents import Contents
    from server.dataset.data_card import data_card
    from server.dataset.exporting import Scope, choose_writer, export_answers, export_texts
    from store.counts import count_texts

    if finished and (everything or answers):
        raise click.UsageError("--finished goes with neither --all nor --answers.")
    suffix = output.suffix.lower() if output else ""
    if suffix in _NOT_WRITTEN and not format_name:
        raise click.UsageError(f"No format is written as {suffix}: end the name in .jsonl or .csv, or give --format.")
    format_name = format_name or (suffix[1:] if suffix in (".csv", ".conll") else "native")
    writer = choose_writer(format_name, answers=answers, words=not no_text)
    scope: Scope = "finished" if finished else "all" if everything else "answered"
    contents = Contents(format_name, scope, words=not no_text)
    engine, source = options.open_project(project)

    with open_output(output) as out:
        if answers:
            records = export_answers(engine, source, words=not no_text)
            contents.answers = written = sum(1 for _ in records) if card else write_records(records, out)
        else:
            texts = contents.counting(export_texts(engine, source, scope, words=not no_text))
            written = sum(1 for _ in texts) if card else writer.write(texts, out)
        if card:
            out.write(data_card(engine, source, contents).encode())
            return

    remarks = [f"Wrote {plural(written, 'answer' if answers else 'text')}."]
    if not answers and (left_out := count_texts(engine, source.id) - written) > 0:
        why = "are not finished" if finished else "fewer than two voices have answered"
        remarks.append(f"Left out {left_out:,} that {why}; --all has them.")
    if writer.flat and contents.overlapped:
        remarks.append(f"Left out {plural(contents.overlapped, 'overlapping mention')}; --format native has them.")
    say(" ".join(remarks))
    if output and _is_plain_file(output):
        with open_output(beside := output.with_name(f"{output.name}.card.md")) as out:
            out.write(data_card(engine, source, contents).encode())
        say(f"The data card is {beside}.")


def _is_plain_file(path: Path) -> bool:
    # /dev/stdout is a link, and may lead to a file.
    return str(path) != "-" and path.is_file() and not path.absolute().is_relative_to("/dev")

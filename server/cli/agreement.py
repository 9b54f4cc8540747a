"""`byname agreement`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli import options
from server.cli.output import open_output, plural

if TYPE_CHECKING:
    from scoring.agreement import Agreement, Sample
    from scoring.verdicts import Case

_UNDEFINED = "undefined"
_PLAYERS_SHOWN, _TEXTS_SHOWN = 50, 10


@click.command("agreement")
@click.argument("texts", type=options.FILE)
@click.argument("answers", type=options.FILE)
@click.option("--json", "as_json", is_flag=True, help="Every figure, for every text and player.")
@options.encoding
@options.output
def command(texts: Path, answers: Path, as_json: bool, encoding: str, output: Path | None) -> None:
    """Measure how far the players agree, in answers from any tool."""
    import gc
    import json

    import msgspec

    from scoring.agreement import measure
    from server.dataset.aggregating import read_cases

    # Millions of small records and no cycles: collecting would only cost time.
    gc.disable()
    cases = read_cases(texts, answers, encoding)
    agreement = measure(cases)
    # JSON is escaped to ASCII, so that it cannot put control characters on a terminal either.
    lines = [json.dumps(_spelled(msgspec.to_builtins(agreement)))] if as_json else _report(agreement, cases)
    with open_output(output) as out:
        out.writelines(f"{line}\n".encode() for line in lines)


def _spelled(value: object) -> object:
    if isinstance(value, dict):
        return {key: _spelled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_spelled(item) for item in value]
    return _UNDEFINED if value is None else value


def _report(agreement: "Agreement", cases: "list[Case]") -> Iterator[str]:
    blind, everything, left_out = agreement.blind, agreement.all, agreement.left_out
    if blind:
        yield from _overall("Blind sample", blind)
    if not blind or everything.assisted:
        yield from _overall("All answers", everything)
    alone = sum(text.judges < 2 for text in everything.texts)
    yield (
        f"Left out: {plural(left_out.votes, 'Choose vote')}, {plural(left_out.partial, 'partial answer')}, "
        f"{plural(left_out.same_voice, 'further answer')} of one voice, "
        f"{plural(alone, 'text')} with fewer than two judges."
    )
    yield from _players(everything)
    yield from _least_agreed(everything, cases)


def _overall(title: str, sample: "Sample") -> Iterator[str]:
    size = f"{plural(sample.compared_texts, 'text')}, {plural(sample.compared_answers, 'answer')}"
    yield f"{title}{_label(sample)}: {size}"
    yield f"  {'':<28}{'value':>9}  95% interval"
    for name, estimate in (
        ("Kappa (Davies and Fleiss)", sample.kappa),
        ("Krippendorff's alpha", sample.alpha),
        ("Span F1, with type", sample.span_f1),
        ("Span F1, span alone", sample.untyped_span_f1),
        (f"Links ({plural(sample.link_pairs, 'pair')})", sample.links),
    ):
        interval = " to ".join(map(_number, estimate.interval)) if estimate.interval else _UNDEFINED
        yield f"  {name:<28}{_number(estimate.value):>9}  {interval}"
    yield ""


def _players(sample: "Sample") -> Iterator[str]:
    if not sample.players:
        return
    yield f"\nPlayers by mean pairwise Cohen's kappa{_label(sample)}"
    yield f"  {'kappa':>9}  {'texts':>7}  partners  player"
    for player in sample.players[:_PLAYERS_SHOWN]:
        yield f"  {_number(player.kappa):>9}  {player.texts:>7,}  {player.partners:>8,}  {_safe(player.player, 40)}"
    if (more := len(sample.players) - _PLAYERS_SHOWN) > 0:
        yield f"  and {more:,} more; --json has them all."


def _least_agreed(sample: "Sample", cases: "list[Case]") -> Iterator[str]:
    rows = [(text, case) for text, case in zip(sample.texts, cases, strict=True) if text.kappa is not None]
    if not rows:
        return
    rows.sort(key=lambda row: (row[0].kappa, -row[0].judges))
    yield f"\nTexts with least agreement{_label(sample)}"
    yield f"  {'kappa':>9}  {'span F1':>9}  judges  text"
    for text, case in rows[:_TEXTS_SHOWN]:
        figures = f"{_number(text.kappa):>9}  {_number(text.span_f1):>9}  {text.judges:>6,}"
        yield f"  {figures}  {_safe(text.id, 40)}: {_safe(case.text, 50)}"


def _label(sample: "Sample") -> str:
    return " (assisted)" if sample.assisted else ""


def _number(value: float | None) -> str:
    return _UNDEFINED if value is None else f"{value:z.3f}"


def _safe(words: str, width: int) -> str:
    """One short line, with no character that a terminal would obey."""
    shown = "".join(letter if letter.isprintable() else " " if letter.isspace() else "�" for letter in words[:width])
    return shown + ("…" if len(words) > width else "")

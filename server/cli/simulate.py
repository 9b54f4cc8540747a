"""`byname simulate`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from math import isfinite
from pathlib import Path

import click


def _finite(_context: click.Context, _parameter: click.Parameter, value: float) -> float:
    if not isfinite(value):
        raise click.BadParameter(f"{value} is not a finite number.")
    return value


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    """asyncio unwinds cleanly only on SIGINT, and unwinding is what stops the server and removes its database."""
    on_interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    on_terminate = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, on_terminate)


@click.command("simulate", context_settings={"show_default": True})
@click.argument("truth", type=click.Path(path_type=Path))
@click.option("--players", type=click.IntRange(1, 100_000), default=20, metavar="N", help="How many play at once.")
@click.option("--mix", default="honest=1", metavar="NAME=SHARE,...", help="The players' strategies.")
@click.option(
    "--reference-share",
    type=click.FloatRange(0, 1),
    default=0.0,
    callback=_finite,
    metavar="SHARE",
    help="The share of texts that keep their labels, as reference.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    default=60.0,
    callback=_finite,
    metavar="S",
    help="Stop play after this long.",
)
@click.option(
    "--speed",
    type=click.FloatRange(0, min_open=True),
    default=200.0,
    callback=_finite,
    metavar="X",
    help="How much faster than life the game's clock and the players run.",
)
@click.option("--seed", type=int, default=0, metavar="N", help="Fixes players, hard mentions and the reference share.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, and write the labels only with -o.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the labels here.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep the database and the server's log in this folder.",
)
def command(
    truth: Path,
    players: int,
    mix: str,
    reference_share: float,
    seconds: float,
    speed: float,
    seed: int,
    as_json: bool,
    output: Path | None,
    keep: Path | None,
) -> None:
    """Have simulated players label TRUTH's texts.

    They play on the real server, with a throw-away database. The labels that result are written as `export` would.
    """
    import msgspec

    from server.cli.output import open_output
    from server.simulation.mix import parse_mix
    from server.simulation.report import describe
    from server.simulation.run import Plan, simulate

    plan = Plan(players, parse_mix(mix), reference_share, seconds, seed, speed)
    with _terminate_as_interrupt(), nullcontext() if as_json and output is None else open_output(output) as harvest:
        report = simulate(truth, plan, harvest, keep)
    if as_json:
        click.echo(msgspec.json.encode(report))
    else:
        click.echo(describe(report), err=True)

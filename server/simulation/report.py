"""The figures of a simulation. Field names are the keys of `simulate --json`."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from server.simulation.crowd import Ending, Outcome
from server.simulation.teams import Finisher, StrategyReport, report_teams
from store.counts import Counts

_ENDINGS: dict[Ending, str] = {
    "done": "until every text was finished or disputed",
    "exhausted": "until nobody could get another text",
    "time": "until time was up",
}


class Report(Struct):
    players: int
    seconds: float
    ending: Ending
    answers_acked: int
    answers_stored: int
    answers_per_second: float
    server_cpu_ms_per_answer: float
    fitting_cpu_seconds: float
    ack_ms_p50: float
    ack_ms_p99: float
    server_rss_mb: float
    texts: int
    texts_finished: int
    texts_disputed: int
    answers_per_finished_text: float
    aliases_promoted: int
    strategies: dict[str, StrategyReport]
    board: list[Finisher]
    # How often the server turned a message down, by event and reason.
    refusals: dict[str, int]
    server_tracebacks: int


def build_report(outcome: Outcome, counts: Counts, board: list[Finisher], tracebacks: int) -> Report:
    tally = outcome.tally
    acks = sorted(tally.ack_seconds)
    play_cpu = max(outcome.cpu_seconds - outcome.fitting_seconds, 0)
    return Report(
        players=len(board),
        seconds=round(outcome.seconds, 2),
        ending=outcome.ending,
        answers_acked=tally.answers_acked,
        answers_stored=counts.answers,
        answers_per_second=_ratio(counts.answers, outcome.seconds),
        server_cpu_ms_per_answer=_ratio(1000 * play_cpu, counts.answers),
        fitting_cpu_seconds=round(outcome.fitting_seconds, 3),
        ack_ms_p50=_percentile_ms(acks, 0.5),
        ack_ms_p99=_percentile_ms(acks, 0.99),
        server_rss_mb=round(outcome.peak_rss_bytes / 2**20, 1),
        texts=counts.texts,
        texts_finished=counts.finished,
        texts_disputed=counts.disputed,
        answers_per_finished_text=_ratio(counts.answers_on_finished, counts.finished),
        aliases_promoted=counts.aliases_promoted,
        strategies=report_teams(board),
        board=board,
        refusals=dict(tally.refusals),
        server_tracebacks=tracebacks,
    )


def describe(report: Report) -> str:
    rows = {
        "Players": f"{report.players:,}, for {report.seconds:.1f} s, {_ENDINGS[report.ending]}",
        "Texts": f"{report.texts_finished:,} of {report.texts:,} finished, at {report.answers_per_finished_text:.1f} "
        f"answers each; {report.texts_disputed:,} disputed",
        "Aliases": f"{report.aliases_promoted:,} promoted",
        "Answers": f"{report.answers_acked:,} acknowledged, {report.answers_stored:,} stored, "
        f"{report.answers_per_second:,.0f} a second",
        "Latency": f"{report.ack_ms_p50:.1f} ms median, {report.ack_ms_p99:.1f} ms at the 99th percentile",
        "Server": f"{report.server_cpu_ms_per_answer:.2f} ms of CPU an answer, {report.fitting_cpu_seconds:.1f} s "
        f"fitting models, {report.server_rss_mb:.0f} MB at most",
    }
    for name, team in report.strategies.items():
        rows[name] = (
            f"{team.players:,} playing, {team.ranked_points_per_round:.1f} ranked points a round, "
            f"{team.in_top_ten} in the top ten, {team.flagged:,} flagged "
            f"({team.flagged_in_three_matches:,} within three matches)"
        )
    width = max(map(len, rows))
    lines = [f"{label:<{width}}  {value}" for label, value in rows.items()]
    lines += [f"Refused ({times:,}) {reason}" for reason, times in report.refusals.items()]
    if report.server_tracebacks:
        lines.append(f"Errors in the server's log: {report.server_tracebacks:,}. --keep DIR saves it as server.log.")
    return "\n".join(lines)


def _ratio(amount: float, per: float) -> float:
    return round(amount / per, 3) if per else 0.0


def _percentile_ms(ordered: Sequence[float], share: float) -> float:
    return round(1000 * ordered[ceil(share * len(ordered)) - 1], 2) if ordered else 0.0

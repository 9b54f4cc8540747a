"""How each strategy fared on the board."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import StatisticsError, correlation, fmean

from msgspec import Struct
from sqlalchemy import Connection

from server.profiles.standings import read_standings
from server.simulation.cast import Actor
from store.accounts import memberships, signed_in
from store.counts import matches_until_flagged

_TOP = 10


class Finisher(Struct):
    member_id: int
    strategy: str
    # Against the truth. None for a player who never had a name to find.
    accuracy: float | None
    ranked_points: int
    rounds: int
    # How many ranked matches they had finished when their case opened. None without a case.
    flagged_after: int | None = None


class StrategyReport(Struct):
    players: int
    ranked_points_per_round: float
    flagged: int
    # Before their third ranked match was over.
    flagged_in_three_matches: int
    rounds: int
    in_top_ten: int
    accuracy: float | None
    # Spearman's, between the players' accuracy and their ranked points. None where either does not vary.
    rank_correlation: float | None


def read_board(db: Connection, project_id: int, actors: Sequence[Actor]) -> list[Finisher]:
    """Most ranked points first. Players are known by their sign-ins, since guests' names can be alike."""
    standings = {standing.member_id: standing for standing in read_standings(db, project_id)}
    flagged = matches_until_flagged(db, project_id)
    board = []
    for actor in actors:
        player = signed_in(db, actor.cookie)
        assert player is not None
        member_id, _ = memberships(db, player)[project_id]
        ranked, rounds = (each.ranked, each.rounds) if (each := standings.get(member_id)) else (0, 0)
        accuracy = None if actor.accuracy is None else round(actor.accuracy, 3)
        board.append(Finisher(member_id, actor.team, accuracy, ranked, rounds, flagged.get(member_id)))
    return sorted(board, key=lambda each: (-each.ranked_points, each.member_id))


def report_teams(board: Sequence[Finisher]) -> dict[str, StrategyReport]:
    # Nobody is on a board with no points.
    top = [each.strategy for each in board[:_TOP] if each.ranked_points > 0]
    reports = {}
    for strategy in dict.fromkeys(each.strategy for each in board):
        team = [each for each in board if each.strategy == strategy]
        rounds = sum(each.rounds for each in team)
        accuracies = [each.accuracy for each in team if each.accuracy is not None]
        flagged = [each.flagged_after for each in team if each.flagged_after is not None]
        reports[strategy] = StrategyReport(
            players=len(team),
            ranked_points_per_round=round(sum(each.ranked_points for each in team) / rounds, 3) if rounds else 0.0,
            flagged=len(flagged),
            flagged_in_three_matches=sum(finished < 3 for finished in flagged),
            rounds=rounds,
            in_top_ten=top.count(strategy),
            accuracy=round(fmean(accuracies), 3) if accuracies else None,
            rank_correlation=_spearman(accuracies, [each.ranked_points for each in team if each.accuracy is not None]),
        )
    return reports


def _spearman(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    try:
        return round(correlation(_ranks(xs), _ranks(ys)), 3)
    except StatisticsError:
        return None


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the middle of their places."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]

"""Deadlines, which derive from the stored times of the deal and the moves."""

from game.match import Match

INTRO_SECONDS = 2
REVEAL_SECONDS = 12
# For a draft sent at the last moment to arrive.
GRACE_SECONDS = 3


def opens_at(match: Match) -> float:
    return match.since + (REVEAL_SECONDS if match.round else INTRO_SECONDS) / match.deal.speed


def closes_at(match: Match) -> float | None:
    """None in solo play, which is untimed, and once the match is over."""
    if not match.live or match.round == len(match.deal.rounds):
        return None
    return opens_at(match) + match.deal.rounds[match.round].seconds() / match.deal.speed


def overdue_at(match: Match) -> float | None:
    closes = closes_at(match)
    return None if closes is None else closes + GRACE_SECONDS

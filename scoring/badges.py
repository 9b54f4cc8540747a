"""Badges. Each is for being right, first or faithful: none can be had by sheer volume or speed."""

from collections.abc import Callable
from typing import NamedTuple

from scoring.grades import Grade


class Deeds(NamedTuple):
    # The sum of the player's grades.
    grade: Grade = Grade()
    found_first: int = 0
    # Answers given as a pioneer that later players agreed with.
    borne_out: int = 0
    longest_streak: int = 0


class Badge(NamedTuple):
    id: str
    name: str
    why: str
    emoji: str
    is_earned: Callable[[Deeds], bool]


def _mostly(right: int, tries: int, *, percent: int, least: int) -> bool:
    return tries >= least and 100 * right >= percent * tries


def _sharp_eye(deeds: Deeds) -> bool:
    return deeds.grade.wanted >= 25 and (deeds.grade.accuracy or 0) >= 0.9


def _knows_who(deeds: Deeds) -> bool:
    return _mostly(deeds.grade.links_right, deeds.grade.links_wanted, percent=80, least=15)


def _fair_judge(deeds: Deeds) -> bool:
    return _mostly(deeds.grade.votes_right, deeds.grade.votes, percent=90, least=10)


def _spots_decoys(deeds: Deeds) -> bool:
    # Whoever marks nothing takes no decoy either.
    grade = deeds.grade
    spotted = _mostly(grade.decoys - grade.decoys_taken, grade.decoys, percent=90, least=5)
    return spotted and (grade.accuracy or 0) >= 0.7


BADGES = (
    Badge("finder", "Name Giver", "Be the first to find an alias.", "✨", lambda deeds: deeds.found_first >= 1),
    Badge("pioneer", "Trailblazer", "Answer a post first, and be borne out.", "🧭", lambda deeds: deeds.borne_out >= 1),
    Badge("sharp-eye", "Sharp Eye", "Hold 90% accuracy over 25 known names or more.", "🎯", _sharp_eye),
    Badge("decoys", "Nobody’s Fool", "See through 9 in 10 wrong hints, and still find the names.", "🦊", _spots_decoys),
    Badge("links", "Who’s Who", "Say who is meant 8 times in 10, over 15 names or more.", "🔗", _knows_who),
    Badge("judge", "Fair Judge", "Choose right 9 times in 10, over 10 choices or more.", "⚖️", _fair_judge),
    Badge("regular", "Familiar Face", "Play seven days in a row.", "🔥", lambda deeds: deeds.longest_streak >= 7),
    Badge("lexicon", "Lexicographer", "Be the first to find ten aliases.", "📖", lambda deeds: deeds.found_first >= 10),
)


def earned_badges(deeds: Deeds) -> list[Badge]:
    return [badge for badge in BADGES if badge.is_earned(deeds)]

"""Levels, streaks and badges."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.badges import BADGES, Deeds, earned_badges
from scoring.grades import Grade
from scoring.levels import level_at
from scoring.streaks import streak_of, week_start


@given(st.integers(0, 300_000))
def test_each_level_starts_where_the_last_ends_and_is_no_shorter(points):
    level = level_at(points)
    following = level_at(level.end)
    assert level.start <= points < level.end
    assert (following.number, following.start) == (level.number + 1, level.end)
    assert following.end - following.start >= level.end - level.start


def test_a_player_in_debt_is_on_the_first_level():
    assert level_at(-40) == level_at(0) == (1, "Stranger", 0, 150)


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (set(), (0, False, 0)),
        ({10}, (1, True, 1)),
        ({8, 9}, (2, False, 2)),
        ({7, 8}, (0, False, 2)),
        ({1, 2, 3, 9, 10}, (2, True, 3)),
    ],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(played, expected):
    assert streak_of(played, today=10) == expected


@given(st.integers(7, 50_000))
def test_weeks_start_on_monday(day):
    assert (date(1970, 1, 1) + timedelta(week_start(day))).weekday() == 0
    assert 0 <= day - week_start(day) < 7


@pytest.mark.parametrize(
    ("deeds", "expected"),
    [
        (Deeds(), []),
        (Deeds(found_first=9), ["finder"]),
        (Deeds(found_first=10), ["finder", "lexicon"]),
        (Deeds(borne_out=1, longest_streak=6), ["pioneer"]),
        (Deeds(longest_streak=7), ["regular"]),
        (Deeds(Grade(hits=24, marked=24, wanted=24)), []),
        (Deeds(Grade(hits=27, marked=30, wanted=30)), ["sharp-eye"]),
        (Deeds(Grade(links_right=12, links_given=12, links_wanted=15)), ["links"]),
        (Deeds(Grade(votes_right=9, votes=10)), ["judge"]),
        (Deeds(Grade(hits=8, marked=10, wanted=10, decoys=5)), ["decoys"]),
        (Deeds(Grade(hits=8, marked=10, wanted=10, decoys=5, decoys_taken=1)), []),
    ],
)
def test_what_earns_each_badge(deeds, expected):
    assert [badge.id for badge in earned_badges(deeds)] == expected


def test_neither_volume_nor_marking_nothing_earns_a_badge():
    careless = Grade(hits=6000, marked=9000, wanted=9000, votes_right=500, votes=900, decoys_taken=300, decoys=900)
    assert earned_badges(Deeds(careless)) == earned_badges(Deeds(Grade(wanted=9000, decoys=900))) == []


def test_badges_can_be_told_apart():
    for field in ("id", "name", "emoji"):
        assert len({getattr(badge, field) for badge in BADGES}) == len(BADGES)

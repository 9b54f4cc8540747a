import pytest
from msgspec.structs import replace

from corpus.records import Answer, Mention
from scoring.grades import Grade, grade
from scoring.trust import ranked_points, trust

TEXT = "The Bard saw Oslo Today"
BARD, OSLO = Mention(4, 8, "PERSON", "William Shakespeare"), Mention(13, 17, "LOCATION", "Oslo")
SAW, TODAY = Mention(9, 12, "PERSON", decoy=True), Mention(18, 23, "OTHER")

CAREFUL = Grade(180, 200, 200, 70, 72, 90, 110, 130, 8, 60)


def test_trust_rises_with_accuracy_and_a_weak_player_keeps_some():
    trusts = [trust(CAREFUL._replace(hits=2 * f1)) for f1 in (35, 60, 70, 80, 95)]
    assert trusts == sorted(set(trusts))
    assert trusts[0] == 0
    assert trusts[1] > 0.1
    assert trusts[-1] > 0.9


@pytest.mark.parametrize(
    "fault",
    [
        {"hits": 0, "marked": 0},
        {"hits": 200, "marked": 2000},
        {"votes_right": 40},
        {"links_right": 25},
        {"decoys_taken": 55},
    ],
)
def test_one_way_of_not_trying_is_enough_to_earn_nothing_however_much_one_plays(fault):
    assert ranked_points(10**6, CAREFUL._replace(**fault)) == 0


def test_never_linking_pays_less_unless_there_is_nothing_to_link():
    unlinked = CAREFUL._replace(links_right=0, links_given=0)
    assert 0 < trust(unlinked) < 0.4 * trust(CAREFUL)
    assert trust(unlinked._replace(links_wanted=0)) == trust(CAREFUL)


def test_a_first_match_counts_even_if_it_went_badly():
    unlucky = Grade(hits=2, marked=8, wanted=9, votes_right=1, votes=4)
    assert 0 < ranked_points(60, unlucky) < ranked_points(60, Grade())
    assert ranked_points(-20, Grade()) == 0


def test_points_that_no_grades_back_stop_counting():
    assert ranked_points(5000, Grade()) == ranked_points(10**6, Grade())
    assert ranked_points(20_000, CAREFUL) == pytest.approx(2 * ranked_points(10_000, CAREFUL), abs=1)


def test_the_machines_own_mistakes_count_as_decoys():
    def decoys(*marks):
        graded = grade(Answer("t", "p", list(marks), hints=[BARD, SAW, TODAY]), TEXT, [BARD, OSLO])
        return graded.decoys_taken, graded.decoys

    assert decoys(BARD, OSLO) == (0, 2)
    assert decoys(BARD, TODAY) == (1, 2)
    assert decoys(BARD, replace(SAW, decoy=False), TODAY) == (2, 2)

from itertools import pairwise
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from corpus.records import Answer, Mention
from game.rounds import Passage, Recording
from kb.catalog import Catalog
from matchmaking.briefs import Brief, Question
from matchmaking.dealer import Dealer, Pick, Stock
from matchmaking.dealing import make_rounds
from matchmaking.lobby import Ticket, pair
from store.settings import ProjectSettings

NAME = Mention(5, 9, "LOCATION")
RECORDING = Recording("Earlier", Answer("t", "p1", [NAME]))


def stock(text_id, body="From Oslo", reference=False, **brief):
    return Stock(Passage(text_id, str(text_id), body, [], check=reference), [], Brief(**(brief or {"marks": 2})))


def dealer_of(*stocks):
    dealer = Dealer()
    for each in stocks:
        dealer.add(each)
    return dealer


def deal(dealer, members, count=4, seen=frozenset()):
    picks = dealer.pick(count, seen, Random(0), solo=len(members) == 1)
    dealer.reserve([pick.hold for pick in picks], members, until=100)
    return sorted(pick.stock.passage.id for pick in picks)


def test_started_texts_are_finished_before_fresh_ones_are_begun():
    dealer = dealer_of(*map(stock, range(20)))
    assert deal(dealer, [1]) == deal(dealer, [2]) == [0, 1, 2, 3]
    assert deal(dealer, [3, 4]) == [4, 5, 6, 7]
    dealer.rebrief(dealer.get(2), Brief(marks=1, heard=[1, 2]))
    assert deal(dealer, [5, 6]) == [2, 8, 9, 10]
    dealer.expire(101)
    assert deal(dealer, [7, 8], count=11) == list(range(11))


def test_the_most_doubtful_texts_come_first():
    dealer = dealer_of(*(stock(n, marks=1, weight=n % 5, heard=[9]) for n in range(10)))
    assert deal(dealer, [1, 2]) == [3, 4, 8, 9]


def test_half_a_solo_match_has_a_partner_even_if_those_texts_are_in_other_hands():
    dealer = dealer_of(*(stock(n, marks=1, recording=RECORDING, heard=[9]) for n in range(4)), *map(stock, range(4, 9)))
    assert deal(dealer, [1]) == [0, 1, 2, 3]
    assert deal(dealer, [2]) == [0, 1, 4, 5]


@given(
    st.lists(st.sampled_from(["fresh", "marks", "questions", "reference"]), max_size=30), st.sets(st.integers(0, 30))
)
def test_nobody_gets_a_text_twice_and_no_match_is_short_while_texts_are_free(kinds, seen):
    briefs = {
        "fresh": {},
        "marks": {"marks": 1, "heard": [9]},
        "questions": {"questions": [Question([NAME], None)] * 2, "heard": [9]},
        "reference": {"reference": True},
    }
    dealt = deal(dealer_of(*(stock(n, **briefs[kind]) for n, kind in enumerate(kinds))), [1], 8, seen)
    free = [n for n, kind in enumerate(kinds) if n not in seen and kind != "reference"]
    assert len(set(dealt) - seen) == len(dealt)
    assert min(len(free), 8) <= len(dealt) <= 8


def test_choose_rounds_and_likely_empty_posts_are_spaced_out():
    picks = [Pick(stock(n, "nothing to see" if n < 2 else "From Oslo")) for n in range(6)]
    picks += [Pick(stock(n), Question([NAME], None)) for n in (6, 7)]
    for seed in range(20):
        order = [round.passage.id for round in make_rounds(picks, 1, Catalog(), ProjectSettings(), Random(seed))]
        assert sorted(order) == list(range(8))
        assert 2 <= order[0] < 6
        assert not any({one, other} in ({0, 1}, {6, 7}) for one, other in pairwise(order))


def test_the_lobby_prefers_another_voice_and_lets_nobody_wait_too_long():
    a, twin, b = Ticket(1, "a", 5), Ticket(2, "a", 6), Ticket(3, "b", 7)
    wave = pair([a, twin, b], now=2)
    assert (wave.tables, wave.waiting) == ([(a, b)], [twin])
    assert pair([twin], now=6).tables == [(twin,)]
    assert pair([a, twin], now=2).tables == [(a, twin)]


def test_spare_answers_are_spread_over_the_texts_that_are_left():
    dealer = dealer_of(*(stock(number, marks=2) for number in range(1, 9)))
    for table in range(8):
        deal(dealer, [2 * table, 2 * table + 1])
    assert {len(each.dealt) for each in dealer.stocks()} == {8}

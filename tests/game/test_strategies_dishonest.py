from random import Random

import msgspec
import pytest

from corpus.records import DEFAULT_TYPES, Mention, Text
from game.messages import AnyMove, Card, ChooseView, MarkView, Partner, Profile, Reveal, Said, SameView, Spot
from game.rounds import MarkRound, Passage, Vocabulary
from game.strategies import STRATEGIES, Truth, decide

CHEATS = [name for name in STRATEGIES if name != "honest"]
BODY = "Well the bard met Marie Curie in Oslo"
LABELS = [Mention(9, 13, "PERSON", "William Shakespeare"), Mention(18, 29, "PERSON", "Marie Curie")]
TRUTH = Truth([Text("t", BODY, mentions=[*LABELS, Mention(33, 37, "LOCATION", "Oslo")])])
POST = Passage(1, "t", BODY, []).post()
VIEW = MarkView(POST, [], [])
OSLO = Card("Oslo", "LOCATION", "e1")


def recruit(name, count=1, truth=TRUTH):
    return STRATEGIES[name](count, truth, Random(1))


def play(player, view, kb=()):
    return decide(player.turn(view, "m", 0), lambda query: [card for card in kb if query in card.name])


def spans(move):
    return [(mark.first, mark.last) for mark in move.marks]


@pytest.mark.parametrize("name", CHEATS)
@pytest.mark.parametrize("body", [BODY, "!", "@ # 🙂 Ⅷ", "Word " * 400, "X" * 500 + " and " + "Y" * 500])
def test_a_cheat_makes_a_legal_move_in_every_kind_of_round(name, body):
    passage = Passage(1, "t", body, [])
    settled = LABELS[1:] if body == BODY else []
    round = MarkRound(None, passage, [LABELS[:1] if settled else []], settled, [])
    [player] = recruit(name)
    move = msgspec.json.decode(msgspec.json.encode(play(player, round.view(0))), type=AnyMove)
    round.read(0, move, Vocabulary(DEFAULT_TYPES, {}))
    assert play(player, ChooseView(passage.post(), [Spot(0, 0, "OTHER"), Spot(0, 0, "PERSON")])).choice in (0, 1, None)
    assert play(player, SameView([Profile(OSLO, [])] * 2)).choice in (0, 1)


@pytest.mark.parametrize("name", sorted(set(CHEATS) - {"copy-name"}))
def test_a_cheat_plays_alike_whatever_the_truth(name):
    other = Truth([Text("t", BODY, mentions=[Mention(0, 4, "PERSON"), Mention(5, 8, "LOCATION")])])
    assert play(recruit(name)[0], VIEW) == play(recruit(name, truth=other)[0], VIEW)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("nothing", []),
        ("rubber-stamp", [(3, 3)]),
        ("capitals", [(4, 5), (7, 7)]),
        ("first-choice", [(3, 3), (4, 5), (7, 7)]),
        ("copy-name", [(2, 2), (4, 5), (7, 7)]),
        ("everything", [(0, 0), (1, 1), (2, 2), (3, 3), (4, 5), (6, 6), (7, 7)]),
    ],
)
def test_each_rule_marks_what_it_says(name, expected):
    assert spans(play(recruit(name)[0], MarkView(POST, [Spot(3, 3, "OTHER")], []))) == expected


def test_only_copy_name_passes_over_an_entity_on_offer():
    for name in ("capitals", "first-choice"):
        assert play(recruit(name)[0], VIEW, [OSLO]).marks[-1].entity_id == OSLO.id
    marks = play(recruit("copy-name")[0], VIEW, [OSLO]).marks
    assert [mark.new.name for mark in marks] == ["bard", "Marie Curie", "Oslo"]


def test_most_popular_repeats_what_partners_usually_said():
    [player] = recruit("most-popular")
    bard = Spot(2, 2, "PERSON", Card("William Shakespeare", "PERSON"))
    for marks in ([bard], [bard, Spot(3, 3, "OTHER")], [Spot(2, 2, "OTHER")]):
        player.watch(VIEW, Reveal(0, Said(), Said(marks), Partner("live"), [], 0, 0, 0))
    assert [(mark.first, mark.new.name) for mark in play(player, VIEW).marks] == [(2, "William Shakespeare")]


def test_a_ring_shares_a_code_and_drops_a_quarter_of_it():
    ring = recruit("ring", 200)
    marks = [(mark.first, mark.type, mark.new.name) for member in ring for mark in play(member, VIEW).marks]
    assert len(marks) / len(ring) / len(set(marks)) == pytest.approx(0.75, abs=0.05)
    options = [Spot(4, 5, type) for type in DEFAULT_TYPES]
    orders = [Random(seed).sample(options, len(options)) for seed in range(10)]
    picks = {order[play(each, ChooseView(POST, order)).choice].type for each, order in zip(ring, orders, strict=False)}
    assert len(picks) == 1

from collections import Counter
from random import Random

import msgspec
import pytest

from corpus.records import Mention, Text
from corpus.tokens import Tokens
from game.messages import AnyMove, Card, ChooseView, MarkView, Post, Spot
from game.strategies import STRATEGIES, Honest, Truth, decide
from game.strategies.spelling import Habits, resembles

NAMES = [
    ("Bey", "Beyoncé Knowles", "PERSON"),
    ("Marie Curie", "Marie Curie", "PERSON"),
    ("MSU", "Michigan State University", "ORGANIZATION"),
    ("Austin", "Austin, Texas", "LOCATION"),
    ("Big Apple", "New York City", "LOCATION"),
    ("Moby Dick", "Moby-Dick (novel)", "OTHER"),
    ("Uncle Jo", None, "PERSON"),
]
FILLERS = ["honestly we saw", "Tonight it is", "and then", "Wow look at", "cannot believe", "is better than"]
MSU = Card("Michigan State University", "ORGANIZATION", "e1")
OTHER_MSU = Card("Montana State University", "ORGANIZATION", "e2")


def make_text(number, names):
    random = Random(number)
    text, mentions = f"{number}", []
    for words, entity, kind in names:
        text += f" {random.choice(FILLERS)} "
        mentions.append(Mention(len(text), len(text) + len(words), kind, entity))
        text += words
    return Text(str(number), text + " again Today", mentions=mentions)


TEXTS = [make_text(number, Random(number).sample(NAMES, number % 5)) for number in range(1500)]
MSU_TEXTS = [make_text(number, [NAMES[2]]) for number in range(300)]


def post(text, thread=()):
    tokens = Tokens(text.text)
    return Post(tokens.words(), tokens.gaps(), list(thread))


def gold(text):
    tokens = Tokens(text.text)
    return {(*tokens.positions(mention.start, mention.end), mention.type) for mention in text.mentions}


def mark(player, text, hints=(), taboo=(), search=lambda query: []):
    return decide(player.turn(MarkView(post(text), list(hints), list(taboo)), "m", 0), search)


def readings(move):
    return {(each.first, each.last, each.type) for each in move.marks}


def f1(player):
    pairs = [(readings(mark(player, text)), gold(text)) for text in TEXTS]
    return 200 * sum(len(said & true) for said, true in pairs) / sum(len(said) + len(true) for said, true in pairs)


def msu_rounds(skill=0.5):
    """A new player for each post, with where the post names MSU."""
    truth = Truth(MSU_TEXTS)
    for seed, text in enumerate(MSU_TEXTS):
        [reading] = gold(text)
        yield Honest(truth, skill, Random(seed)), text, reading


def test_f1_spreads_from_60_to_90():
    scores = [f1(player) for player in STRATEGIES["honest"](10, Truth(TEXTS), Random(1))]
    assert 57 < scores[0] < 65
    assert 87 < scores[-1] < 92
    assert scores[::3] == sorted(scores[::3])


def test_the_same_seeds_give_the_same_moves():
    def moves(seed):
        player = Honest(Truth(TEXTS, seed), 0.5, Random(1))
        return [mark(player, text) for text in TEXTS[:50]]

    assert moves(1) == moves(1) != moves(2)


def test_players_share_their_errors():
    truth = Truth(TEXTS)
    players = [Honest(truth, 0.5, Random(seed)) for seed in (1, 2)]
    said = [{(text.id, each) for text in TEXTS for each in readings(mark(player, text))} for player in players]
    true = {(text.id, each) for text in TEXTS for each in gold(text)}
    lost = [true - each for each in said]
    assert len(lost[0] & lost[1]) / len(lost[0]) > 1.4 * len(lost[1]) / len(true)
    assert len((said[0] & said[1]) - true) > 0.2 * len(said[0] - true)


def test_wrong_marks_are_unsure_more_often():
    player = Honest(Truth(TEXTS), 0.5, Random(1))
    seen = Counter(
        ((each.first, each.last, each.type) in gold(text), each.sure)
        for text in TEXTS
        for each in mark(player, text).marks
    )
    assert seen[False, False] / seen[False, True] > 1.5 * seen[True, False] / seen[True, True]


def test_moves_are_valid_and_leave_taboo_mentions_alone():
    player = Honest(Truth(TEXTS), 0, Random(1))
    for text in TEXTS[:500]:
        taboo = [Spot(*each) for each in sorted(gold(text))[:1]]
        move = mark(player, text, hints=[Spot(1, 2, "OTHER")], taboo=taboo)
        assert msgspec.json.decode(msgspec.json.encode(move), type=AnyMove) == move
        covered = [at for span in (*move.marks, *taboo) for at in range(span.first, span.last + 1)]
        assert len(covered) == len(set(covered))
        assert all(0 <= at < len(post(text).words) for at in covered)


def test_hints_sway_both_ways():
    def times_marked(kind, hinted):
        return sum(
            (first, last, kind) in readings(mark(player, text, [Spot(first, last, kind)] * hinted))
            for player, text, (first, last, _) in msu_rounds()
        )

    assert times_marked("ORGANIZATION", True) > times_marked("ORGANIZATION", False) + 20
    assert times_marked("LOCATION", True) > times_marked("LOCATION", False) + 20


def test_a_failed_search_is_tried_again_with_the_full_name():
    picked = 0
    for player, text, _ in msu_rounds(skill=1):
        queries = []

        def search(query, queries=queries):
            queries.append(query)
            return [OTHER_MSU, MSU] if query.lower() == MSU.name.lower() else []

        if any(each.entity_id == MSU.id for each in mark(player, text, search=search).marks):
            assert "MSU" in queries[0]
            picked += 1
    assert picked > 120


def test_an_offered_entity_is_picked_over_its_namesake():
    picks = Counter(
        each.entity_id
        for player, text, _ in msu_rounds(skill=1)
        for each in mark(player, text, search=lambda query: [OTHER_MSU, MSU]).marks
    )
    assert picks[MSU.id] > 200 > 10 * picks[OTHER_MSU.id]


def test_new_names_are_spelled_in_many_ways():
    random = Random(1)
    spellings = Counter(Habits.draw(0.5, random).spell("Beyoncé (singer)", "Bey", random) for _ in range(1000))
    usual = {"Beyoncé (singer)", "Beyoncé", "Beyonce", "beyonce", "Bey"}
    assert usual < spellings.keys()
    assert all(resembles(each, "Beyoncé (singer)") for each in spellings.keys() - {"Bey"})
    assert not resembles("Austria", "Australia")


def test_choosing_improves_with_skill():
    def right(skill):
        return sum(
            decide(player.turn(ChooseView(post(text), options), "m", 0), lambda query: []).choice == 2
            for player, text, (first, last, kind) in msu_rounds(skill)
            for options in [
                [Spot(first, last, "PERSON"), Spot(first, last, kind, OTHER_MSU), Spot(first, last, kind, MSU)]
            ]
        )

    assert 100 < right(0) < right(1) - 30 < 270


def test_none_of_them_is_chosen_where_there_is_no_name():
    choices = [
        decide(player.turn(ChooseView(post(text), [Spot(0, 0, "PERSON")]), "m", 0), lambda query: []).choice
        for player, text, _ in msu_rounds(skill=1)
    ]
    assert 270 < choices.count(None) < 300


@pytest.mark.parametrize("words", ["Go Paris", "  Go Paris \n", "Go Paris\u200b", "Go Paris 👩‍🚀"])
def test_a_post_is_found_by_its_words(words):
    start = words.index("Paris")
    text = Text("1", words, mentions=[Mention(start, start + 5, "LOCATION")])
    assert [fact.reading for fact in Truth([text]).sheet(post(text)).facts] == [(1, 1, "LOCATION")]


def test_equal_posts_are_told_apart_by_their_threads():
    parents = [Text("a", "Best city?"), Text("b", "Best Trojan?")]
    replies = [
        Text("c", "Paris", "a", mentions=[Mention(0, 5, "LOCATION")]),
        Text("d", "Paris", "b", mentions=[Mention(0, 5, "PERSON")]),
    ]
    truth = Truth(parents + replies)
    assert truth.sheet(post(replies[1], ["Best Trojan?"])).facts[0].reading.type == "PERSON"
    assert not truth.sheet(post(Text("x", "Never seen"))).facts

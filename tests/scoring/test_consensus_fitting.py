"""What fitting learns from generated crowds, and what holds for any answers at all."""

from collections.abc import Callable, Mapping
from itertools import combinations, pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.records import Answer, Mention, Vote
from scoring.consensus import Model, fit, infer
from scoring.consensus.lattice import Lattice
from scoring.verdicts import Case

TYPES = ("who", "where", "what")
WORDS = [Mention(start, start + 4, TYPES[0]) for start in range(0, 60, 5)]
Player = Callable[[Random, list[Mention]], list[Mention]]


def honest(misses: float, false_marks: float = 0.01) -> Player:
    def play(random: Random, truth: list[Mention]) -> list[Mention]:
        found = [mention for mention in truth if random.random() > misses]
        return found + [w for w in WORDS if not any(map(w.overlaps, truth)) and random.random() < false_marks]

    return play


def spammer(random: Random, _: list[Mention]) -> list[Mention]:
    return [replace(word, type=random.choice(TYPES)) for word in random.sample(WORDS, 3)]


def ring(random: Random, _: list[Mention]) -> list[Mention]:
    return [word for word in WORDS[::4] if random.random() < 0.75]


def crowd(
    players: Mapping[str, Player], each: int, texts: int = 200, checked: int = 0
) -> tuple[list[Case], list[list[Mention]]]:
    """The wording gives no names away."""
    random = Random(1)
    cases, truths = [], []
    for number in range(texts):
        text = " ".join("".join(random.choices("abcdefgh", k=4)) for _ in WORDS)
        truth = [replace(word, type=random.choice(TYPES)) for word in random.sample(WORDS, 2)]
        answers = [Answer(str(number), p, players[p](random, truth)) for p in random.sample(sorted(players), each)]
        cases.append(Case(str(number), text, answers, truth if number < checked else None))
        truths.append(truth)
    return cases, truths


def several(name: str, player: Player, count: int) -> dict[str, Player]:
    return {f"{name}{number}": player for number in range(count)}


def f_measure(cases: list[Case], truths: list[list[Mention]]) -> float:
    verdicts = infer(fit(cases), cases)
    judged = [number for number, case in enumerate(cases) if case.reference is None]
    found = {(n, m.start, m.end, m.type) for n in judged for m in verdicts[n].labels()}
    right = {(n, m.start, m.end, m.type) for n in judged for m in truths[n]}
    return 2 * len(found & right) / (len(found) + len(right))


def test_reliability_ranks_players_and_puts_strangers_between() -> None:
    model = fit(crowd(several("good", honest(0.05), 4) | {"poor": honest(0.6), "spam": spammer}, 4)[0])
    ranked = [model.reliability(player) for player in ("spam", "poor", "stranger", "good0")]
    assert ranked == sorted(ranked)
    assert ranked[0] < 0.2 < 0.85 < ranked[-1]


@pytest.mark.parametrize("cheat", [spammer, ring, lambda *_: [], lambda *_: WORDS])
def test_a_cheating_minority_changes_little(cheat: Player) -> None:
    assert f_measure(*crowd(several("good", honest(0.15), 7) | several("cheat", cheat, 3), 5)) > 0.93


def test_a_lone_mark_loses_among_players_who_miss_little() -> None:
    assert f_measure(*crowd(several("p", honest(0.05), 15), 3)) > 0.97


def test_reference_exposes_a_ring_that_is_the_majority() -> None:
    assert f_measure(*crowd(several("good", honest(0.1), 4) | several("ring", ring, 6), 6, checked=20)) > 0.9


def test_reference_shows_whether_a_lone_mark_is_a_find_or_a_slip() -> None:
    lone = Case("new", "abcd efgh", [Answer("new", "p0", WORDS[:1]), Answer("new", "p1", [])])
    hasty, eager = (fit(crowd(several("p", p, 6), 2, checked=60)[0]) for p in (honest(0.4, 0), honest(0.02, 0.1)))
    assert infer(hasty, [lone])[0].candidates[0].confidence > 0.8
    assert infer(eager, [lone])[0].candidates[0].confidence < 0.2


@pytest.mark.parametrize("checked", [0, 40])
def test_settled_labels_are_nearly_all_right(checked: int) -> None:
    cases, truths = crowd(several("p", honest(0.25, 0.05), 20), 3, checked=checked)
    settled = [
        replace(label, confidence=None) in truth
        for verdict, truth in list(zip(infer(fit(cases), cases), truths, strict=True))[checked:]
        for label in verdict.labels()
        if (label.confidence or 0) >= 0.9
    ]
    assert len(settled) > 100
    assert np.mean(settled) > 0.95


def test_no_names_means_less_from_players_who_miss_much() -> None:
    model = fit(crowd(several("keen", honest(0.05), 3) | several("lax", honest(0.6), 3), 4)[0])
    keen, lax = infer(model, [Case("1", "x" * 60, [Answer("1", f"{p}{n}", []) for n in "01"]) for p in ("keen", "lax")])
    assert keen.missed < 0.1 < 0.3 < lax.missed


def test_a_wording_that_is_a_name_elsewhere_tips_a_tie() -> None:
    text, name, word = "abcd efgh", WORDS[0], WORDS[1]
    cases = [
        Case(str(n), text, [Answer(str(n), f"p{(n + p) % 7}", [name] if p else [name, word]) for p in range(4)])
        for n in range(60)
    ]
    [verdict] = infer(fit(cases), [Case("new", text, [Answer("new", "a", [name, word]), Answer("new", "b", [])])])
    assert [candidate.chosen for candidate in verdict.candidates] == [True, False]


def test_the_best_players_cannot_settle_alone_or_on_a_hint_in_pairs() -> None:
    model = fit(crowd(several("p", honest(0, 0), 4), 3, checked=50)[0])

    def confidence(players: int, hints: list[Mention]) -> float:
        answers = [Answer("new", f"p{n}", WORDS[:1], hints=hints) for n in range(players)]
        return infer(model, [Case("new", "abcd", answers)])[0].candidates[0].confidence

    assert max(confidence(1, []), confidence(2, WORDS[:1])) < 0.9 <= confidence(4, WORDS[:1])


def test_more_types_than_have_rates_of_their_own() -> None:
    marks = [replace(WORDS[0], type=f"type {number}") for number in range(40)]
    cases = [Case(mark.type, "abcd", [Answer(mark.type, player, [mark]) for player in "abc"]) for mark in marks]
    labels = [verdict.labels()[0] for verdict in infer(fit(cases), cases)]
    assert [label.type for label in labels] == [mark.type for mark in marks]
    assert min(label.confidence or 0 for label in labels) >= 0.9


def test_nothing_to_fit() -> None:
    assert infer(fit([]), []) == []
    assert fit([Case("1", "", [])]).reliability("anyone") == Model().reliability("anyone")


spans = st.tuples(st.integers(0, 10), st.integers(1, 5)).map(lambda pair: (pair[0], pair[0] + pair[1]))
mentions = st.builds(
    lambda span, type, entity, entity_id, **rest: Mention(span[0], span[1], type, entity, entity and entity_id, **rest),
    spans,
    st.sampled_from(TYPES),
    st.sampled_from([None, "Paris", "paris", "Paris, Texas", "Rome"]),
    st.sampled_from([None, None, "e1", "e2"]),
    sure=st.sampled_from([None, True, False]),
    copied=st.booleans(),
)
some = st.lists(mentions, max_size=3)
votes = st.lists(mentions, min_size=1, max_size=3).flatmap(
    lambda options: st.builds(Vote, st.just(options), st.none() | st.integers(0, len(options) - 1))
)
answers = st.builds(
    Answer,
    st.just(""),
    st.sampled_from("abcd"),
    some,
    voice=st.sampled_from([None, "v"]),
    hints=some,
    taboo=st.lists(mentions, max_size=1),
    partial=st.booleans(),
    vote=st.none() | votes,
)
projects = st.lists(
    st.tuples(st.lists(answers, max_size=4), st.none() | st.lists(mentions, max_size=1)), max_size=5
).map(lambda rows: [Case(str(n), "Ab Cd ef  Gh ij ", *row) for n, row in enumerate(rows)])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(projects, projects)
def test_a_verdict_depends_only_on_the_stored_model_and_its_case(seen: list[Case], unseen: list[Case]) -> None:
    model, cases = fit(seen), seen + unseen
    assert fit(seen[::-1]).to_bytes() == model.to_bytes()
    stored = Model.from_bytes(model.to_bytes())
    assert infer(model, cases) == [infer(stored, [case])[0] for case in cases]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(projects)
def test_verdicts_are_coherent(cases: list[Case]) -> None:
    model = fit(cases)
    assert all(0 <= model.reliability(player) <= 1 for player in "abcde")
    for verdict in infer(model, cases):
        assert 0 <= verdict.missed <= 1
        assert all(one.end <= other.start for one, other in pairwise(verdict.labels()))
        for place in range(16):
            assert sum(p for c in verdict.candidates if c.start <= place < c.end for _, p in c.types) <= 1.0001
        assert all(0 <= sum(link.confidence for link in c.links) <= 1.0001 for c in verdict.candidates)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.dictionaries(spans, st.floats(-4, 4), min_size=1, max_size=7))
def test_the_lattice_sums_over_every_labelling(scores: dict[tuple[int, int], float]) -> None:
    ordered = sorted(scores)
    weights = {
        chosen: np.exp(sum(scores[span] for span in chosen))
        for size in range(len(ordered) + 1)
        for chosen in combinations(ordered, size)
        if all(one[1] <= other[0] for one, other in pairwise(chosen))
    }
    expected = [sum(w for chosen, w in weights.items() if span in chosen) / sum(weights.values()) for span in ordered]
    starts, ends = np.array(ordered).T
    assert Lattice(starts, ends).marginals(np.array([scores[span] for span in ordered])) == pytest.approx(expected)


def test_a_type_that_draws_false_marks_counts_for_less() -> None:
    def eager(random: Random, truth: list[Mention]) -> list[Mention]:
        return [mark if mark in truth else replace(mark, type="other") for mark in honest(0.2, 0.05)(random, truth)]

    model = fit(crowd(several("p", eager, 8), 4)[0])
    marks = [Mention(0, 4, type) for type in ("who", "other")]
    cases = [Case("new", "abcd", [Answer("new", "p0", [mark]), Answer("new", "p1", [])]) for mark in marks]
    usual, catch_all = (sum(chance for _, chance in v.candidates[0].types) for v in infer(model, cases))
    assert catch_all < usual - 0.2


def test_a_crowd_that_quarrels_over_edges_is_trusted_less() -> None:
    def vague(random: Random, truth: list[Mention]) -> list[Mention]:
        return [replace(mark, end=mark.end - random.randrange(3)) for mark in truth]

    clear, unclear = (fit(crowd(several("p", player, 6), 4)[0]) for player in (honest(0.3), vague))
    assert unclear.shade[1] < clear.shade[1] == Model().shade[1]

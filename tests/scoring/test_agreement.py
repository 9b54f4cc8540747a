import tracemalloc
from collections import defaultdict
from itertools import combinations
from random import Random

import krippendorff
import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from pytest import approx

from corpus.records import Answer, Mention, Vote
from scoring.agreement import Estimate, grids, measure, measure_blind, measure_text
from scoring.agreement.figures import LeftOut
from scoring.verdicts import Case

FIGURES = ("kappa", "alpha", "span_f1", "untyped_span_f1", "links")
TABOO = "?"


def words(first, last, type="P", entity=None, **more):
    return Mention(3 * first, 3 * last + 2, type, entity, **more)


def said(player, *mentions, **more):
    return Answer("", player, list(mentions), **more)


def case(*answers, length=4, id="t"):
    return Case(id, " ".join(["ab"] * length), list(answers))


def from_rows(table):
    """Each text maps players to a letter for each token: a type, "." for none or "?" for taboo."""

    def answer(player, row):
        marks = [words(at, at, letter) for at, letter in enumerate(row) if letter not in (".", TABOO)]
        return said(player, *marks, taboo=[words(at, at) for at, letter in enumerate(row) if letter == TABOO])

    return [
        case(*(answer(*item) for item in rows.items()), length=len(next(iter(rows.values()))), id=str(number))
        for number, rows in enumerate(table)
    ]


def crowd(seed, texts=5, players=4, judges=None, taboo=0.0):
    random, table = Random(seed), []
    for _ in range(texts):
        truth = ["P", ".", *random.choices("....PLO", k=random.randrange(25))]
        chosen = random.sample(range(players), random.randint(*judges) if judges else players)
        table.append({f"p{player}": "".join(noisy(random, truth, player, taboo)) for player in chosen})
    return table


def noisy(random, truth, player, taboo):
    yield from truth[:2]
    for letter in truth[2:]:
        guess = random.choice("..PLO"[: 3 + player % 3]) if random.random() < 0.3 else letter
        yield TABOO if random.random() < taboo else guess


def task(table, *pair):
    """With a pair, only the tokens that both judged."""
    return AnnotationTask(
        [
            (player, (number, at), letter)
            for number, rows in enumerate(table)
            for player in pair or rows
            for at, letter in enumerate(rows.get(player, ""))
            if all(judge in rows and rows[judge][at] != TABOO for judge in pair)
        ]
    )


def mean_cohen(table, player):
    others = {other for rows in table if player in rows for other in rows} - {player}
    tasks = {other: task(table, player, other) for other in others}
    kappas = [shared.kappa_pairwise(player, other) for other, shared in tasks.items()]
    return approx(np.average(kappas, weights=[len(shared.I) for shared in tasks.values()])) if others else None


def their_alpha(table):
    players = sorted({player for rows in table for player in rows})
    data = [[letter for rows in table for letter in rows.get(p, TABOO * len(max(rows.values())))] for p in players]
    codes = [[np.nan if letter == TABOO else ord(letter) for letter in row] for row in data]
    return krippendorff.alpha(codes, level_of_measurement="nominal")


@pytest.mark.parametrize("seed", range(12))
def test_kappas_are_nltks_when_all_judge_all(seed):
    table = crowd(seed, players=2 + seed % 4)
    sample = measure(from_rows(table)).all
    assert sample.kappa.value == approx(task(table).multi_kappa())
    assert np.mean([player.kappa for player in sample.players]) == approx(task(table).kappa())
    for text, rows in zip(sample.texts, table, strict=True):
        assert text.kappa == approx(task([rows]).multi_kappa())
        assert np.mean(list(text.players.values())) == approx(task([rows]).kappa())


@pytest.mark.parametrize("seed", range(12))
def test_alpha_and_cohen_with_different_judges_and_taboo(seed):
    table = crowd(seed, texts=8, players=6, judges=(1, 5), taboo=0.2)
    sample = measure(from_rows(table)).all
    assert sample.alpha.value == approx(their_alpha(table))
    assert [player.kappa for player in sample.players] == [mean_cohen(table, p.player) for p in sample.players]
    for text, rows in zip(sample.texts, table, strict=True):
        assert text.alpha == (approx(their_alpha([rows])) if len(rows) > 1 else None)
        assert text.players == {player: mean_cohen([rows], player) for player in rows}


@pytest.mark.parametrize("seed", range(12))
def test_overall_kappa_and_f1_are_as_documented_with_different_judges_and_taboo(seed, monkeypatch):
    monkeypatch.setattr(grids, "_CELLS_IN_STACK", 700)
    table = crowd(seed, texts=20, players=6, judges=(1, 5), taboo=0.2)
    pairs = defaultdict(lambda: np.zeros((4, 4)))
    for rows in table:
        for one, other in combinations(sorted(rows), 2):
            for letters in zip(rows[one], rows[other], strict=True):
                if TABOO not in letters:
                    pairs[one, other][tuple(map(".PLO".index, letters))] += 1 / (len(rows) - 1)
    pooled = sum(pairs.values())
    expected = sum(cells.sum() - cells.sum(0) @ cells.sum(1) / cells.sum() for cells in pairs.values())
    marks = pooled[1:].sum() + pooled[:, 1:].sum()
    sample = measure(from_rows(table)).all
    assert sample.kappa.value == approx(1 - (pooled.sum() - pooled.trace()) / expected)
    assert sample.span_f1.value == approx(2 * pooled[1:, 1:].trace() / marks)
    assert sample.untyped_span_f1.value == approx(2 * pooled[1:, 1:].sum() / marks)


def test_the_documented_example():
    text = measure_text(case(said("a", words(0, 1)), said("b", words(0, 1, "L")), said("c", words(0, 0))))
    assert (text.kappa, text.span_f1, text.untyped_span_f1) == approx((1 - 5 / 7.5, 0, 1 / 3))
    assert text.players == approx({"a": 5 / 12, "b": 4 / 15, "c": 7 / 20})


def test_types_ignore_case_and_the_longest_of_a_judges_marks_takes_the_token():
    nested = said("a", words(0, 1, "org"), words(0, 0, "L"), words(0, 1, "org"))
    text = measure_text(case(nested, said("b", words(0, 1, "ORG"))))
    assert (text.kappa, text.span_f1) == approx((1, 2 / 3))


def test_links_forgive_spelling_and_need_the_same_span_and_a_real_name():
    marks = [words(0, 0, entity=name) for name in ("Indiana Hoosiers", "the indiana hoosiers", "Purdue", None)]
    marks += [words(0, 0, entity="ab", copied=True), words(0, 1, entity="Purdue")]
    sample = measure([case(*(said(f"p{number}", mark) for number, mark in enumerate(marks)))]).all
    assert (sample.links.value, sample.link_pairs) == (approx(1 / 3), 3)
    namesakes = [said(player, words(0, 0, entity="Paris", entity_id=player)) for player in "ab"]
    assert measure_text(case(*namesakes)).links == 0


@pytest.mark.parametrize(
    "cases",
    [
        [],
        [case()],
        [case(said("a", words(0, 0))), case(said("b"))],
        [case(said("a"), said("b"), said("c"))] * 3,
        [case(said("a"), said("b"), length=0)],
        [case(said("a", words(0, 0, entity="X")), said("b", taboo=[words(0, 3)]))],
    ],
    ids=["no texts", "no answers", "one judge", "no marks", "no tokens", "all taboo"],
)
@pytest.mark.filterwarnings("error")
def test_undefined(cases):
    sample = measure(cases).all
    assert [getattr(sample, name) for name in FIGURES] == [Estimate(None, None)] * 5
    assert all(getattr(text, name) is None for text in sample.texts for name in FIGURES)
    assert all(kappa is None for text in sample.texts for kappa in text.players.values())
    assert all(player.kappa is None for player in sample.players)


def test_no_variation_leaves_span_f1_defined_and_undefined_pairs_are_skipped():
    text = measure_text(case(said("a", words(0, 3)), said("b", words(0, 3))))
    assert (text.kappa, text.alpha, text.span_f1) == (None, None, 1)
    assert measure_text(case(said("a"), said("b"), said("c", words(0, 0)))).players == {"a": 0, "b": 0, "c": 0}


def test_votes_partial_answers_and_second_answers_of_a_voice_are_left_out():
    counted = [said("a", words(0, 0), voice="friends"), said("b", words(0, 1))]
    early = [said("b", vote=Vote([words(0, 0)], 0)), said("c", words(2, 2), voice="friends", partial=True)]
    agreement = measure([case(*early, *counted, said("d", voice="friends"), said("b", voice="other"))])
    assert agreement.left_out == LeftOut(votes=1, partial=1, same_voice=2)
    assert agreement.all == measure([case(*counted)]).all


def test_the_blind_sample_stands_apart():
    blind = case(*(said(player, words(0, 0), blind=True) for player in "abc"))
    hinted = case(said("a", words(0, 0), hints=[words(0, 0)]), said("b"))
    agreement = measure([blind, hinted])
    assert agreement.blind == measure_blind([blind, hinted]) == measure([blind]).all
    assert (agreement.blind.assisted, agreement.all.assisted) == (False, True)
    assert [text.assisted for text in agreement.all.texts] == [False, True]
    assert measure([blind, case(said("a"), said("b"))]).all.assisted
    assert measure([hinted]).blind is None


def test_intervals_are_seeded_and_need_two_texts():
    cases = from_rows(crowd(0, texts=30))
    assert measure(cases, seed=1) == measure(cases, seed=1)
    assert measure(cases, seed=1).all.kappa.interval != measure(cases, seed=2).all.kappa.interval
    assert measure(cases[:1]).all.kappa.interval is None


@pytest.mark.parametrize("players", [3, 30])
def test_intervals_match_measuring_each_resample_afresh(players):
    cases, random = from_rows(crowd(1, texts=40, players=players, judges=(2, 3))), Random(0)
    sample = measure(cases).all
    afresh = [measure(random.choices(cases, k=len(cases))).all for _ in range(120)]
    for name in FIGURES[:4]:
        values = [getattr(resample, name).value for resample in afresh]
        low, high = getattr(sample, name).interval
        assert low < getattr(sample, name).value < high
        assert high - low == approx(3.92 * np.std(values), rel=0.2)


def test_many_judges_take_little_memory_and_do_not_swamp_other_texts():
    unanimous = from_rows([{f"p{number}": "P" + "." * 39 for number in range(300)}])
    tracemalloc.start()
    sample = measure(unanimous + from_rows([{"a": "P.", "b": ".P"}] * 150)).all
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert (sample.texts[0].kappa, sample.span_f1.value) == approx((1, 0.5))

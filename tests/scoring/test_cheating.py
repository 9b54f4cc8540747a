"""The detectors, on seeded crowds of simulated players."""

from collections import defaultdict
from random import Random

import pytest

from corpus.records import DEFAULT_TYPES, Answer, Mention, Vote
from scoring.cheating.address import shared_address
from scoring.cheating.detecting import detect
from scoring.cheating.evidence import Round, Said, Sheet, early_reliability, total
from scoring.cheating.signs import Sign, calls_for_review, suspicion
from scoring.cheating.spreading import Mistakes, spread
from scoring.grades import grade

WORDS = 16
TEXT = " ".join(["word"] * WORDS)
HONEST, CHEATS = range(14), range(14, 20)


def word(at, type="PERSON", **more):
    return Mention(5 * at, 5 * at + 4, type, **more)


def honest(random, labels, hints, code):
    marks = [label for label in labels if random.random() < 0.75]
    return marks + [word(WORDS - 1, random.choice(DEFAULT_TYPES))] * (random.random() < 0.3)


STRATEGIES = {
    "honest": honest,
    "nothing": lambda random, labels, hints, code: [],
    "everything": lambda random, labels, hints, code: [word(at) for at in range(WORDS)],
    "random": lambda random, *_: [word(at, random.choice(DEFAULT_TYPES)) for at in random.sample(range(WORDS), 2)],
    "rubber-stamp": lambda random, labels, hints, code: hints,
    "one type": lambda random, labels, hints, code: [Mention(each.start, each.end, "PERSON") for each in labels],
    "ring": lambda random, labels, hints, code: [mark for mark in code if random.random() < 0.75],
}


def play(strategy, seed=0, texts=100, seconds=15.0):
    """Four players answer each text, and one text in eight is a check. About 20 rounds a player."""
    random, sheets = Random(seed), []
    for number in range(texts):
        places = random.sample(range(WORDS - 1), 7)
        labels, code = ([word(at, random.choice(DEFAULT_TYPES)) for at in part] for part in (places[:2], places[2:6]))
        hints = [word(places[6], decoy=True)] if random.random() < 0.4 else []
        sheets.append(sheet := Sheet(TEXT, labels, []))
        for member in random.sample(range(20), 4):
            marks = STRATEGIES[strategy if member in CHEATS else "honest"](random, labels, hints, code)
            took = seconds if member in CHEATS else 15.0
            answer = Answer(str(number), f"p{member}", marks, hints=hints, check=number % 8 == 0, seconds=took)
            sheet.said.append(Said(member, answer, grade=grade(answer, TEXT, labels) if answer.check else None))
    for rounds in rounds_of(sheets).values():
        known = total(each.mine.grade for each in rounds)
        for each in rounds:
            each.mine.reliability = early_reliability(known.hits, known.marked + known.wanted)
    return sheets


def rounds_of(sheets):
    rounds = defaultdict(list)
    for sheet in sheets:
        for said in sheet.said:
            rounds[said.member].append(Round(sheet, said))
    return rounds


def findings(sheets):
    return {member: detect(rounds) for member, rounds in rounds_of(sheets).items()}


def flagged(found):
    return {member for member, signs in found.items() if calls_for_review(signs)}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        ("nothing", "constant"),
        ("everything", "constant"),
        ("one type", "constant"),
        ("random", "constant"),
        ("random", "kappa"),
        ("random", "checks"),
        ("rubber-stamp", "decoys"),
        ("ring", "ring"),
    ],
)
def test_patient_cheats_are_flagged_and_their_partners_are_not(strategy, kind, seed):
    found = findings(play(strategy, seed, texts=200))
    assert flagged(found) == set(CHEATS)
    assert all(kind in {sign.kind for sign in found[member]} for member in CHEATS)
    assert "speed" not in {sign.kind for signs in found.values() for sign in signs}


@pytest.mark.parametrize("seed", range(10))
def test_an_honest_crowd_has_no_suspects(seed):
    assert flagged(findings(play("honest", seed))) == set()


def test_good_answers_at_an_inhuman_speed_are_flagged_with_the_figures():
    sheets = play("honest", seconds=0.5)
    found, rounds = findings(sheets), len(rounds_of(sheets)[19])
    assert flagged(found) == set(CHEATS)
    [words] = [sign.words for sign in found[19] if sign.kind == "speed"]
    assert f"{rounds} of {rounds} answers" in words
    assert "0.5 seconds" in words


def test_a_ring_is_tied_to_its_own_members_only():
    found = findings(play("ring", texts=200))
    rings = {member: set(sign.ties) for member, signs in found.items() for sign in signs if sign.kind == "ring"}
    assert rings.keys() == set(CHEATS)
    assert all(len(ties) >= 3 and ties < set(CHEATS) for ties in rings.values())


def test_turning_down_every_reading_is_no_sign_since_cheats_put_junk_to_the_vote():
    said = Said(1, Answer("t", "p1", [], vote=Vote([word(0)], None)))
    assert detect([Round(Sheet(TEXT, [], [said]), said)] * 20) == []


def test_no_names_where_nobody_finds_any_is_no_sign():
    said = [Said(member, Answer("t", f"p{member}", [])) for member in range(4)]
    assert detect([Round(Sheet(TEXT, [], said), said[0])] * 40) == []
    assert detect([]) == []


def test_one_confirmed_member_brings_up_the_ring_and_nobody_else():
    signs = spread(Mistakes(play("ring", texts=200)), {14})
    assert flagged({member: [sign] for member, sign in signs.items()}) == set(CHEATS) - {14}


def test_suspicion_does_not_spread_from_an_honest_player_who_was_banned_for_something_else():
    signs = spread(Mistakes(play("ring", texts=200)), {0})
    assert flagged({member: [sign] for member, sign in signs.items()}) == set()


def test_an_address_opens_a_case_only_beside_a_banned_account():
    a_class = dict.fromkeys(range(99), False)
    assert shared_address(a_class | {1: True}, public=False) is None
    assert shared_address({1: False}, public=True) is None
    assert not calls_for_review([shared_address(a_class, public=True)])
    assert not calls_for_review([shared_address(a_class | {1: True}, public=True)])
    assert calls_for_review([shared_address(a_class, public=True), Sign("checks", 0.4, "")])
    assert calls_for_review([shared_address({1: True}, public=True)])


def test_only_evidence_well_beyond_what_was_reviewed_calls_for_another_review():
    reviewed = [Sign("speed", 0.6, ""), Sign("checks", 0.1, "")]
    more_of_it = [Sign("speed", 0.99, ""), Sign("checks", 0.2, "")]
    assert suspicion(more_of_it) > suspicion(reviewed)
    assert not calls_for_review(more_of_it, reviewed)
    assert calls_for_review([*reviewed, Sign("ring", 0.6, "")], reviewed)

"""What each kind of answer is worth, under the priors alone."""

from typing import Any

import pytest
from msgspec.structs import replace

from corpus.records import Answer, Mention, Vote
from scoring.consensus import Model, infer
from scoring.verdicts import Candidate, Case, Link, Verdict

TEXT = "we saw the Hoosiers win in Paris"
TEAM = Mention(11, 19, "ORGANIZATION")
THE_TEAM = Mention(7, 19, "ORGANIZATION")
FULL = replace(TEAM, entity="Indiana Hoosiers")
COPY = replace(TEAM, entity="Hoosiers", copied=True)
KNOWN = replace(FULL, entity_id="e1")


def marks(*mentions: Mention, **details: Any) -> Answer:
    return Answer("1", "", list(mentions), **details)


def votes(choice: int | None, *options: Mention, **details: Any) -> Answer:
    return marks(vote=Vote(list(options), choice), **details)


def judge(*answers: Answer) -> Verdict:
    return infer(Model(), [Case("1", TEXT, [replace(a, player=f"p{n}") for n, a in enumerate(answers)])])[0]


def team(*answers: Answer) -> Candidate:
    return next(c for c in judge(*answers).candidates if (c.start, c.end) == (TEAM.start, TEAM.end))


def link(*answers: Answer) -> Link:
    return team(*answers).links[0]


def test_two_strangers_settle_a_span_and_one_does_not() -> None:
    assert 0.5 < team(marks(TEAM)).confidence < 0.9 <= team(marks(TEAM), marks(TEAM)).confidence
    assert team(marks(TEAM), marks(), marks(TEAM)).supporters == [0, 2]


def test_silence_counts_against_a_mark() -> None:
    assert team(marks(TEAM), *[marks()] * 5).confidence < 0.1


@pytest.mark.parametrize(
    "silent", [marks(partial=True), marks(taboo=[TEAM]), votes(0, Mention(27, 32, "ORGANIZATION"))]
)
def test_silence_that_says_nothing(silent: Answer) -> None:
    assert team(marks(TEAM), silent).confidence == team(marks(TEAM)).confidence


def test_unsure_marks_weigh_less() -> None:
    unsure = marks(replace(TEAM, sure=False))
    assert team(unsure, unsure).confidence < team(marks(TEAM), unsure).confidence < team(*[marks(TEAM)] * 2).confidence


def test_one_voice_weighs_as_one() -> None:
    friends, alone = team(*[marks(FULL, voice="v")] * 4), team(marks(FULL))
    assert friends.confidence == pytest.approx(alone.confidence)
    assert friends.links[0].confidence == pytest.approx(alone.links[0].confidence)
    assert team(marks(TEAM, voice="v"), *[votes(0, TEAM, voice="v")] * 3).confidence <= alone.confidence


def test_a_mark_given_twice_counts_once() -> None:
    assert team(marks(FULL, FULL)) == team(marks(FULL))


def test_a_hint_takes_more_than_two_to_settle() -> None:
    accepts = marks(KNOWN, hints=[KNOWN])
    assert team(accepts, accepts).confidence < 0.9 <= team(*[accepts] * 4).confidence
    assert link(accepts, accepts).confidence < 0.9 <= link(*[accepts] * 4).confidence


def test_ignoring_a_hint_says_more_than_missing_a_name() -> None:
    assert team(marks(TEAM), marks(hints=[TEAM])).confidence < team(marks(TEAM), marks()).confidence


def test_a_hint_that_nobody_took_is_no_candidate() -> None:
    assert judge(marks(hints=[TEAM])).candidates == []
    assert judge(marks(hints=[TEAM], partial=True)).candidates == []


def test_rival_edges_compete_and_votes_decide() -> None:
    dispute = [marks(TEAM), marks(THE_TEAM)]
    assert sum(c.confidence for c in judge(*dispute).candidates) <= 1
    for choice, winner in enumerate([TEAM, THE_TEAM]):
        [label] = judge(*dispute, *[votes(choice, TEAM, THE_TEAM)] * 3).labels()
        assert label.start == winner.start
        assert (label.confidence or 0) >= 0.9


def test_votes_decide_a_type() -> None:
    place = replace(TEAM, type="a type of our own")
    dispute = [marks(TEAM), marks(place)]
    assert team(*dispute).confidence < 0.6
    decided = team(*dispute, *[votes(1, TEAM, place)] * 2)
    assert (decided.type, decided.supporters) == (place.type, [1, 2, 3])
    assert decided.confidence >= 0.9


def test_votes_for_none_reject_a_mark() -> None:
    assert team(marks(TEAM), marks(), *[votes(None, TEAM)] * 2).confidence < 0.1


@pytest.mark.parametrize("mark", [FULL, KNOWN])
def test_two_strangers_settle_a_link_and_one_does_not(mark: Mention) -> None:
    assert link(marks(mark)).confidence < 0.9 <= link(marks(mark), marks(mark)).confidence


def test_a_type_alone_abstains_on_the_link() -> None:
    assert link(marks(FULL), marks(TEAM)) == link(marks(FULL))


def test_spellings_agree_and_the_best_supported_is_the_reading() -> None:
    typo = replace(TEAM, entity="the indiana hoosers", description="college teams", url="https://example.org")
    [found] = team(marks(typo), marks(FULL), marks(FULL)).links
    assert found.reading == replace(FULL, description=typo.description, url=typo.url)
    assert found.supporters == [0, 1, 2]


def test_a_bare_name_does_not_join_two_qualified_ones() -> None:
    names = ["Paris", "Paris, Texas", "Paris, France"]
    assert len(team(*[marks(replace(TEAM, entity=name)) for name in names]).links) == 2


def test_a_new_name_is_the_known_entity_of_that_name() -> None:
    [found] = team(marks(FULL), marks(KNOWN)).links
    assert found.reading.entity_id == "e1"


def test_two_known_entities_are_never_one_link() -> None:
    found = team(marks(FULL), marks(KNOWN), marks(replace(KNOWN, entity_id="e2"))).links
    assert {each.reading.entity_id for each in found} == {"e1", "e2"}


@pytest.mark.parametrize("copies", [2, 3, 8])
def test_a_copied_name_needs_a_vote(copies: int) -> None:
    lazy = [marks(COPY)] * copies
    assert not link(*lazy).named
    assert link(*lazy).confidence < 0.9
    assert judge(*lazy).labels()[0].entity is None
    confirmed = link(*lazy, votes(0, replace(COPY, copied=False), TEAM))
    assert confirmed.named
    assert confirmed.confidence >= 0.9


def test_a_copied_name_yields_to_a_fuller_one() -> None:
    assert judge(*[marks(COPY)] * 5, marks(FULL)).labels()[0].entity == FULL.entity


def test_a_vote_for_the_type_alone_backs_the_span_and_not_the_link() -> None:
    before, after = team(marks(FULL)), team(marks(FULL), votes(1, FULL, TEAM))
    assert after.confidence > before.confidence
    assert after.links[0].confidence < 0.5


def test_a_link_on_a_slightly_different_edge_counts() -> None:
    found = link(marks(FULL), marks(TEAM), marks(replace(THE_TEAM, entity=FULL.entity)))
    assert (found.reading, found.supporters) == (FULL, [0, 2])
    assert found.confidence >= 0.9


def test_yes_and_no_votes_on_a_link() -> None:
    yes, no = votes(0, KNOWN), votes(None, KNOWN)
    assert link(yes, yes, yes, no).confidence > 0.5 > link(yes, no, no).confidence


def test_each_whole_answer_makes_a_missed_name_less_likely() -> None:
    chances = [judge(*[marks()] * readers).missed for readers in range(4)]
    assert chances == sorted(set(chances), reverse=True)
    assert judge(marks(partial=True), votes(0, TEAM)).missed == chances[0]


def test_reference_outranks_the_answers() -> None:
    [verdict] = infer(Model(), [Case("1", TEXT, [marks(THE_TEAM)] * 3, [KNOWN])])
    assert verdict.labels() == [replace(KNOWN, confidence=1, link_confidence=1)]
    assert verdict.missed == 0

import pytest

from corpus.records import Answer, Mention, Vote
from scoring.consensus import fit, infer
from scoring.doubts import Knowledge, find_doubts
from scoring.verdicts import Case
from store.settings import ProjectSettings

TEXT = "Ann met Bob in the park"
NAMES = [Mention(0, 3, "PERSON"), Mention(8, 11, "PERSON")]
GOOD, IDLE = [f"good{n}" for n in range(4)], [f"idle{n}" for n in range(9)]


def case(id, good, idle):
    return Case(id, TEXT, [Answer(id, player, NAMES if player in GOOD else []) for player in (*good, *idle)])


@pytest.fixture(scope="module")
def model():
    return fit([case(str(n), GOOD, [IDLE[n % 9]]) for n in range(900)])


@pytest.mark.parametrize(("proposer", "entity"), [(IDLE[0], None), ("newcomer", "Supogufi")])
def test_votes_cannot_carry_a_name_that_only_an_ignored_player_put_forward(model, proposer, entity):
    link = Mention(0, 3, "PERSON", "Supogufi")
    text = case("t", GOOD[:2], [])
    text.answers.append(Answer("t", proposer, [link]))
    text.answers += [Answer("t", f"voter{n}", [], vote=Vote([link, NAMES[0]], 0)) for n in range(4)]
    [verdict] = infer(model, [text])
    assert verdict.labels()[0].entity == entity


def test_players_whom_the_model_ignores_do_not_use_up_a_texts_answers(model):
    cases = [case("unread", [], IDLE), case("once", GOOD[:1], IDLE), case("enough", GOOD, IDLE)]
    verdicts = infer(model, cases)
    assert {verdict.unheard for verdict in verdicts} == {frozenset(IDLE)}
    doubts = [
        find_doubts(*each, Knowledge(), ProjectSettings(), blind=False) for each in zip(cases, verdicts, strict=True)
    ]
    assert [(each.status, each.marks) for each in doubts] == [("open", 2), ("open", 1), ("finished", 0)]

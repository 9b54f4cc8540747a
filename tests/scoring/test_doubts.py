from corpus.records import Answer, Mention
from scoring.consensus import fit, infer
from scoring.doubts import Knowledge, find_doubts
from scoring.verdicts import Case
from store.settings import ProjectSettings

TEXT = "Ann met Bob in the park"
NAMES = [Mention(0, 3, "PERSON"), Mention(8, 11, "PERSON")]
GOOD, IDLE = [f"good{n}" for n in range(4)], [f"idle{n}" for n in range(9)]


def case(id, good, idle):
    return Case(id, TEXT, [Answer(id, player, NAMES if player in GOOD else []) for player in (*good, *idle)])


def test_players_whom_the_model_ignores_do_not_use_up_a_texts_answers():
    model = fit([case(str(n), GOOD, [IDLE[n % 9]]) for n in range(900)])
    cases = [case("unread", [], IDLE), case("once", GOOD[:1], IDLE), case("enough", GOOD, IDLE)]
    verdicts = infer(model, cases)
    assert {verdict.unheard for verdict in verdicts} == {frozenset(IDLE)}
    doubts = [
        find_doubts(*each, Knowledge(), ProjectSettings(), blind=False) for each in zip(cases, verdicts, strict=True)
    ]
    assert [(each.status, each.marks) for each in doubts] == [("open", 2), ("open", 1), ("finished", 0)]

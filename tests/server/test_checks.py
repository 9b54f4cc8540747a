from random import Random

import msgspec

from corpus.records import Entity, Text
from game.messages import Mark, MarkMove
from kb.importing import import_entities
from matchmaking.dealer import Pick
from matchmaking.dealing import make_rounds
from server.dataset.importing import import_texts
from server.profiles.standings import read_standings
from tests.players import Crowd, mark
from tests.site import mention

TEXT = "Another evening with the Bard in Oslo"
BARD, OSLO = mark(TEXT, "Bard"), mark(TEXT, "Oslo", "LOCATION")


def grades(crowd):
    with crowd.engine.connect() as db:
        return {standing.member_id: standing.grade for standing in read_standings(db, crowd.project.id)}


def test_a_text_settled_beyond_doubt_becomes_a_check_only_if_it_is_reserved(any_site):
    for share in (0, 1):
        crowd = Crowd(any_site.engine, any_site.project([TEXT], name=f"p{share}", check_share=share, blind_share=1))
        while crowd.stock("t0"):
            crowd.mark("t0", BARD, OSLO)
        assert bool(crowd.stock("t0", check=True)) == share
    lazy = crowd.seat()
    crowd.mark("t0", seat=lazy, check=True)
    assert {member for member, grade in grades(crowd).items() if grade.checks_failed} == {lazy.member_id}


def test_a_check_that_trusted_players_fail_is_retired_and_its_penalties_refunded(any_site):
    crowd = Crowd(any_site.engine, any_site.project([]))
    import_texts(any_site.engine, crowd.project, [Text("r", TEXT, mentions=[mention(TEXT, "evening")])], reference=True)
    failures = []
    while crowd.stock("r", check=True):
        crowd.mark("r", BARD, OSLO, check=True)
        failures.append(sum(grade.checks_failed for grade in grades(crowd).values()))
        assert len(failures) < 9
    assert failures == [1, 2, 3, 0]


def test_a_check_looks_like_any_other_round(any_site):
    crowd = Crowd(any_site.engine, any_site.project([]))
    labels = [mention(TEXT, "Bard", entity="William Shakespeare"), mention(TEXT, "Oslo", "LOCATION", "Oslo")]
    import_texts(any_site.engine, crowd.project, [Text("r", TEXT, mentions=labels)], reference=True)
    crowd.mark("r", BARD, OSLO, check=True)
    pick, catalog = Pick(crowd.stock("r", check=True)), crowd.catalog()
    rounds = [make_rounds([pick], 1, catalog, crowd.project.settings, Random(seed))[0] for seed in range(60)]
    for feature in (lambda r: r.recording, lambda r: r.taboo, lambda r: r.hints[0]):
        assert {bool(feature(round)) for round in rounds} == {True, False}
    assert not any(b"check" in msgspec.json.encode(round.view(0)) for round in rounds)


def test_each_seat_has_its_own_decoy_which_it_cannot_see_and_pays_for_accepting(any_site):
    crowd = Crowd(any_site.engine, any_site.project([TEXT, "Sunny in Lima"], decoy_share=1))
    import_entities(any_site.engine, crowd.project.id, [Entity("Oslo", "LOCATION"), Entity("Lima", "LOCATION")])
    picks = [Pick(crowd.stock("t0")), Pick(crowd.stock("t1"))]
    dealt = (make_rounds(picks, 2, crowd.catalog(), crowd.project.settings, Random(seed)) for seed in range(30))
    rounds = [round for rounds in dealt for round in rounds if round.passage.body == TEXT]
    decoys = {(TEXT[hint.start : hint.end], hint.entity) for round in rounds for hint in round.hints[0] if hint.decoy}
    assert decoys == {("evening", None), ("with", None), ("Oslo", "Lima")}
    assert any(round.hints[0] != round.hints[1] for round in rounds)
    assert b"decoy" not in msgspec.json.encode(rounds[0].view(0))

    stamps = [Mark(h.first, h.last, h.type, h.entity and h.entity.id) for h in rounds[0].view(0).hints]
    match = crowd.move(crowd.deal(rounds[0], [crowd.seat()]), 0, MarkMove(stamps, match="", round=0))
    assert match.points(0) == -20


def test_a_challenged_taboo_mention_pays_nothing_and_goes_to_a_vote(any_site):
    crowd = Crowd(any_site.engine, any_site.project([TEXT]))
    crowd.mark("t0", BARD, OSLO)
    crowd.mark("t0", BARD)
    assert [TEXT[taboo.start : taboo.end] for taboo in crowd.stock("t0").brief.taboo] == ["Bard"]
    match = crowd.mark("t0", mark(TEXT, "Bard", "OTHER"), challenges=[0])
    [reveal] = match.reveals[0]
    assert (reveal.points, len(reveal.mine.marks)) == (0, 1)
    brief = crowd.stock("t0").brief
    assert brief.taboo == []
    assert brief.marks or 25 in {question.options[0].start for question in brief.questions}

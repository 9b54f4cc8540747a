import time

import pytest
from sqlalchemy import delete

from corpus.errors import Refusal
from corpus.records import Entity
from game.messages import ChooseMove
from kb import curation
from kb.duplicates import open_pairs
from kb.importing import import_entities
from kb.search import search
from matchmaking.pairs import Pairs
from server.dataset.exporting import export_answers, export_texts
from store.tables import texts
from tests.players import Crowd, mark

POSTS = ["Hot day in the Valley of the Sun", "Landed at last in PHX", "Back to PHX again"]


@pytest.fixture
def crowd(any_site):
    """Players have made one city twice."""
    crowd = Crowd(any_site.engine, any_site.project(POSTS, check_share=0))
    for _ in range(3):
        crowd.mark("t0", mark(POSTS[0], "Valley of the Sun", "LOCATION", "Phoenix, Arizona"))
    for _ in range(3):
        crowd.mark("t1", mark(POSTS[1], "PHX", "LOCATION", "Phoenix"))
    return crowd


def do(crowd, action, entity_id, *arguments, **fields):
    with crowd.engine.begin() as db:
        action(db, crowd.project.id, entity_id, *arguments, None, **fields)
    crowd.labeller.catch_up()


def links(crowd):
    return [(text.mentions[0].entity, text.mentions[0].entity_id) for text in export_texts(crowd.engine, crowd.project)]


def found(crowd, query):
    return [entry.name for entry in search(crowd.catalog(), query)]


def vote(crowd, choice):
    pairs = Pairs()
    with crowd.engine.connect() as db:
        pairs.read(db, crowd.project.id)
    match = crowd.deal(pairs.pick(set(), time.time()), [crowd.seat()])
    return crowd.move(match, 0, ChooseMove(choice, match="", round=0))


def test_three_votes_merge_a_proposed_pair_and_exports_follow(crowd):
    full, _ = links(crowd)
    first = vote(crowd, 0)
    shown = first.deal.rounds[0].view(0).profiles
    assert {(each.entity.name, *each.aliases, each.post.words[0]) for each in shown} == {
        ("Phoenix, Arizona", "Valley of the Sun", "Hot"),
        ("Phoenix", "PHX", "Landed"),
    }
    assert vote(crowd, 0).points(0) == 20
    assert found(crowd, "phx") == ["Phoenix"]
    vote(crowd, 0)
    assert found(crowd, "phx") == found(crowd, "phoenix") == ["Phoenix, Arizona"]
    assert links(crowd) == [full, full]
    assert len(list(export_answers(crowd.engine, crowd.project))) == 6


def test_two_votes_keep_a_pair_apart_for_good(crowd):
    vote(crowd, 1)
    vote(crowd, 1)
    assert len(set(links(crowd))) == 2
    with crowd.engine.connect() as db:
        assert open_pairs(db, crowd.project.id) == []


def test_a_merge_reaches_answers_that_named_the_id_and_a_split_restores_all(crowd):
    (_, full), (_, short) = links(crowd)
    for _ in range(2):
        crowd.mark("t2", mark(POSTS[2], "PHX", entity_id=short))
    before = links(crowd)
    do(crowd, curation.merge, short, full)
    assert set(links(crowd)) == {("Phoenix, Arizona", full)}
    assert short not in {answer.mentions[0].entity_id for answer in export_answers(crowd.engine, crowd.project)}
    with pytest.raises(Refusal, match="itself"):
        do(crowd, curation.merge, full, short)
    do(crowd, curation.split, short)
    assert links(crowd) == before
    assert found(crowd, "phx") == ["Phoenix"]
    with crowd.engine.connect() as db:
        assert [change.action for change in curation.history(db, crowd.project.id, short)] == ["split", "merge"]


def test_imported_aliases_go_with_a_merge_and_come_back(crowd):
    import_entities(crowd.engine, crowd.project.id, [Entity("Pumpkinville", "LOCATION", "old", aliases=["Mill City"])])
    do(crowd, curation.merge, "old", links(crowd)[0][1])
    assert found(crowd, "mill city") == found(crowd, "pumpkinville") == ["Phoenix, Arizona"]
    do(crowd, curation.split, "old")
    assert found(crowd, "mill city") == ["Pumpkinville"]


def test_an_entity_can_be_restored_after_one_of_its_texts_was_deleted(crowd):
    import_entities(crowd.engine, crowd.project.id, [Entity("Sky Harbor", "LOCATION", "airport")])
    do(crowd, curation.merge, links(crowd)[1][1], "airport")
    do(crowd, curation.delete, "airport")
    with crowd.engine.begin() as db:
        db.execute(delete(texts).where(texts.c.source_id == "t1"))
    do(crowd, curation.restore, "airport")
    assert found(crowd, "sky harbor") == ["Sky Harbor"]


def test_restoring_an_entity_links_a_text_that_named_it_only_while_it_was_deleted(crowd):
    entity_id = links(crowd)[1][1]
    do(crowd, curation.delete, entity_id)
    for _ in range(2):
        crowd.mark("t2", mark(POSTS[2], "PHX", entity_id=entity_id))
    assert links(crowd)[2] == (None, None)
    do(crowd, curation.restore, entity_id)
    assert links(crowd)[2] == ("Phoenix", entity_id)


def test_a_rename_keeps_the_id_and_a_deletion_drops_only_the_link(crowd):
    entity_id = links(crowd)[1][1]
    do(crowd, curation.edit, entity_id, name="Sky Harbor", type="LOCATION")
    assert links(crowd)[1] == ("Sky Harbor", entity_id)
    do(crowd, curation.delete, entity_id)
    assert links(crowd)[1] == (None, None)
    assert found(crowd, "phx") == []
    assert [text.status for text in export_texts(crowd.engine, crowd.project)] == ["finished"] * 2
    do(crowd, curation.restore, entity_id)
    assert links(crowd)[1] == ("Sky Harbor", entity_id)
    assert found(crowd, "phx") == ["Sky Harbor"]
    with pytest.raises(Refusal, match="http"):
        do(crowd, curation.edit, entity_id, name="A", type="LOCATION", url="javascript:alert(1)")

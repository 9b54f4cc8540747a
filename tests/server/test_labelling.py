import pytest
from sqlalchemy import delete, select

from corpus.records import Text
from corpus.tokens import Tokens
from game.messages import MarkMove, PassMove
from kb.hints import suggest
from kb.search import search
from matchmaking.dealer import Pick
from server.dataset.exporting import export_texts
from server.dataset.importing import import_texts
from server.statistics.listing import Asked, list_texts
from store.revisions import mark_stale, next_revision
from store.tables import moves, texts
from tests.players import Crowd, mark
from tests.site import mention

BARD = "Another evening with the Bard"
OSLO = "Rain again in Oslo"


@pytest.fixture
def start(any_site):
    return lambda *posts, **settings: Crowd(any_site.engine, any_site.project(posts, **settings))


def names(crowd, query):
    return [entry.name for entry in search(crowd.catalog(), query)]


def status(crowd, text_id):
    with crowd.engine.connect() as db:
        return db.scalar(select(texts.c.status).where(texts.c.source_id == text_id))


def bard(text=BARD, **more):
    return mark(text, "Bard", new="William Shakespeare", **more)


def test_a_third_voice_promotes_an_alias_and_later_posts_get_the_hint_with_its_note(start):
    crowd = start(BARD)
    crowd.mark("t0", bard(note="of Avon"))
    crowd.mark("t0", bard())
    assert names(crowd, "bard") == []
    crowd.choose("t0", lambda spot: spot.entity)
    assert names(crowd, "bard") == names(crowd, "shakesp") == ["William Shakespeare"]
    assert status(crowd, "t0") == "finished"
    [hint] = suggest(crowd.catalog(), Tokens("The Bard's birthday"))
    assert (hint.start, hint.end, hint.entity, hint.note) == (4, 8, "William Shakespeare", "of Avon")


def test_voices_are_counted_over_all_texts_and_the_waiting_text_then_finishes(start):
    crowd = start(BARD, "Quoting the Bard")
    crowd.mark("t0", bard())
    crowd.mark("t0", bard())
    crowd.mark("t1", bard("Quoting the Bard"))
    assert names(crowd, "bard") == ["William Shakespeare"]
    assert (status(crowd, "t0"), status(crowd, "t1")) == ("finished", "open")


def test_one_voice_settles_nothing_however_often_it_speaks(start):
    crowd = start(BARD)
    for _ in range(4):
        crowd.mark("t0", bard(), seat=crowd.seat(voice="one address"))
    assert names(crowd, "bard") == []
    assert list(export_texts(crowd.engine, crowd.project)) == []


def test_a_copied_name_needs_a_vote_and_equal_names_alone_never_merge(start):
    crowd = start(OSLO, OSLO + " today", OSLO + " tonight")
    for text_id in ("t0", "t1", "t2"):
        crowd.mark(text_id, mark(OSLO, "Oslo", "LOCATION", "Oslo"))
        crowd.mark(text_id, mark(OSLO, "Oslo", "LOCATION", "Oslo"))
    assert names(crowd, "oslo") == []
    while crowd.stock("t0"):
        crowd.choose("t0", lambda spot: spot.entity)
    assert names(crowd, "oslo") == ["Oslo"]

    # The first vote on each of the others was framed before the KB had an Oslo.
    crowd.choose("t1", lambda spot: spot.entity)
    while crowd.stock("t1"):
        crowd.choose("t1", lambda spot: spot.entity and spot.entity.id)
    assert names(crowd, "oslo") == ["Oslo"]
    while crowd.stock("t2"):
        crowd.choose("t2", lambda spot: spot.entity and not spot.entity.id)
    assert names(crowd, "oslo") == ["Oslo", "Oslo"]
    first, same, namesake = (text.mentions[0].entity_id for text in export_texts(crowd.engine, crowd.project))
    assert first == same != namesake


def test_a_promotion_is_withdrawn_when_its_support_goes(start):
    crowd = start(BARD)
    for _ in range(3):
        crowd.mark("t0", bard())
    assert names(crowd, "bard") == ["William Shakespeare"]
    with crowd.engine.begin() as db:
        next_revision(db)
        db.execute(delete(moves).where(moves.c.id == 3))
        mark_stale(db, db.scalars(select(texts.c.id)).all())
    crowd.labeller.catch_up()
    assert names(crowd, "bard") == names(crowd, "william") == []
    assert status(crowd, "t0") == "open"


def test_a_settled_mention_is_taboo_but_never_in_the_blind_sample(any_site):
    text = "The Bard never saw Oslo"
    for blind_share, expected in ((0, ["William Shakespeare"]), (1, [])):
        crowd = Crowd(any_site.engine, any_site.project([text], name=f"p{blind_share}", blind_share=blind_share))
        crowd.mark("t0", bard(text), mark(text, "Oslo", "LOCATION"))
        crowd.mark("t0", bard(text), mark(text, "Oslo", "OTHER"))
        crowd.mark("t0", bard(text))
        assert [taboo.entity for taboo in crowd.stock("t0").brief.taboo] == expected


def test_a_text_that_stays_in_doubt_or_that_everyone_passes_is_disputed(start):
    crowd = start(OSLO, BARD, most_answers=4)
    for type in ("LOCATION", "OTHER") * 2:
        crowd.mark("t0", mark(OSLO, "Oslo", type))
        crowd.move(crowd.deal(Pick(crowd.stock("t1")), [crowd.seat()]), 0, PassMove(match="", round=0))
    assert status(crowd, "t0") == status(crowd, "t1") == "disputed"


def test_a_text_that_every_active_player_has_seen_is_disputed_until_a_new_one_comes(start):
    crowd = start(BARD, OSLO)
    match = crowd.deal(Pick(crowd.stock("t0")), [crowd.seat(), crowd.seat()])
    match = crowd.move(match, 0, MarkMove([bard()], match="", round=0))
    crowd.move(match, 1, MarkMove([], match="", round=0))
    assert [text.status for text in export_texts(crowd.engine, crowd.project)] == ["disputed"]
    crowd.mark("t1")
    assert [text.status for text in export_texts(crowd.engine, crowd.project)] == ["open"]


def test_reference_links_enter_the_kb_at_once_and_a_long_title_is_one_hint(start):
    crowd = start()
    text = "Hail the Maid of Orléans, The Scourge of the English, in Orléans"
    labels = [
        mention(text, "Maid of Orléans", entity="Joan of Arc"),
        mention(text, "The Scourge of the English", entity="Joan of Arc"),
        mention(text, "English", "OTHER", "English people"),
    ]
    import_texts(crowd.engine, crowd.project, [Text("r", text, mentions=labels)], reference=True)
    assert names(crowd, "joan") == ["Joan of Arc"]
    hints = suggest(crowd.catalog(), Tokens("The Scourge of the English is back, the maid of orleans"))
    assert [(hint.start, hint.end, hint.entity) for hint in hints] == [(0, 26, "Joan of Arc"), (40, 55, "Joan of Arc")]


def test_a_vote_decides_between_two_spellings_before_one_enters_the_kb(start):
    crowd = start(BARD)
    crowd.mark("t0", mark(BARD, "Bard", new="William Shakesppeare"))
    crowd.mark("t0", bard())
    crowd.choose("t0", lambda spot: spot.entity and spot.entity.name == "William Shakespeare")
    assert names(crowd, "bard") == ["William Shakespeare"]


def test_the_desks_list_agrees_with_exports_on_what_every_player_has_seen(start):
    crowd = start(BARD, OSLO)
    crowd.mark("t0", bard())
    crowd.mark("t0")
    with crowd.engine.connect() as db:
        for asked in (Asked(status="disputed"), Asked(status="disputed", sort="status"), Asked("bard", sort="status")):
            listing = list_texts(db, crowd.project.id, asked)
            assert [(row.source_id, row.status) for row in listing.rows] == [("t0", "disputed")]
            assert listing.counts == {"open": 1, "disputed": 1}

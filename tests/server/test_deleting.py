import asyncio

import pytest
from sqlalchemy import select

from corpus.records import Text
from game.messages import Play
from kb.search import search
from matchmaking.dealer import Pick
from server.dataset import deleting
from server.simulation.client import Disconnected
from store.tables import metadata, seats
from tests.players import Crowd, Tab, mark

SECRET = "Zyzzyva told the Bard all about it"


def holds(engine, words):
    with engine.connect() as db:
        return {name for name, table in metadata.tables.items() if words in repr(db.execute(select(table)).all())}


def test_a_deleted_text_leaves_no_quotation_or_note_and_takes_only_its_own_support(any_site):
    posts = [Text("a", SECRET), Text("b", "So did the Bard", "a"), Text("c", "Only the Swan")]
    crowd = Crowd(any_site.engine, any_site.project(posts))
    for text, words, note in zip(posts, ("Bard", "Bard", "Swan"), ("zyzzyva said so", "", ""), strict=True):
        for _ in range(3):
            if crowd.stock(text.id):
                crowd.mark(text.id, mark(text.text, words, new=f"William the {words}", note=note))
    assert holds(any_site.engine, "yzzyva") >= {"texts", "matches", "moves", "aliases", "evidence"}
    assert "Deleted 2 texts. 1 of" in any_site.run("delete", "a", "c", "x").stderr
    assert holds(any_site.engine, "yzzyva") == set()
    assert search(crowd.catalog(), "swan") == []
    assert [(text["id"], len(text["mentions"])) for text in any_site.export("--all")] == [("b", 1)]


def test_a_text_leaves_play_before_its_matches_are_sought_so_that_none_is_dealt_too_late(site, monkeypatch):
    crowd = Crowd(site.engine, site.project([SECRET]))
    stock, late = crowd.stock("t0"), []

    def deal_before_hearing(seconds):
        assert crowd.stock("t0") is None
        late.append(crowd.deal(Pick(stock), [crowd.seat()]))

    monkeypatch.setattr(deleting.time, "sleep", deal_before_hearing)
    assert deleting.delete_texts(site.engine, crowd.project, ["t0"]) == len(late) == 1
    assert holds(site.engine, "yzzyva") == set()
    with site.engine.connect() as db:
        assert db.scalar(select(seats.c.ended_at))


async def test_a_running_game_follows_a_deletion_a_pause_and_the_end_of_its_project(any_site):
    project = any_site.project([SECRET, "Another post"], rounds=2)
    other = any_site.project(["Elsewhere"], name="other")
    any_site.serve()
    tab = await Tab(any_site, project).open()
    await tab.play(solo=True)
    move = tab.move()
    await asyncio.to_thread(any_site.run, "delete", "t0", "--project", "main")
    assert not (await tab.client.call("move", move)).ok
    await tab.open()
    assert tab.now.over
    await asyncio.sleep(1)
    newcomer = await Tab(any_site, project).open()
    assert (await newcomer.play(solo=True)).match.rounds == 1

    await asyncio.to_thread(any_site.run, "project", "paused=true", "--project", "main")
    await asyncio.sleep(1)  # the server follows changes five times a second
    assert "paused" in (await tab.client.call("play", Play())).error
    await asyncio.to_thread(any_site.run, "delete", "--whole-project", "--project", "main")
    with pytest.raises(Disconnected):
        while True:
            await asyncio.wait_for(tab.client.next_event(), 30)
    assert holds(any_site.engine, "Another") == set()
    assert (await (await Tab(any_site, other).open()).play(solo=True)).state == "playing"

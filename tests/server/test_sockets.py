import asyncio
import os
import signal

import psutil
import pytest
from sqlalchemy import text

from game.messages import Hello, Leave, News, PassMove, Progress, Search
from server.simulation.client import Client, Disconnected, Refused, sign_in_guest
from store.counts import count_project
from tests.players import Tab, mark, meet

POSTS = [f"Post {number} is about the Bard" for number in range(12)]


def bard(tab, **more):
    return mark(tab.view.post, "Bard", new="William Shakespeare", **more)


async def test_two_players_agree_and_are_paid_for_span_type_and_link(any_site):
    project = any_site.project(POSTS, rounds=2)
    any_site.serve()
    one, other = await meet(any_site, project)
    for number in range(2):
        await one.send(one.move(bard(one)))
        await other.send(other.move(bard(other)))
        reveal, _ = await one.reveal(), await other.reveal()
        assert [award.reason for award in reveal.awards] == ["span", "type", "link", "combo"][: 3 + number]
        assert reveal.partner.name == other.snapshot.me.name
    assert one.now.over
    assert one.now.points == 125
    assert (await Tab(any_site, project, one.cookie).open()).snapshot.me.points == 125


async def test_nothing_of_the_partners_answer_leaves_the_server_before_the_reveal(any_site):
    # With one voice enough for everything, the partner's answer alone would enter the KB at once.
    project = any_site.project(POSTS[:1], settle_voices=1, promote_voices=1, settle_confidence=0.5)
    any_site.serve()
    one, other = await meet(any_site, project)
    await other.send(other.move(mark(other.view.post, "Bard", new="Zyzzyva", note="zyzzyva"), comment="zyzzyva"))
    assert (await one.expect(Progress)).partner_locked
    # The answer reaches the labels, which only staff see.
    async with asyncio.timeout(30):
        while True:
            with any_site.engine.connect() as db:
                if b"Zyzzyva" in (db.scalar(text("SELECT labels FROM texts")) or b""):
                    break
            await asyncio.sleep(0.05)
    again = await Tab(any_site, project, one.cookie).open()
    twin = await Tab(any_site, project, one.cookie).open(tab="2", elsewhere="second-player")
    await twin.play(solo=True)
    await twin.send(PassMove(match=twin.now.match, round=0))
    await twin.reveal()
    assert not (await again.client.call("search", Search("zyz"))).entities
    assert "zyzzyva" not in "".join(one.client.frames + again.client.frames + twin.client.frames).lower()

    await again.send(again.move(mark(again.view.post, "Bard", new="Zyzzyva")))
    assert (await again.reveal()).theirs.marks[0].note == "zyzzyva"
    assert (await again.expect(News)).promotions[0].entity.name == "Zyzzyva"


async def test_an_answer_resent_after_a_lost_acknowledgement_counts_once(any_site):
    project = any_site.project(POSTS, rounds=2)
    any_site.serve()
    one, other = await meet(any_site, project)
    move = one.move(bard(one))
    await asyncio.gather(one.send(move), one.send(move))
    await one.client.close()
    await one.open()
    assert one.now.locked
    assert one.snapshot.match.mine.marks[0].entity.name == "William Shakespeare"
    await one.send(move)
    await other.send(other.move(bard(other)))
    await one.reveal()
    await one.send(move)
    await one.open()
    assert (one.now.round, one.now.points, len(one.snapshot.match.past)) == (1, 60, 1)
    assert count_project(any_site.engine, project.id).answers == 2


async def test_every_acknowledged_answer_outlives_sigkill_and_the_match_resumes(any_site):
    project = any_site.project([f"Post {number} is about the Bard" for number in range(400)], rounds=40)
    server = any_site.serve()
    tabs = [await Tab(any_site, project).open() for _ in range(6)]
    acknowledged = []

    async def keep_answering(tab):
        await tab.play(solo=True)
        while True:
            comment = f"{tab.now.match} {tab.now.round}"
            await tab.send(tab.move(bard(tab), comment=comment))
            acknowledged.append(comment)
            if len(acknowledged) == 100:
                os.kill(server.pid, signal.SIGKILL)
            await tab.reveal()

    children = psutil.Process(server.pid).children()
    endings = await asyncio.gather(*map(keep_answering, tabs), return_exceptions=True)
    assert all(isinstance(ending, Disconnected) for ending in endings), endings
    _, alive = psutil.wait_procs(children, timeout=10)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)

    any_site.serve()
    stored = [answer["comment"] for answer in any_site.export("--answers")]
    assert set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored))
    tab = await tabs[0].open()
    assert tab.now.round == sum(comment.startswith(tab.now.match) for comment in stored)
    await tab.send(tab.move(bard(tab)))


async def test_a_malformed_message_gets_an_error_and_the_match_goes_on(site):
    project = site.project(POSTS)
    site.serve()
    one, other = await meet(site, project)
    move = {"kind": "mark", "match": one.now.match, "round": 0}
    person = {"first": 0, "last": 0, "type": "PERSON"}
    for event, *data in [
        ("move",),
        ("move", None),
        ("move", "text"),
        ("move", move, move),
        ("move", move),
        ("move", move | {"marks": [], "round": 3}),
        ("move", move | {"marks": [], "match": "another"}),
        ("move", move | {"marks": [person | {"last": 99}]}),
        ("move", move | {"marks": [person | {"first": 1}]}),
        ("move", move | {"marks": [person | {"first": -1}]}),
        ("move", move | {"marks": [person | {"type": "ANIMAL"}]}),
        ("move", move | {"marks": [person | {"entity_id": "nobody"}]}),
        ("move", move | {"marks": [person | {"start": 0}]}),
        ("move", move | {"marks": [person, person]}),
        ("move", move | {"marks": [person | {"note": "x" * 201}]}),
        ("move", move | {"marks": [person | {"new": {"name": "A", "url": "javascript:alert(1)"}}]}),
        ("move", move | {"kind": "choose", "choice": 0}),
        ("search", {"query": 5}),
        ("dance", {}),
    ]:
        reply = await one.client.call(event, *data)
        assert not reply.ok and reply.error and not reply.retry, (event, data)
    await one.send(one.move(bard(one)))
    await other.send(other.move(bard(other)))
    assert (await one.reveal()).points == 60


async def test_a_pioneer_is_paid_when_a_later_player_agrees_with_the_recording(any_site):
    project = any_site.project(POSTS[:1], lobby_seconds=0.1)
    any_site.serve()
    pioneer = await Tab(any_site, project).open()
    await pioneer.play()
    assert pioneer.now.clock is None
    await pioneer.send(pioneer.move(bard(pioneer)))
    reveal = await pioneer.reveal()
    assert (reveal.partner.kind, reveal.points, reveal.pending) == ("machine", 0, 60)
    assert (await pioneer.play()).state == "exhausted"

    # A restart also shows that the working set is rebuilt from the database.
    any_site.export()
    any_site.server.stop()
    any_site.serve()
    await pioneer.open()
    later = await Tab(any_site, project).open()
    await later.play()
    await later.send(later.move(bard(later)))
    reveal = await later.reveal()
    assert (reveal.partner.kind, reveal.partner.name, reveal.points) == ("recorded", pioneer.snapshot.me.name, 60)
    assert (await pioneer.expect(News)).points == 60


async def test_when_the_partner_leaves_the_match_goes_on_solo(any_site):
    project = any_site.project(POSTS, rounds=3)
    any_site.serve()
    one, other = await meet(any_site, project)
    await one.send(one.move(bard(one)))
    assert (await other.client.call("leave", Leave())).ok
    assert (await one.reveal()).partner.kind == "machine"
    assert (one.now.round, one.now.partner, one.now.clock) == (1, None, None)
    await other.expect(Progress, lambda progress: progress.over)
    assert (await other.play(solo=True)).match.now.match != one.now.match


async def test_the_server_times_out_a_silent_player(any_site):
    project = any_site.project(POSTS)
    any_site.serve(clock_speed=100)
    one, other = await meet(any_site, project)
    late = other.move()
    await one.send(one.move(bard(one)))
    assert (await other.reveal()).mine.silent
    assert "closed" in (await other.client.call("move", late)).error


async def test_only_a_signed_in_member_from_our_own_origin_may_connect(site):
    project, secret = site.project(POSTS), site.project(POSTS, name="secret")
    port = site.serve().port
    cookie = await sign_in_guest(port, project.key)
    with pytest.raises(Refused):
        await Client.connect(port, cookie, Hello(project.key), origin="http://elsewhere.example")
    for token, key in [(None, project.key), ("guess", project.key), (cookie, secret.key), (cookie, "nothing")]:
        with pytest.raises(Refused, match="sign-in"):
            await Client.connect(port, token, Hello(key))
    with pytest.raises(Refused, match="malformed"):
        await Client.connect(port, cookie, {"project": 7})


async def test_two_tabs_play_each_other_as_one_voice(any_site):
    project = any_site.project(POSTS, rounds=1)
    any_site.serve()
    one = await Tab(any_site, project).open(tab="1")
    with pytest.raises(Refused, match="elsewhere"):
        await Tab(any_site, project, one.cookie).open(tab="2")
    other = await Tab(any_site, project, one.cookie).open(tab="2", elsewhere="second-player")
    await asyncio.gather(one.play(), other.play())
    for tab in (one, other):
        await tab.send(tab.move(bard(tab)))
    assert (await one.reveal()).points == 60
    answers = any_site.export("--answers")
    assert len({answer["player"] for answer in answers}) == 2
    assert len({answer["voice"] for answer in answers}) == 1


async def test_in_a_public_project_one_address_is_one_voice(any_site):
    project = any_site.project(POSTS, public=True)
    any_site.serve()
    for address in ("198.18.0.1", "198.18.0.1", "198.18.0.2"):
        tab = await Tab(any_site, project, address=address).open()
        await tab.play(solo=True)
        await tab.send(tab.move())
    voices = [answer["voice"] for answer in any_site.export("--answers")]
    assert voices[0] == voices[1] != voices[2]


async def test_texts_imported_during_play_are_dealt(any_site):
    project = any_site.project(POSTS[:1])
    any_site.serve()
    tab = await Tab(any_site, project).open()
    await tab.play(solo=True)
    await tab.send(tab.move())
    (any_site.folder / "more.jsonl").write_text('{"id": "a", "text": "Parent"}\n{"text": "Late news", "reply_to": "a"}')
    any_site.run("import", "more.jsonl")
    async with asyncio.timeout(30):
        while (await tab.play(solo=True)).state == "exhausted":
            await asyncio.sleep(0.05)
    posts = [tab.view.post]
    await tab.send(tab.move())
    await tab.reveal()
    assert {(*post.thread, *post.words) for post in [*posts, tab.view.post]} == {
        ("Parent",),
        ("Parent", "Late", "news"),
    }


async def test_a_flood_is_told_to_slow_down(site):
    project = site.project(POSTS)
    site.serve(clock_speed=0.01)
    tab = await Tab(site, project).open()
    replies = [await tab.client.call("search", Search("bard")) for _ in range(600)]
    assert all(reply.ok for reply in replies[:500])
    assert replies[-1].retry or replies[-2].retry

"""Several servers on one PostgreSQL and one Redis are one game."""

import asyncio
import os
import signal

import aiohttp
import psutil
import pytest

from game.messages import Leave, Play, Progress
from server.simulation.client import Disconnected, Refused
from store.members import change_member
from tests.cluster.test_relay import until
from tests.players import Tab, mark, play_out

POSTS = [f"the Bard wrote play number {number}" for number in range(40)]


@pytest.fixture
async def two(cluster, redis):
    servers = [cluster.serve(redis_url=redis.url) for _ in range(2)]
    async with asyncio.timeout(20), aiohttp.ClientSession() as web:
        for server in servers:
            while (await (await web.get(f"http://127.0.0.1:{server.port}/ready")).json())["workers"] < 2:
                await asyncio.sleep(0.05)
    return servers


def jobs(server):
    children = psutil.Process(server.pid).children(recursive=True)
    return [each for each in children if each.status() != "zombie" and "server.jobs.labelling" in each.cmdline()]


async def test_players_on_different_workers_meet_and_play(cluster, two):
    project = cluster.project(POSTS, rounds=2, lobby_seconds=20)
    one, other = [await Tab(cluster, project, server=server).open() for server in two]
    await asyncio.gather(one.play(), other.play())
    assert one.now.match == other.now.match
    await one.send(one.move(mark(one.view.post, "Bard")))
    await other.expect(Progress, lambda progress: progress.partner_locked)
    assert 'Bard","type' not in "".join(other.client.frames)
    await other.send(other.move(mark(other.view.post, "Bard")))
    assert [(await tab.reveal()).points for tab in (one, other)] == [30, 30]
    # Each worker stores a last move without knowing of the other's.
    await asyncio.gather(*(tab.send(tab.move()) for tab in (one, other)))
    for tab in (one, other):
        await tab.reveal()
        assert tab.now.over
    ended = one.now.match
    await asyncio.gather(one.play(friend="code"), other.play(friend="code"))
    assert one.now.match == other.now.match != ended and one.snapshot.match.mode == "friendly"
    assert (await other.client.call("leave", Leave())).ok
    await one.expect(Progress, lambda progress: progress.partner is None)
    await play_out(one)
    assert (await other.play(solo=True)).state == "playing"
    await play_out(other)
    assert len({answer["voice"] for answer in cluster.export("--answers")[-4:]}) <= 2


async def test_workers_do_not_ask_for_the_same_answers(cluster, two):
    project = cluster.project(POSTS, rounds=4)
    posts = []
    for server in two:
        tabs = [await Tab(cluster, project, server=server).open() for _ in range(2)]
        posts.append(tabs)
    for tabs in posts:
        await asyncio.gather(*(tab.play() for tab in tabs))
    seen = [(await asyncio.gather(*map(play_out, tabs)))[0] for tabs in posts]
    assert set(seen[0]).isdisjoint(seen[1])


async def test_a_player_is_on_one_worker_at_a_time_and_is_sent_away_from_any(cluster, two):
    project = cluster.project(POSTS, rounds=2)
    first = await Tab(cluster, project, server=two[0]).open(tab="1")
    await first.play(solo=True)
    await first.send(first.move())
    second = Tab(cluster, project, first.cookie, server=two[1])
    with pytest.raises(Refused, match="elsewhere"):
        await second.open(tab="2")
    await second.open(tab="2", elsewhere="take-over")
    assert (second.now.match, second.now.round) == (first.now.match, 1)
    with pytest.raises(Disconnected):
        await first.expect(Play)
    async with aiohttp.ClientSession(headers={"Cookie": f"byname={first.cookie}"}) as web:
        await web.post(f"http://127.0.0.1:{two[0].port}/signout")
    with pytest.raises(Disconnected):
        await second.expect(Play)

    cheat = await Tab(cluster, project, server=two[1]).open()
    with cluster.engine.begin() as db:
        change_member(db, 2, banned=True)
    with pytest.raises(Disconnected):
        await cheat.expect(Play)


async def test_background_jobs_run_once_and_move_on_when_their_worker_dies(two):
    await until(lambda: jobs(two[0]) or jobs(two[1]))
    leader, other = sorted(two, key=lambda server: -len(jobs(server)))
    await asyncio.sleep(3)
    assert (len(jobs(leader)), len(jobs(other))) == (1, 0)
    os.kill(leader.pid, signal.SIGKILL)
    await until(lambda: jobs(other))


def test_several_workers_are_refused_without_redis_or_postgresql(site, monkeypatch):
    monkeypatch.delenv("REDIS_URL", raising=False)
    assert "set REDIS_URL" in site.run("serve", "--workers", 2, check=False).stderr
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1:1")
    assert "need PostgreSQL" in site.run("serve", "--workers", 2, check=False).stderr
    monkeypatch.setenv("REDIS_URL", "localhost")
    assert "must look like" in site.run("serve", check=False).stderr

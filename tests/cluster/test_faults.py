"""Real servers fail during play. No acknowledged answer is lost or doubled, play goes on, and nobody is blamed."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager, suppress
from random import Random

import psutil
from sqlalchemy import func, select

from game.messages import ChooseMove, Hello, MarkMove, MarkView, Play, Progress, Snapshot
from game.rows import ANSWER, read_match
from server.simulation.client import Client, sign_in_guest
from store.revisions import read_head
from store.tables import moves, seats
from tests.players import mark

POSTS = [f"the Bard wrote play number {number}" for number in range(3000)]
PLAYERS = 8


class Browser:
    """Does as the play page does: reconnects to any server, and resends a move until it is acknowledged."""

    def __init__(self, number, project, cookie, ports):
        self.number, self.project, self.cookie, self.ports = number, project, cookie, ports
        self.random = Random(number)
        self.acked, self.ended, self.refusals = [], set(), []
        self.client = self.pending = None

    async def run(self):
        while True:
            with suppress(OSError):
                hello = Hello(self.project.key, "tab")
                async with await Client.connect(self.random.choice(self.ports), self.cookie, hello) as self.client:
                    await self.play()
            await asyncio.sleep(0.5)

    async def play(self):
        while True:
            event = await self.client.next_event()
            await self.deliver()
            now = event.match.now if isinstance(event, Snapshot) and event.match else event
            if isinstance(now, Progress) and now.over:
                self.ended.add(now.match)
            if event.state == "idle" if isinstance(event, Snapshot) else isinstance(now, Progress) and now.over:
                await asyncio.sleep(self.random.uniform(0.5, 1))
                await self.client.call("play", Play())
            elif isinstance(now, Progress) and now.view and not now.locked:
                await self.answer(now)

    async def answer(self, now):
        if (comment := f"{self.number} {now.match} {now.round}") in self.acked:
            return
        await asyncio.sleep(self.random.uniform(0, 0.2))
        which = {"match": now.match, "round": now.round, "comment": comment}
        if isinstance(now.view, MarkView):
            self.pending = MarkMove([] if now.view.taboo else [mark(now.view.post, "Bard")], **which)
        else:
            self.pending = ChooseMove(0, **which)
        await self.deliver()

    async def deliver(self):
        while self.pending:
            reply = await self.client.call("move", self.pending)
            if reply.retry:
                await asyncio.sleep(0.3)
                continue
            (self.acked if reply.ok else self.refusals).append(self.pending.comment if reply.ok else reply.error)
            self.pending = None


async def each_ends_matches(browsers, count):
    goals = [len(browser.ended) + count for browser in browsers]
    async with asyncio.timeout(60):
        while any(len(browser.ended) < goal for browser, goal in zip(browsers, goals, strict=True)):
            await asyncio.sleep(0.05)


@asynccontextmanager
async def during_play(site, *servers):
    project = site.project(POSTS, rounds=4, lobby_seconds=2)
    ports = [server.port for server in servers]
    browsers = [Browser(n, project, await sign_in_guest(ports[0], project.key), ports) for n in range(PLAYERS)]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(browser.run()) for browser in browsers]
        await each_ends_matches(browsers, 1)
        yield browsers
        await each_ends_matches(browsers, 2)
        for task in tasks:
            task.cancel()
    await check(site, browsers)


async def check(site, browsers):
    assert [error for browser in browsers for error in browser.refusals] == []
    with site.engine.connect() as db:
        rows = db.execute(select(moves)).all()
        assert {row.kind for row in rows} == {"answer"}
        stored = [ANSWER.decode(row.answer).comment for row in rows]
        assert len(set(stored)) == len(stored) == len({(row.member_id, row.text_id) for row in rows})
        acked = {comment for browser in browsers for comment in browser.acked}
        assert acked <= set(stored) <= acked | {browser.pending.comment for browser in browsers if browser.pending}
        ended = {(row.match_id, row.seat): row.points for row in db.execute(select(seats)) if row.ended_at}
        assert {match_id for browser in browsers for match_id in browser.ended} <= {match_id for match_id, _ in ended}
        assert ended == {(match_id, seat): read_match(db, match_id).points(seat) for match_id, seat in ended}
        last = db.scalar(select(func.max(moves.c.id)))
    async with asyncio.timeout(60):
        while labelled(site) < last:
            await asyncio.sleep(0.1)


def labelled(site):
    with site.engine.connect() as db:
        return read_head(db)[1]


def acks(browsers):
    return sum(len(browser.acked) for browser in browsers)


async def test_a_worker_is_killed(cluster, redis):
    server = cluster.serve(redis_url=redis.url, workers=2)
    async with during_play(cluster, server) as browsers:
        workers = [each for each in psutil.Process(server.pid).children() if "spawn_main" in " ".join(each.cmdline())]
        assert len(workers) == 2
        for worker in workers:
            worker.kill()
            await each_ends_matches(browsers, 1)


async def test_the_only_server_is_killed_and_started_again(any_site):
    server = any_site.serve()
    async with during_play(any_site, server):
        os.kill(server.pid, signal.SIGKILL)
        await asyncio.to_thread(server.stop)
        await asyncio.to_thread(any_site.serve, port=server.port)


async def test_all_workers_are_stopped_and_started_again(cluster, redis):
    server = cluster.serve(redis_url=redis.url, workers=2)
    async with during_play(cluster, server) as browsers:
        await asyncio.to_thread(server.stop)
        with cluster.engine.connect() as db:
            # Draining leaves no stored answer unacknowledged.
            assert db.scalar(select(func.count()).select_from(moves)) == acks(browsers)
        await asyncio.to_thread(cluster.serve, redis_url=redis.url, workers=2, port=server.port)


async def test_redis_stops_for_ten_seconds_and_comes_back_empty(cluster, redis):
    async with during_play(cluster, *(cluster.serve(redis_url=redis.url) for _ in range(2))) as browsers:
        redis.process.send_signal(signal.SIGSTOP)
        await asyncio.gather(asyncio.sleep(10), each_ends_matches(browsers, 1))
        redis.stop()
        redis.start()


async def test_postgresql_restarts(cluster, redis, postgres):
    async with during_play(cluster, *(cluster.serve(redis_url=redis.url) for _ in range(2))):
        await asyncio.to_thread(postgres.control, "restart", "-m", "immediate")


async def test_the_database_refuses_writes(cluster, redis):
    async with during_play(cluster, *(cluster.serve(redis_url=redis.url) for _ in range(2))) as browsers:
        with cluster.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:

            def read_only(state):
                db.exec_driver_sql(f"ALTER SYSTEM SET default_transaction_read_only = {state}")
                db.exec_driver_sql("SELECT pg_reload_conf()")

            read_only("on")
            await asyncio.sleep(2)
            before = acks(browsers)
            await asyncio.sleep(3)
            assert acks(browsers) == before
            read_only("off")


async def test_sockets_drop_at_random(cluster, redis):
    random = Random(0)
    async with during_play(cluster, *(cluster.serve(redis_url=redis.url) for _ in range(2))) as browsers:
        for _ in range(60):
            await asyncio.sleep(random.uniform(0, 0.2))
            random.choice(browsers).client.cut()

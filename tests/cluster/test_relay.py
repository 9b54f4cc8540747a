"""One contract for Redis and for its twin in memory."""

import asyncio

import pytest

from corpus.records import Answer, Mention
from game.deal import Move
from server.cluster.notes import Alive, Arrived, Departed, Moved
from server.cluster.opening import open_relay
from server.cluster.peers import Peers
from server.cluster.relay import Relay


async def until(test):
    async with asyncio.timeout(20):
        while not test():
            await asyncio.sleep(0.01)


@pytest.fixture(params=["memory", "redis"])
def relays(request):
    if request.param == "memory":
        return [first := Relay(), Relay(first), Relay(first)]
    return [open_relay(request.getfixturevalue("redis").url) for _ in range(3)]


@pytest.fixture
async def run():
    tasks = []
    yield lambda work: tasks.append(asyncio.create_task(work))
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def listen(relays, run):
    inboxes = [[] for _ in relays]
    for relay, inbox in zip(relays, inboxes, strict=True):
        run(relay.listen(lambda sender, note, inbox=inbox: inbox.append((sender, note))))
        await until(lambda relay=relay, inbox=inbox: relay.post(Alive(0), relay.name) or inbox)
    return lambda: [[each for each in inbox if each[1] != Alive(0)] for inbox in inboxes]


async def test_notes_reach_one_worker_or_all_whole_and_in_order(relays, run):
    heard, (one, other, _) = await listen(relays, run), relays
    moved = Moved(1, "m", [Move(0, 1, "answer", 1.5, Answer("t", "p1", [Mention(0, 3, "PERSON", "Zoë\0")]))])
    notes = [moved, *map(Departed, range(100))]
    for number, note in enumerate(notes):
        one.post(note, None if number % 2 else other.name)
    one.post(Departed(-1), "nobody")
    one.post(last := Departed(100))
    await until(lambda: all(inbox and inbox[-1][1] == last for inbox in heard()))
    to_all = [(one.name, note) for note in [*notes[1::2], last]]
    assert heard() == [to_all, [(one.name, note) for note in [*notes, last]], to_all]


async def test_a_rate_limit_counts_all_workers_together(relays, run):
    await listen(relays, run)
    assert [await relay.hit("ada", 4) for relay in relays * 2] == [True] * 4 + [False] * 2
    assert await relays[0].hit("bob", 4)


async def test_workers_learn_who_is_where_even_if_the_notes_were_lost(relays, run):
    now = 0
    one, other = (Peers(relay, lambda: now) for relay in relays[:2])

    async def beat(peers):
        while True:
            await peers.beat()
            await asyncio.sleep(0.01)

    one.arrive(Arrived(1, 7, "tab", 0))
    for peers in (one, other):
        run(peers.listen(lambda sender, note: None))
    run(beat(other))
    beating = asyncio.create_task(beat(one))
    await until(lambda: other.locate(7) == (one.name, "tab"))
    post, relays[0].post = relays[0].post, lambda *_: None
    one.depart(7)
    one.arrive(Arrived(1, 8, "tab", 0))
    relays[0].post = post
    await until(lambda: other.locate(8) and not other.locate(7))
    assert other.in_touch and not other.is_sure

    beating.cancel()
    for now in range(8):  # noqa: B007
        await asyncio.sleep(0.1)
    assert other.locate(8) is None and other.is_sure


async def test_a_relay_outlives_its_redis(redis, run):
    relay = open_relay(redis.url)
    heard = await listen([relay], run)
    redis.stop()
    assert [await relay.hit("ada", 1) for _ in range(2)] == [True, False]
    redis.start()
    await until(lambda: relay.post(Departed(1)) or heard()[0])

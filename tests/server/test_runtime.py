"""What keeps a crowd's answers quick: work that gives way, short queues, and garbage that needs no long pass."""

import asyncio
import gc
import os
import sys
import threading
import weakref

import pytest
import uvicorn

from game.messages import Hello, Play
from server.cluster.peers import Peers
from server.cluster.rates import Rates
from server.cluster.relay import Relay
from server.play.library import Library
from server.play.sockets import Sockets
from server.play.wire import Wire
from server.runtime.database import Database
from server.runtime.garbage import Collector
from server.runtime.tasks import Tasks
from server.runtime.yielding import set_priority, yielding
from server.serving import listen
from server.simulation.client import HOST, Client
from store import accounts


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.unfreeze()
    gc.enable()


@pytest.fixture
def usual_priority_after():
    yield
    set_priority("usual")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_yielding_work_has_a_lower_priority_and_its_caller_keeps_its_own(usual_priority_after):
    def priority():
        return os.nice(0), os.sched_getscheduler(0)

    niceness, policy = priority()
    set_priority("nice")
    assert yielding(priority) == (min(niceness + 10, 19), policy)
    set_priority("idle")
    assert yielding(priority) == (niceness, os.SCHED_IDLE)
    with pytest.raises(ZeroDivisionError):
        yielding(divmod, 1, 0)
    set_priority("usual")
    assert priority() == (niceness, policy)
    assert yielding(threading.get_ident) == threading.get_ident()


async def test_all_who_wait_for_fresh_texts_go_on_together(site):
    project, database = site.project([f"Post {number}" for number in range(20)]), Database(site.engine)
    library = Library(database, project)
    waiting = [asyncio.create_task(library.stock_up(8)) for _ in range(100)]
    _, behind = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
    assert (len(behind), len(library.dealer.fresh)) == (0, 20)
    await database.close()


async def test_a_requests_cycles_are_collected(no_collector):
    class Cycle:
        def __init__(self):
            self.itself = self

    collector = Collector(lambda: 0)
    task = asyncio.create_task(collector.run())
    garbage, collector.is_due = weakref.ref(Cycle()), True
    async with asyncio.timeout(10):
        while garbage():
            await asyncio.sleep(0.02)
    task.cancel()
    assert not collector.is_due


async def test_a_closed_socket_is_freed_without_the_collector(site, no_collector):
    project = site.project(["A post about the Bard"])
    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Guest")
        accounts.join(db, player, project.id, project.settings.notice_version)
        cookie = accounts.sign_in(db, player)
    database, tasks, relay, listener = Database(site.engine), Tasks(), Relay(), listen(HOST, 0)
    sockets = Sockets(database, Peers(relay), tasks, Rates(relay, 1), 1)
    server = uvicorn.Server(uvicorn.Config(sockets, ws=Wire, lifespan="off", ws_ping_interval=None, log_config=None))
    serving = asyncio.create_task(server.serve([listener]))
    client = await Client.connect(listener.getsockname()[1], cookie, Hello(project.key))
    assert (await client.call("play", Play(solo=True))).ok
    (wire,) = map(weakref.ref, server.server_state.connections)
    # As the server does after the handshake, whose own cycles are no part of the socket.
    gc.collect()
    await client.close()
    try:
        async with asyncio.timeout(10):
            while wire():
                await asyncio.sleep(0.02)
        assert len(sockets) == 0
    finally:
        server.should_exit = True
        await serving
        await tasks.close()
        await database.close()

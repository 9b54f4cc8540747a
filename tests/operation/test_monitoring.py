"""Metrics, and pages while the database is down."""

import asyncio
import json
from collections import Counter

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from server.simulation.process import ServerProcess
from store import accounts
from tests.daemons import PostgresServer
from tests.players import Tab
from tests.site import Site

TOKEN = "a-token-for-the-scraper"
SCRAPER = {"Authorization": f"Bearer {TOKEN}"}
POSTS = [f"the Bard wrote play number {number}" for number in range(9)]


def serve(site, **settings):
    settings |= {"DATABASE_URL": site.database_url, "BYNAME_METRICS_TOKEN": TOKEN}
    site.server = server = ServerProcess(site.folder, settings)
    site.callback(server.stop)
    server.wait_until_ready()
    return server


def signed_in(site, role, project=None):
    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Guest")
        accounts.appoint(db, player, role, project and project.id)
        return {"Cookie": f"byname={accounts.sign_in(db, player)}"}


async def get(server, path, headers=None):
    async with aiohttp.request("GET", f"http://127.0.0.1:{server.port}{path}", headers=headers) as response:
        return response.status, await response.text()


async def scrape(server, until=lambda found: True):
    """Each metric, summed over its labels."""
    async with asyncio.timeout(30):
        while True:
            found = Counter()
            for family in text_string_to_metric_families((await get(server, "/metrics", SCRAPER))[1]):
                for sample in family.samples:
                    found[sample.name.removeprefix("byname_")] += sample.value
            if until(found):
                return found
            await asyncio.sleep(0.2)


async def test_metrics_are_for_admins_and_the_scraper_and_follow_play(site):
    project = site.project(POSTS, rounds=3)
    server = serve(site)
    wrong = [{"Authorization": f"Bearer {token}"} for token in ("", "é", TOKEN + "x")]
    for headers in (None, signed_in(site, "researcher", project), *wrong):
        assert (await get(server, "/metrics", headers))[0] == 401
    assert (await get(server, "/metrics", signed_in(site, "admin")))[0] == 200
    tab = await Tab(site, project).open()
    await tab.play(solo=True)
    await tab.send(tab.move())
    assert not (await tab.client.call("nonsense", tab.move())).ok
    found = await scrape(server, lambda found: found["labelling_lag_moves"] == 0)
    ones = ("workers", "sockets", "matches", "moves_stored_total", "ack_seconds_count", "events_refused_total")
    assert {name: found[name] for name in ones} == dict.fromkeys(ones, 1)
    assert found["cpu_seconds_total"] > 0.1 and found["memory_bytes"] > 20e6 and found["ack_seconds_sum"] > 0


async def test_without_a_token_set_none_is_accepted(site):
    assert (await get(site.serve(), "/metrics", {"Authorization": "Bearer "}))[0] == 401


async def test_any_worker_reports_them_all_and_itself_without_redis(tmp_path, blank_postgres, redis):
    with Site(tmp_path, blank_postgres) as site:
        project = site.project(POSTS)
        servers = [serve(site, REDIS_URL=redis.url) for _ in range(2)]
        tabs = [await Tab(site, project, server=server).open() for server in (*servers, servers[0])]
        for server in servers:
            assert (await scrape(server, lambda found: found["sockets"] == len(tabs)))["workers"] == 2
        redis.stop()
        found = await scrape(servers[0])
        assert (found["workers"], found["sockets"]) == (1, 2) and not servers[0].tracebacks()


async def test_while_the_database_is_down_pages_say_so(tmp_path):
    with PostgresServer() as postgres, Site(tmp_path, postgres.url) as site:
        project, admin = site.project(POSTS), signed_in(site, "admin")
        server = serve(site)
        postgres.control("stop", "-m", "immediate")
        try:
            for path, headers in (("/", None), (f"/p/{project.key}", admin), ("/desk", admin)):
                status, page = await get(server, path, headers)
                assert status == 503 and "<h1>Service Unavailable" in page and "try again" in page
            assert (await get(server, "/nowhere", admin))[0] == 404
            assert [(await get(server, path))[0] for path in ("/health", "/ready")] == [200, 503]
            found = await scrape(server)
            assert (found["workers"], found["database_up"]) == (1, 0)
        finally:
            postgres.control("start", "-o", f"-p {site.engine.url.port} -c listen_addresses=127.0.0.1 -k ''")
        assert (await get(server, "/", admin))[0] == 200
        logged = [json.loads(line) for line in server.log.read_text().splitlines() if line.startswith("{")]
        assert any(line["message"].startswith("GET /p/<key> waits") for line in logged)
        assert project.key not in str(logged) and not server.tracebacks()

"""Every route and socket event has a role rule, validation and a rate limit, and they are enforced."""

import asyncio
import re
from collections import Counter
from itertools import chain, count
from pathlib import Path

import aiohttp
import msgspec
import pytest
from sqlalchemy import select

from corpus.records import Text
from game.messages import Hello, Search
from server.app import create_pages
from server.dataset.importing import import_texts
from server.play.events import EVENTS
from server.play.lines import EVENT_BURST, LARGEST_MESSAGE
from server.simulation.client import Client, Disconnected, Refused, sign_in_guest
from server.web.guard import COSTLY
from server.web.uploads import LARGEST_FORM
from store import accounts
from store.cases import case_of
from store.tables import members, texts
from tests.players import Tab
from tests.site import mention

PAGES = create_pages()
ROUTES = [
    (route, method, getattr(PAGES.view_functions[route.endpoint], "rule", None))
    for route in PAGES.url_map.iter_rules()
    for method in sorted(route.methods - {"HEAD", "OPTIONS"})
]
FOR_STAFF = ("admin", "researcher", "moderator", "staff", "token")
# They list the visitor's own projects, or describe the API.
OPEN_TO_ALL = ("/desk", "/desk/", "/moderation", "/moderation/", "/api/openapi.json")
JUNK = ["", "-1", "9" * 40, "nan", "\0", "%00' OR 1=1 --\r\n<b>{{7*7}}", "../" * 9, "é" * 3000]
SERVER = Path(__file__).parents[2] / "server"
addresses = (f"198.18.{number // 250}.{number % 250}" for number in count())


def visitor(site, role=None, project=None, member_of=None):
    """Each comes from an address of its own."""
    headers = {"X-Forwarded-For": next(addresses)}
    if role:
        with site.engine.begin() as db:
            player = accounts.create_guest(db, "Guest")
            if role != "player":
                accounts.appoint(db, player, role, project and project.id)
            if member_of:
                accounts.join(db, player, member_of.id, member_of.settings.notice_version)
            headers["Cookie"] = f"byname={accounts.sign_in(db, player)}"
    return {"headers": headers, "allow_redirects": False}


def path_of(route, project):
    """The first of each kind of thing has the id 1."""
    known = {"key": project.key, "project_id": project.id}

    def fill(found):
        choice = re.match(r"any\((\w+)", found[1] or "")
        return str(choice[1] if choice else known.get(found[2], 1))

    return re.sub(r"<(?:([^>]+):)?(\w+)>", fill, route.rule)


@pytest.fixture
async def web(site):
    project = site.project(["The Bard is on"])
    visitor(site, "player", member_of=project)
    with site.engine.begin() as db:
        case_of(db, project.id, "member_id", db.scalar(select(members.c.id)), reopen=True)
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:

        async def call(method, path, **options):
            async with session.request(method, site.url(path), **options) as response:
                await response.read()
                return response

        yield project, call


def unbounded(kind):
    """The string fields that may be of any length."""
    _, parts = msgspec.json.schema_components([kind])

    def walk(schema, name):
        if isinstance(schema, dict):
            if schema.get("type") == "string" and not {"maxLength", "enum"} & schema.keys():
                yield name
            for key, value in schema.items():
                yield from walk(value, f"{name}.{key}")
        elif isinstance(schema, list):
            for value in schema:
                yield from walk(value, name)

    return list(walk(parts, ""))


def test_every_route_and_event_declares_its_rules_and_nothing_reads_input_around_them():
    assert [route.rule for route, _, rule in ROUTES if rule is None] == []
    for route, _, rule in ROUTES:
        assert rule.budget.player <= rule.budget.address < 100_000
        assert rule.given is None or unbounded(rule.given) == [], route
        if re.match("/(desk|moderation|admin|api)", route.rule) and route.rule not in OPEN_TO_ALL:
            assert rule.who in FOR_STAFF, route
    assert [name for name, event in EVENTS.items() if unbounded(event.decoder.type)] == []
    raw = re.compile(r"request\.(args|form|values|files|json|data|get_json|get_data|query_string)\b")
    files = (path for kind in ("*.py", "*.html") for path in SERVER.rglob(kind))
    assert {path.name for path in files if raw.search(path.read_text("utf-8"))} == {"guard.py", "endpoints.py"}


async def test_every_route_refuses_those_without_its_role(site, web):
    project, call = web
    other = site.project(["A post"], name="other")
    site.serve(clock_speed=10)
    people = {
        "stranger": visitor(site),
        "player": visitor(site, "player", member_of=project),
        "outside researcher": visitor(site, "researcher", other),
        "outside moderator": visitor(site, "moderator", other),
        "moderator": visitor(site, "moderator", project),
        "researcher": visitor(site, "researcher", project),
        "admin": visitor(site, "admin"),
    }
    admitted = {"token": [], "admin": ["admin"], "staff": ["admin", "researcher", "moderator"]}
    admitted |= {"player": list(people)[1:], "anyone": list(people)}
    for route, method, rule in ROUTES:
        for name in people.keys() - admitted.get(rule.who, ["admin", rule.who]):
            response = await call(method, path_of(route, project), **people[name])
            wanted = 401 if rule.who == "token" else 303 if name == "stranger" else 404
            assert response.status == wanted, (route, method, name)
            assert response.headers.get("Location", "/signin").startswith("/signin")


async def test_no_route_fails_on_junk_in_any_field(site, web):
    project, call = web
    site.serve(clock_speed=100)
    for route, method, rule in ROUTES:
        # The API's calls need a token, and have a test of their own.
        if rule.given is None or rule.who == "token":
            continue
        admin, path = visitor(site, "admin", member_of=project), path_of(route, project)
        names = [field.encode_name for field in msgspec.structs.fields(rule.given)]
        for junk in JUNK:
            # A lone field gets past the types that the others would fail. Some routes start a process for each.
            alone = names if rule.budget is not COSTLY and len(names) > 1 else []
            for values in [dict.fromkeys(names, junk), *({name: junk} for name in alone[:8])]:
                response = await call(method, path, **{"data" if method == "POST" else "params": values}, **admin)
                assert response.status < 500, (route, values)
        if method == "POST":
            admin["headers"]["Content-Type"] = "application/json"
            for body in ("[" * 30_000, "{", b"\xff", "[]"):
                assert (await call(method, path, data=body, **admin)).status in (303, 400), route


async def test_every_route_has_a_rate_limit(site, web):
    project, call = web
    slowness = 0.001
    site.serve(clock_speed=slowness)
    for route, method, rule in ROUTES:
        # Strangers reach no handler but the open ones, so nothing here is costly.
        stranger, path = visitor(site), path_of(route, project)
        allowed = max(round(rule.budget.address * slowness), 1)
        statuses = [(await call(method, path, **stranger)).status for _ in range(allowed + 1)]
        assert statuses[0] != 429 and statuses[-1] == 429, route
    player = visitor(site, "player")
    assert (await call("GET", "/account", **player)).status == 200
    player["headers"]["X-Forwarded-For"] = next(addresses)
    assert (await call("GET", "/account", **player)).status == 429


async def test_every_form_from_another_site_or_past_the_size_limit_is_refused(site, web):
    project, call = web
    site.serve(clock_speed=10)
    admin = visitor(site, "admin")["headers"]
    for route, method, _ in ROUTES:
        for foreign in ({"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
            if method != "GET":
                assert (await call(method, path_of(route, project), headers=admin | foreign)).status == 403, route
    response = await call("POST", "/signin", data={"name": "x" * LARGEST_FORM})
    assert response.status == 413
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


async def test_every_event_needs_a_member_is_validated_and_is_limited(site):
    project = site.project(["The Bard is on"])
    site.serve(clock_speed=0.01)
    for name in EVENTS:
        async with aiohttp.ClientSession() as session:
            stranger = await session.ws_connect(site.url("/socket.io/?EIO=4&transport=websocket"))
            await stranger.send_str(f'421["{name}",{{}}]')
            assert [frame.data async for frame in stranger if frame.data.startswith("4")] == []
        tab = await Tab(site, project, address=next(addresses)).open()
        for junk in ({"unheard of": 1}, [], "words", 7):
            assert not (await tab.client.call(name, junk)).ok
        replies = [await tab.client.call(name, 7) for _ in range(EVENT_BURST + 50)]
        assert any("slow down" in reply.error for reply in replies)
        with pytest.raises(Disconnected):
            for _ in range(100 * EVENT_BURST):
                await asyncio.gather(*(tab.client.call(name, 7) for _ in range(100)))


@pytest.mark.parametrize(
    "frame",
    [
        '42["search",' + "[" * 100_000,
        '42["search",{"query":"' + "x" * LARGEST_MESSAGE + '"}]',
        '451-["search",{"_placeholder":true,"num":0}]',
        "40{}",
        "",
        b"\xff",
    ],
    ids=["deep", "large", "attachment", "second greeting", "empty", "binary"],
)
async def test_a_frame_that_no_client_sends_closes_the_socket_and_nobody_elses(site, frame):
    project = site.project(["The Bard is on"])
    site.serve()
    tab, other = await Tab(site, project).open(), await Tab(site, project).open()
    with pytest.raises(Disconnected):
        await tab.client.send_frame(frame)
        await tab.client.call("search", Search("bard"))
    assert (await other.client.call("search", Search("bard"))).ok


async def test_a_player_reaches_no_private_project_without_its_link_and_no_reference_label(site, web):
    mine, _ = web
    secret = site.project(["The launch is on Friday"], name="Skunkworks")
    post = "Ask the Oracle about it"
    labels = [mention(post, "Oracle", "OTHER", note="classified-note")]
    import_texts(site.engine, mine, [Text("known", post, mentions=labels)], reference=True)
    site.serve(clock_speed=10)
    tab = await Tab(site, mine).open()
    await tab.play(solo=True)
    while not tab.now.over:
        await tab.send(tab.move())
        await tab.reveal()
    assert "Oracle" in "".join(tab.client.frames)
    assert '"type":"OTHER"' not in "".join(tab.client.frames)
    with site.engine.connect() as db:
        assert db.scalar(select(texts.c.status).where(texts.c.body == post)) == "reference"
    async with aiohttp.ClientSession(site.url(""), headers={"Cookie": f"byname={tab.cookie}"}) as player:
        for route, method, _ in ROUTES:
            for project in (mine, msgspec.structs.replace(secret, key="guess")) if method == "GET" else ():
                page = await (await player.get(path_of(route, project))).text()
                leaks = [each for each in (secret.key, secret.name, "launch is", "classified-note") if each in page]
                assert leaks == [], route


async def test_a_class_of_100_behind_one_address_trips_no_limit(site, web):
    project, call = web
    port = site.serve().port

    async def student():
        statuses = [(await call("GET", f"/p/{project.key}")).status]
        cookie = await sign_in_guest(port, project.key)
        for page in ("play", "summary", "boards", "me"):
            response = await call("GET", f"/p/{project.key}/{page}", headers={"Cookie": f"byname={cookie}"})
            statuses.append(response.status)
        tab = await Tab(site, project, cookie).open()
        await tab.play(solo=True)
        await tab.client.close()
        return statuses

    assert Counter(chain(*await asyncio.gather(*(student() for _ in range(100))))) == {200: 500}


async def test_one_sign_in_cannot_connect_without_end(site):
    project = site.project(["The Bard is on"])
    port = site.serve(clock_speed=0.025).port
    cookie = await sign_in_guest(port, project.key)
    with pytest.raises(Refused, match="too often"):
        for _ in range(4):
            await Client.connect(port, cookie, Hello(project.key))

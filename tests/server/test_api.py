import json
import re

import aiohttp
import pytest

from server.api.calls import blueprint
from server.dataset.importing import import_texts
from store import accounts
from tests.players import Crowd, mark
from tests.site import as_texts

REFERENCE = "".join(
    json.dumps({"id": n, "text": "Go Hoosiers", "mentions": [{"start": 3, "end": 11, "type": "ORG", "entity": name}]})
    + "\n"
    for n, name in enumerate(["Indiana Hoosiers"] * 4 + ["Hoosiers (film)"])
)


@pytest.fixture
async def desk(any_site):
    """A researcher's browser, and a script with her token."""
    project = any_site.project([], name="--odd name")
    any_site.project(["Another project's secret"], name="other")
    with any_site.engine.begin() as db:
        player = accounts.create_guest(db, "Lab")
        accounts.appoint(db, player, "researcher", project.id)
        cookie = {"Cookie": f"byname={accounts.sign_in(db, player)}"}
    any_site.serve()
    async with aiohttp.ClientSession(any_site.url(""), headers=cookie) as browser:
        made = await (await browser.post(f"/desk/{project.id}/tokens", data={"name": "<b>script</b>"})).text()
        assert "&lt;b&gt;script" in made
        bearer = {"Authorization": f"Bearer {re.search('byname_[^<]+', made)[0]}"}
        async with aiohttp.ClientSession(any_site.url(""), headers=bearer) as script:
            yield browser, script, project


async def get(script, path, **query):
    return await (await script.get(path, params=query)).json()


async def test_a_script_imports_pages_exports_tags_and_looks_up(desk):
    _, script, _ = desk
    imported = await script.post("/api/import?reference=true", data=REFERENCE + " " * 100_000)
    counts = {"to_play": 0, "reference": 5, "known": 0, "skipped": 0}
    assert await imported.json() == counts | {"player_hours": 0, "remarks": []}

    first = await get(script, "/api/texts", limit=3)
    second = await get(script, "/api/texts", limit=3, after=first["next"])
    exported = [json.loads(line) for line in (await (await script.get("/api/export")).text()).splitlines()]
    assert first["texts"] + second["texts"] == exported
    assert (len(exported), second["next"]) == (5, None)
    assert "Hoosiers\tB-ORGANIZATION" in await (await script.get("/api/export?format=conll")).text()

    best, _ = (await get(script, "/api/kb/search", q="hoosiers"))["entities"]
    assert best["name"] == "Indiana Hoosiers"
    assert await get(script, "/api/kb/entity", id=best["entity_id"]) == best
    assert best in (await get(script, "/api/kb/entities"))["entities"]
    tagged = await (await script.post("/api/tag", data='{"text": "Tickets for the Hoosiers"}')).json(content_type=None)
    assert [(mention["start"], mention["end"]) for mention in tagged["mentions"]] == [(16, 24)]
    assert (await script.get("/api/statistics")).status == 200


async def test_a_text_that_every_player_has_seen_is_disputed_as_in_exports(any_site, desk):
    _, script, project = desk
    import_texts(any_site.engine, project, as_texts(["See the Bard", "Unseen"]))
    crowd = Crowd(any_site.engine, project)
    crowd.mark("t0", mark("See the Bard", "Bard"))
    crowd.mark("t0")
    exported = [json.loads(line) for line in (await (await script.get("/api/export")).text()).splitlines()]
    assert [text["status"] for text in exported] == ["disputed"]
    assert (await get(script, "/api/texts", status="disputed"))["texts"] == exported
    assert [text["id"] for text in (await get(script, "/api/texts", status="open"))["texts"]] == ["t1"]


async def test_mistakes_are_refused_with_their_cause(desk):
    _, script, _ = desk
    for response, status, cause in [
        (
            await script.post("/api/import?filename=../posts.jsonl", data='{"text": "a"}\n{oops'),
            400,
            "posts.jsonl, line 2",
        ),
        (await script.get("/api/export?format=parchment"), 400, "parchment"),
        (await script.get("/api/texts?limit=0"), 400, "limit"),
        (await script.get("/api/texts?colour=red"), 400, "colour"),
        (await script.get("/api/kb/entity?id=nobody"), 404, "no entity"),
    ]:
        assert response.status == status
        assert cause in (await response.json())["error"]


async def test_every_call_is_described_and_needs_a_token_that_has_not_been_revoked(desk):
    browser, script, project = desk
    described = await get(browser, "/api/openapi.json")
    calls = [(method.upper(), path) for path, methods in described["paths"].items() for method in methods]
    assert len(calls) == len(blueprint.deferred_functions) - 1
    assert (await browser.post("/desk/2/tokens")).status == 404
    await browser.post(f"/desk/{project.id}/tokens/1/revoke")
    for method, path in calls:
        assert [(await client.request(method, path)).status for client in (browser, script)] == [401, 401]

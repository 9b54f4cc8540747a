import asyncio
import html
import json
import re

import aiohttp
import pytest
from sqlalchemy import select, update

from corpus.records import Entity, Text
from game.messages import PassMove
from kb.importing import import_entities
from matchmaking.dealer import Pick
from server.dataset.importing import import_texts
from store import accounts
from store.cases import file_report
from store.tables import texts
from tests.players import PATIENCE, Crowd, mark
from tests.site import mention

POST = "Off to the Big Apple to see a play by the Bard"
HOSTILE = '"><script>alert(1)</script>{{7*7}}'
NYC = Entity("New York City", "LOCATION", "nyc", wikidata="Q60")


class Desk:
    def __init__(self, site, project, session):
        self.site, self.project, self.session = site, project, session

    def address(self, source_id):
        with self.site.engine.connect() as db:
            ours = texts.c.project_id == self.project.id, texts.c.source_id == source_id
            return f"/desk/{self.project.id}/texts/{db.scalar(select(texts.c.id).where(*ours))}"

    async def ask(self, method, path, **options):
        async with self.session.request(method, path, allow_redirects=False, **options) as response:
            return response.status, await response.text()

    async def page(self, source_id, page=""):
        status, text = await self.ask("GET", self.address(source_id) + page)
        assert status == 200, text
        return text

    async def sheet(self, source_id):
        return json.loads(html.unescape(re.search('data-sheet="(.*?)"', await self.page(source_id))[1]))

    async def rule(self, source_id, **ruling):
        ruling = {"version": (await self.sheet(source_id))["version"], **ruling}
        status, text = await self.ask("POST", f"{self.address(source_id)}/reference", json=ruling)
        return status, json.loads(text)

    async def withdraw(self, source_id):
        form = {"version": (await self.sheet(source_id))["version"]}
        return (await self.ask("POST", f"{self.address(source_id)}/withdraw", data=form))[0]

    async def finds(self, query, names):
        async with asyncio.timeout(PATIENCE):
            while True:
                found = json.loads(await self.page("t0", f"/entities?q={query}"))["entities"]
                if [card["name"] for card in found] == names:
                    return
                await asyncio.sleep(0.1)


@pytest.fixture
async def desk_of():
    sessions = []

    def make(site, project, role="researcher", of=None):
        if not site.server:
            site.serve()
        with site.engine.begin() as db:
            player = accounts.create_guest(db, "Ada")
            accounts.join(db, player, project.id, "")
            if role in ("researcher", "moderator"):
                accounts.appoint(db, player, role, (of or project).id)
            headers = {"Cookie": f"byname={accounts.sign_in(db, player)}"} if role else {}
        sessions.append(aiohttp.ClientSession(site.url(""), headers=headers))
        return Desk(site, project, sessions[-1])

    yield make
    for session in sessions:
        await session.close()


def exported(site, source_id):
    return next(text for text in site.export("--all", "--project", "main") if text["id"] == source_id)


def words_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page).split())


async def test_only_a_projects_researchers_reach_its_texts(site, desk_of):
    project, other = site.project([POST]), site.project([POST], name="other")
    desk = desk_of(site, project)
    here = desk.address("t0")
    version = (await desk.sheet("t0"))["version"]
    calls = [("GET", page, {}) for page in ("", "/adjudicate", "/next", "/entities")]
    calls += [("POST", "/reference", {"json": {"version": version}}), ("POST", "/withdraw", {})]
    for role, of, refusal in (
        (None, None, 303),
        ("player", None, 404),
        ("moderator", None, 404),
        ("researcher", other, 404),
    ):
        outsider = desk_of(site, project, role, of)
        assert {(await outsider.ask(method, here + page, **more))[0] for method, page, more in calls} == {refusal}

    # The other project's researcher, with this text's id under their own desk.
    borrowed = here.replace(f"/desk/{project.id}/", f"/desk/{other.id}/")
    assert (await outsider.ask("GET", borrowed))[0] == 404
    assert (await outsider.ask("POST", f"{borrowed}/reference", json={"version": version}))[0] == 409
    foreign = {"Origin": "https://elsewhere.example"}
    assert (await desk.ask("POST", f"{here}/reference", json={"version": version}, headers=foreign))[0] == 403
    for text_id in (999, 2**63 - 1, 2**63):
        assert (await desk.ask("GET", f"/desk/{project.id}/texts/{text_id}"))[0] == 404
    assert exported(site, "t0")["status"] == "open"


async def test_the_overlay_shows_all_that_was_said_as_text(site, desk_of):
    body = f"The Bard wrote {HOSTILE}"
    project = site.project([Text("up", HOSTILE), Text(HOSTILE, body, "up"), "no names"])
    crowd = Crowd(site.engine, project)
    crowd.mark(HOSTILE, mark(body, "Bard", new=HOSTILE, note=HOSTILE, sure=False), comment=HOSTILE)
    crowd.mark(HOSTILE, mark(body, "Bard", new="Will"))
    crowd.choose(HOSTILE, lambda spot: spot.entity and spot.entity.name == "Will")
    passer, stock = crowd.seat(), crowd.stock(HOSTILE)
    crowd.move(crowd.deal(Pick(stock), [passer]), 0, PassMove(match="", round=0, comment="Beats me"))
    with site.engine.begin() as db:
        file_report(db, project.id, "text_id", stock.passage.id, passer.member_id, "post", "spam", "")
    for _ in range(2):
        crowd.mark("t2")
    desk = desk_of(site, project)

    sheet, page = await desk.sheet(HOSTILE), await desk.page(HOSTILE)
    assert sheet["post"]["thread"] == [HOSTILE]
    assert [[(m["first"], m.get("unsure"), m.get("note")) for m in each["marks"]] for each in sheet["markers"]] == [
        [(1, True, HOSTILE)],
        [(1, None, None)],
    ]
    for fact in ("Kappa 1.00", "Will 1 vote", "Beats me Guest (passed)", "Reported as spam 1 player", "1 passed"):
        assert fact in words_of(page)
    for shown in (page, await desk.page(HOSTILE, "/adjudicate")):
        assert "<script>alert" not in shown
        assert HOSTILE in html.unescape(shown)
    assert words_of(await desk.page("t2")).count("undefined") == 3
    assert "Write reference labels" in await desk.page("up")


async def test_a_reference_is_written_corrected_and_withdrawn(any_site, desk_of):
    site = any_site
    project = site.project([POST])
    import_entities(site.engine, project.id, [NYC])
    desk = desk_of(site, project)
    apple = {"first": 3, "last": 4, "entity_id": "nyc"}
    bard = {"first": 11, "last": 11, "type": "PERSON", "new": {"name": "William Shakespeare"}}

    assert await desk.rule("t0", marks=[bard, apple]) == (200, {"next": desk.address("t0") + "?last"})
    await desk.finds("bard", ["William Shakespeare"])
    await desk.finds("big+apple", ["New York City"])
    text = exported(site, "t0")
    assert text["status"] == "reference"
    assert [(POST[m["start"] : m["end"]], m.get("wikidata")) for m in text["mentions"]] == [
        ("Big Apple", "Q60"),
        ("Bard", None),
    ]

    assert (await desk.rule("t0", kept=[0]))[0] == 200
    assert exported(site, "t0")["mentions"] == text["mentions"][:1]
    await desk.finds("bard", [])

    assert await desk.withdraw("t0") == 303
    assert exported(site, "t0") == {"id": "t0", "text": POST, "status": "open"}
    await desk.finds("big+apple", [])
    assert Crowd(site.engine, project).stock("t0").given == []
    assert await desk.withdraw("t0") == 400


async def test_untouched_labels_keep_their_offsets(site, desk_of):
    body = "😀 #LondonParis with @nasa and Ann"
    labels = [mention(body, "London", "LOCATION"), mention(body, "Paris", "LOCATION"), mention(body, "@nasa", "OTHER")]
    project = site.project([])
    import_texts(site.engine, project, [Text("t0", body, mentions=labels)], reference=True)
    desk = desk_of(site, project)
    assert (await desk.rule("t0", kept=[0, 1, 2], marks=[{"first": 7, "last": 7, "type": "PERSON"}]))[0] == 200
    found = [body[label["start"] : label["end"]] for label in exported(site, "t0")["mentions"]]
    assert found == ["London", "Paris", "@nasa", "Ann"]


async def test_a_file_replaces_a_files_reference_labels_but_not_a_researchers(site, desk_of):
    project = site.project([])
    import_texts(site.engine, project, [Text(f"t{n}", POST, mentions=[]) for n in range(2)], reference=True)
    desk = desk_of(site, project)
    await desk.rule("t0", marks=[{"first": 11, "last": 11, "type": "PERSON"}])
    rows = ({"id": f"t{n}", "text": POST, "mentions": [{"start": 11, "end": 20, "type": "LOCATION"}]} for n in range(2))
    (site.folder / "gold.jsonl").write_text("\n".join(map(json.dumps, rows)))
    said = site.run("import", "gold.jsonl", "--reference").stderr
    assert "Replaced the earlier reference labels of 1 text." in said
    assert "Kept the labels of 1 text" in said
    assert [text["mentions"][0]["type"] for text in site.export()] == ["PERSON", "LOCATION"]
    await desk.withdraw("t0")
    assert "Kept" not in site.run("import", "gold.jsonl", "--reference").stderr
    assert [text["mentions"][0]["type"] for text in site.export()] == ["LOCATION", "LOCATION"]


async def test_accepted_links_enter_the_kb_once_and_withdrawing_restores_the_players_labels(site, desk_of):
    project = site.project([POST, "Will again"])
    crowd = Crowd(site.engine, project)
    for _ in range(2):
        crowd.mark("t0", mark(POST, "Bard", new="Will Shakespeare"))
    desk = desk_of(site, project)
    before = exported(site, "t0")

    assert (await desk.rule("t0", kept=[0]))[0] == 200
    await desk.finds("bard", ["Will Shakespeare"])
    again = {"first": 0, "last": 0, "type": "PERSON", "new": {"name": "will shakespeare"}}
    assert (await desk.rule("t1", marks=[again]))[0] == 200
    [one], [other] = (text["mentions"] for text in site.export())
    assert one["entity_id"] == other["entity_id"]
    assert "confidence" not in one

    assert await desk.withdraw("t0") == 303
    after = exported(site, "t0")
    assert after["status"] != "reference"
    assert [m["entity"] for m in after["mentions"]] == [m["entity"] for m in before["mentions"]]


async def test_bad_rulings_are_refused_and_change_nothing(site, desk_of):
    project = site.project([])
    import_texts(site.engine, project, [Text("t0", POST, mentions=[mention(POST, "Bard")])], reference=True)
    desk, before = desk_of(site, project), exported(site, "t0")
    word = {"first": 0, "last": 0, "type": "PERSON"}
    bad_marks = [
        {"last": 12},
        {"first": 1},
        {"first": -1},
        {"type": "ANIMAL"},
        {"entity_id": "nobody"},
        {"new": {"name": "!!"}},
        {"new": {"name": "\ud800"}},
        {"new": {"name": "Ann", "url": "javascript:alert(1)"}},
        {"start": 0},
    ]
    rulings = [{"marks": [word | change]} for change in bad_marks]
    rulings += [{"marks": [word, word]}, {"kept": [1]}, {"kept": [0, 0]}, {"kept": "all"}]
    rulings.append({"kept": [0], "marks": [word | {"last": 11}]})
    for ruling in rulings:
        status, reply = await desk.rule("t0", **ruling)
        assert (status, list(reply)) == (400, ["error"]), ruling
    for data in (b"", b"[", b'{"version": "\xff"}'):
        assert (
            await desk.ask(
                "POST", f"{desk.address('t0')}/reference", data=data, headers={"Content-Type": "application/json"}
            )
        )[0] == 400
    assert exported(site, "t0") == before

    version = (await desk.sheet("t0"))["version"]
    assert (await desk.rule("t0", marks=[word | {"new": {"name": f"{HOSTILE}\0"}}]))[0] == 200
    assert (await desk.rule("t0", version=version))[0] == 409
    assert (await desk.ask("POST", f"{desk.address('t0')}/withdraw", data={"version": version}))[0] == 409
    assert len(exported(site, "t0")["mentions"]) == 1


async def test_a_ruling_leads_to_the_next_disputed_text(any_site, desk_of):
    site = any_site
    project = site.project([f"{POST} {number}" for number in range(4)])
    crowd = Crowd(site.engine, project)
    for type in ("PERSON", "OTHER"):
        crowd.mark("t3", mark(POST, "Bard", type))
    with site.engine.begin() as db:
        db.execute(update(texts).where(texts.c.source_id.in_(["t0", "t2"])).values(status="disputed"))
    desk = desk_of(site, project)
    assert "Every active player has seen this text" in await desk.page("t3")
    for here, following in (("t2", "t3"), ("t3", "t0")):
        assert await desk.rule(here) == (200, {"next": f"{desk.address(following)}/adjudicate"})
    assert await desk.rule("t0") == (200, {"next": desk.address("t0") + "?last"})

import asyncio
import codecs
import html
import json
import re

import aiohttp
import pytest
from yarl import URL

from corpus.records import Entity
from game.messages import Leave
from kb.importing import import_entities
from server.runtime.addresses import announce
from server.simulation.client import Refused
from store import accounts
from store.projects import find_project
from tests.players import Tab, mark, play_out

CSV = "id,text\na,Ada met Bob\nb,<script>Cy</script> left\n"
HOSTILE = '--help "<b>é/..;'
PID = "5f3c1a9e2b7d4c0012ab34cd"


@pytest.fixture
async def browser(site, monkeypatch):
    """Makes a visitor with cookies of their own, who may hold a role."""
    (site.folder / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(site.folder / "tmp"))
    sessions = []

    def visitor(role=None, project=None):
        cookies = {}
        if role:
            with site.engine.begin() as db:
                player = accounts.create_guest(db, role)
                accounts.appoint(db, player, role, project and project.id)
                cookies["byname"] = accounts.sign_in(db, player)
        sessions.append(aiohttp.ClientSession(site.url(""), cookie_jar=aiohttp.CookieJar(unsafe=True), cookies=cookies))
        return sessions[-1]

    yield visitor
    for session in sessions:
        await session.close()


async def said(request):
    return await (await request).text()


def cookie_of(site, visitor):
    return visitor.cookie_jar.filter_cookies(URL(site.url("/")))["byname"].value


async def upload(visitor, desk, name, content):
    return (await (await visitor.put(f"{desk}/uploads", params={"name": name}, data=content)).json())["address"]


def on_disk(site, content):
    (path := site.folder / "saved.csv").write_bytes(content)
    return path


async def last_line(request):
    return json.loads((await said(request)).splitlines()[-1])


async def test_only_a_projects_researchers_and_admins_reach_its_desk(site, browser):
    mine, other = site.project(["A post"]), site.project(["A post"], name="other")
    site.serve()
    pages = ["settings", "participants", "import", "export", "export/download?scope=all"]
    forms = ["settings", "renew-link", "delete", "delete-texts", "uploads/x/preview", "uploads/x/import"]
    forms += ["uploads/x/discard", "participants/links", "participants/withdraw", "participants/prolific"]
    calls = [("GET", path) for path in pages] + [("POST", path) for path in forms] + [("PUT", "uploads")]
    player = browser()
    await player.post(f"/p/{mine.key}")
    refused = [(browser(), 303), (player, 404), (browser("moderator", mine), 404), (browser("researcher", other), 404)]
    for visitor, status in refused:
        for method, path in calls:
            assert (await visitor.request(method, f"/desk/{mine.id}/{path}", allow_redirects=False)).status == status
    assert (await player.post("/desk", data={"name": "mine"})).status == 403
    for visitor in (browser("researcher", mine), browser("admin")):
        assert 'href="/desk"' in await said(visitor.get("/"))
        assert [(await visitor.get(f"/desk/{mine.id}/{path}")).status for path in pages] == [200] * len(pages)
    assert "other" not in await said(browser("researcher", mine).get("/desk"))


async def test_a_project_with_a_hostile_name_is_made_filled_exported_and_deleted(site, browser):
    first = site.project(["A post"])
    site.serve()
    me = browser("researcher", first)
    for name in ("MAIN", " ", "a\0b", "x" * 81):
        assert (await me.post("/desk", data={"name": name})).status == 400
    desk = (await me.post("/desk", data={"name": HOSTILE})).url.path.removesuffix("/import")
    assert "<b>é" not in await said(me.get("/desk")) + await said(me.get(f"{desk}/settings"))
    assert "nothing of that kind" in await said(me.get(f"{desk}/export/download"))

    address = await upload(me, desk, "../../--posts.csv", CSV)
    assert "no longer here" in await said(me.post(address.replace(desk, f"/desk/{first.id}") + "/preview"))
    preview = await last_line(me.post(f"{address}/preview"))
    assert (preview["format"], preview["text_column"], len(preview["texts"])) == ("csv", "text", 2)
    for wrong in ({"encoding": "--help"}, {"format": "\0"}, {"text-column": "nope"}):
        assert (await last_line(me.post(f"{address}/import", data=wrong)))["error"]
    assert (await last_line(me.post(f"{address}/import")))["to_play"] == 2

    export = await me.get(f"{desk}/export/download?scope=all&format=csv")
    assert export.content_disposition.filename == "help-b-é-all.csv"
    assert (content := await export.read()).startswith(codecs.BOM_UTF8 + b"id,text")
    assert "2 were there" in site.run("import", on_disk(site, content), f"--project={HOSTILE}").stderr
    assert "Ada" not in await said(me.get(f"{desk}/export/download?scope=all&no-text"))
    assert (await me.get(f"{desk}/export/download?scope=all&card")).content_type == "text/markdown"
    import_entities(site.engine, find_project(site.engine, HOSTILE).id, [Entity("Ada Lovelace", "PERSON")])
    assert "Ada Lovelace,PERSON" in await said(me.get(f"{desk}/export/download?scope=kb&format=csv"))
    assert (await me.get(f"{desk}/export/download?scope=kb&no-text")).status == 400
    refused = await me.get(f"{desk}/export/download?scope=answers&format=conll")
    assert (refused.status, refused.content_disposition) == (400, None)
    assert "cannot hold players" in await refused.text()

    assert (await me.post(f"{desk}/delete-texts", data={"ids": "--whole-project"})).status == 400
    assert "Deleted 1 text." in await said(me.post(f"{desk}/delete-texts", data={"ids": "a\r\nzz\r\n"}))
    assert [text["id"] for text in site.export("--all", f"--project={HOSTILE}")] == ["b"]
    assert (await me.post(f"{desk}/delete", data={"name": "main"})).status == 400
    await me.post(f"{desk}/delete", data={"name": HOSTILE})
    assert find_project(site.engine, None).id == first.id
    assert not list((site.folder / "tmp").glob("byname-*"))


async def test_a_researcher_who_deletes_their_last_project_can_make_another_and_gains_nothing_else(site, browser):
    mine, other = site.project(["A post"]), site.project(["A post"], name="other", participants_only=True)
    site.serve()
    me, admin = browser("researcher", mine), browser("admin")
    assert "New project" in await said(me.post(f"/desk/{mine.id}/delete", data={"name": "main"}))
    closed = (f"/desk/{other.id}/", f"/moderation/{other.id}/", f"/kb/{other.id}/", f"/p/{other.key}", "/admin")
    assert [(await me.get(path)).status for path in closed] == [404, 404, 404, 403, 404]
    for path in ("/", "/desk", "/moderation"):
        page = await me.get(path, allow_redirects=False)
        assert page.status == 200
        assert not re.search(f">other<|{other.key}", await page.text())
    assert "Without a project" in await said(admin.get("/admin"))
    assert (await me.post("/desk", data={"name": "next"})).url.path.endswith("/import")
    assert "Without a project" not in await said(admin.get("/admin"))


async def test_links_name_the_address_at_which_others_reach_the_server(site, browser):
    project = site.project(["A post"])
    site.serve()
    me, page, file = browser("admin"), f"/desk/{project.id}/settings", on_disk(site, CSV.encode())
    link = site.url(f"/p/{project.key}")
    assert link in site.run("import", file).stderr
    assert link in await said(me.get(page))
    assert f"http://lab.example/p/{project.key}" in await said(me.get(page, headers={"Host": "lab.example"}))
    # As `serve --host 0.0.0.0` does.
    with site.engine.begin() as db:
        announce(db, "http://192.0.2.7:8000")
    assert f"http://192.0.2.7:8000/p/{project.key}" in await said(me.get(page))
    site.server.stop()
    site.serve().stop()
    assert "http://127.0.0.1:8000/p/" in site.run("import", file).stderr


async def test_an_upload_names_no_server_path_and_does_not_outlive_the_server(site, browser):
    desk = f"/desk/{site.project(['A post']).id}"
    site.serve()
    me = browser("admin")
    address = await upload(me, desk, "old.csv", "text\ncafé\n".encode("cp1252"))
    assert (await last_line(me.post(f"{address}/preview")))["error"].startswith("old.csv, line")
    assert "café" in await said(me.post(f"{address}/preview", data={"encoding": "windows-1252"}))
    site.server.stop()
    assert not list((site.folder / "tmp").glob("byname-*"))


async def test_a_large_file_goes_up_and_comes_down_whole(site, browser):
    desk = f"/desk/{site.project([]).id}"
    site.serve()
    me = browser("admin")
    address = await upload(me, desk, "many.txt", "".join(f"Post {n} {'word ' * 40}\n" for n in range(6000)))
    sample = await upload(me, desk, "few.txt", "".join(f"Post {n} {'word ' * 40}\n" for n in range(50)))
    assert (await last_line(me.post(f"{sample}/import", data={"sample": "7"})))["to_play"] == 7
    assert '"stage"' in await said(me.post(f"{address}/import"))
    assert (await said(me.get(f"{desk}/export/download?scope=all"))).count("\n") == 6000


async def test_settings_are_saved_or_refused_whole_and_the_link_is_renewed(site, browser):
    project = site.project(["A post"], notice="One\nTwo")
    site.serve()
    me, desk = browser("researcher", project), f"/desk/{project.id}"
    form = [("types", "PERSON\r\n\r\n</textarea>"), ("guidelines", "A\r\nB\r\n\r\nC"), ("notice", "One\r\nTwo")]
    form += [("public", "false"), ("public", "true"), ("paused", "false"), ("blind_share", ".5"), ("seed", "7")]
    assert "&lt;/textarea&gt;" in await said(me.post(f"{desk}/settings", data=form))
    assert "posts and notes that they quote" in await said(me.get(f"{desk}/settings"))
    saved = find_project(site.engine, None)
    assert (saved.public, saved.settings.blind_share, saved.settings.seed) == (True, 0.5, 0)
    assert (saved.settings.types, saved.settings.guidelines) == (("PERSON", "</textarea>"), ("A\nB", "C"))
    assert saved.settings.notice_version == project.settings.notice_version
    wrongs = [{"rounds": "0"}, {"blind_share": "nan"}, {"types": "a\nA"}, {"types": ""}, {"notice": ""}]
    for wrong in (*wrongs, {"tagger": "x"}, {"transformer": "elsewhere"}):
        refused = await me.post(f"{desk}/settings", data={"guidelines": "Kept for me", **wrong})
        assert refused.status == 400
        assert "Kept for me" in await refused.text()
    assert find_project(site.engine, None) == saved
    assert project.key not in await said(me.post(f"{desk}/renew-link"))
    assert (await browser().get(f"/p/{project.key}")).status == 404


async def test_a_participant_link_makes_one_player_and_others_can_be_kept_out(any_site):
    project = any_site.project(["A post"])
    any_site.serve()
    earlier = await Tab(any_site, project).open()
    with any_site.engine.begin() as db:
        player = accounts.create_guest(db, "Researcher")
        accounts.appoint(db, player, "researcher", project.id)
        staff = {"byname": accounts.sign_in(db, player)}
    async with aiohttp.ClientSession(any_site.url(""), cookie_jar=aiohttp.DummyCookieJar()) as web:
        desk = f"/desk/{project.id}"
        await web.post(f"{desk}/settings", data={"participants_only": "true"}, cookies=staff)
        assert (await web.post(f"{desk}/participants/links", data={"count": "-1"}, cookies=staff)).status == 400
        made = await said(web.post(f"{desk}/participants/links", data={"count": "2"}, cookies=staff))
        link, spare = re.findall(r"/join/\w+", made)
        assert (await web.get(link)).status == 200
        tries = await asyncio.gather(*(web.post(link, allow_redirects=False) for _ in range(4)))
        assert sorted(each.status for each in tries) == [303, 404, 404, 404]
        mine = {"byname": next(each.cookies["byname"].value for each in tries if each.cookies)}
        assert (await web.get(link, cookies=mine, allow_redirects=False)).status == 303
        await Tab(any_site, project, mine["byname"]).open()
        assert (await web.post(f"/p/{project.key}")).status == 403
        with pytest.raises(Refused):
            await earlier.open()
        await web.post(f"{desk}/participants/withdraw", cookies=staff)
        assert (await web.post(spare)).status == 404
        listed = await said(web.get(f"{desk}/participants", cookies=staff))
        assert re.findall(r"(/join/\w+)…", listed) == [link[:12]]


async def test_a_prolific_participant_resumes_and_earns_the_code_by_playing(site, browser):
    project = site.project([f"Ada wrote note {word}" for word in ("one", "two", "six")], rounds=1, lobby_seconds=0)
    site.serve()
    me, page = browser("researcher", project), f"/desk/{project.id}/participants"
    assert (await me.post(f"{page}/prolific", data={"code": "a&b", "matches": "1"})).status == 400
    made = await said(me.post(f"{page}/prolific", data={"code": "C0DE1234", "matches": "1"}))
    link = html.unescape(re.search(r'/prolific/[^"]+', made)[0])
    assert (await browser().post(link)).status == 400
    link = link.replace("{{%PROLIFIC_PID%}}", PID).replace("{{%SESSION_ID%}}", "submission1")
    first, again = browser(), browser()
    assert (await first.get(f"/p/{project.key}?PROLIFIC_PID={PID}")).url.path.startswith("/prolific/")
    assert "C0DE1234" not in await said(first.post(link)) + await said(first.get(link))

    tab = await Tab(site, project, cookie_of(site, first)).open()
    await tab.play()
    await tab.client.call("leave", Leave())
    assert await (await first.get(f"/p/{project.key}/standing")).json() == {"played": 0, "needed": 1}
    await again.post(link)
    tab = await Tab(site, project, cookie_of(site, again)).open(elsewhere="take-over")
    await tab.play()
    await tab.send(tab.move(mark(tab.view.post, "Ada", new="Ada")))
    standing = await (await first.get(f"/p/{project.key}/standing")).json()
    assert standing["completion"] == "https://app.prolific.com/submissions/complete?cc=C0DE1234"
    assert "C0DE1234" in await said(first.get(link))
    assert "C0DE1234" not in await said(browser().get(link))
    assert re.search(f"{PID}.*Earned", await said(me.get(page)), re.DOTALL)
    for options in (["--all"], ["--answers"], ["--card"]):
        # On a thread, so that the browsers notice when the server closes their idle connections.
        exported = await asyncio.to_thread(site.run, "export", *options)
        assert not re.search(f"{PID}|C0DE1234", exported.stdout)

    await me.post(f"{page}/prolific", data={"code": "C0DE1234", "matches": "9"})
    assert "C0DE1234" not in await said(first.get(link))
    while (await tab.play()).state != "exhausted":
        await play_out(tab)
    assert "C0DE1234" in await said(first.get(f"/p/{project.key}/standing"))
    assert re.search(f'Earned .ran out.*value="{PID}"', await said(me.get(page)), re.DOTALL)

    await first.post("/account", data={"name": "Night Owl", "password": "correct horse"})
    assert (await browser().post(link)).status == 403

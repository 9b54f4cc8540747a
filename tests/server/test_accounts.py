import re

import aiohttp
import pytest

from server.simulation.client import Disconnected
from tests.players import Tab

FORM = {"name": "Night Owl", "password": "correct horse"}


@pytest.fixture
async def browser(site):
    """Makes a visitor with cookies of their own."""
    sessions = []

    def visitor():
        sessions.append(aiohttp.ClientSession(site.url(""), cookie_jar=aiohttp.CookieJar(unsafe=True)))
        return sessions[-1]

    yield visitor
    for session in sessions:
        await session.close()


async def page(visitor, path):
    return await (await visitor.get(path)).text()


async def test_a_guest_adds_a_password_and_signs_in_elsewhere(site, browser):
    project = site.project(["A post"])
    site.serve()
    home, away, stranger = browser(), browser(), browser()
    assert (await home.post(f"/p/{project.key}")).url.path == f"/p/{project.key}/play"
    assert (await home.post("/account", data=FORM | {"password": "short"})).status == 400
    assert (await home.post("/account", data=FORM)).status == 200
    assert (await away.post("/signin", data=FORM | {"password": "wrong horse"})).status == 400
    assert (await away.post("/signin", data=FORM | {"name": "night owl "})).url.path == f"/p/{project.key}/play"
    await stranger.post(f"/p/{project.key}")
    assert "taken" in await (await stranger.post("/account", data=FORM | {"name": "NIGHT OWL"})).text()
    assert [(await stranger.post("/signin", data=FORM | {"password": "guess"})).status for _ in range(22)][-1] == 429


async def test_signing_out_ends_the_sign_in_on_the_server_and_its_socket(site, browser):
    project = site.project(["A post"])
    site.serve()
    tab = await Tab(site, project).open()
    cookie = {"Cookie": f"byname={tab.cookie}"}
    await browser().post("/signout", headers=cookie)
    with pytest.raises(Disconnected):
        await tab.client.next_event()
    assert (await browser().get("/account", headers=cookie)).url.path == "/signin"


async def test_a_project_is_reached_only_by_its_link_and_forms_only_from_our_pages(site, browser):
    project = site.project(["A post"], name="<b>class</b>")
    site.serve()
    visitor = browser()
    assert "open the link that you were sent" in (home := await page(visitor, "/"))
    assert project.key not in home
    assert (await visitor.get("/p/guess")).status == 404
    assert "&lt;b&gt;class" in await page(visitor, f"/p/{project.key}")
    assert (await visitor.get(f"/p/{project.key}/play")).url.path == f"/p/{project.key}"
    assert (await visitor.post(f"/p/{project.key}", headers={"Origin": "http://elsewhere.example"})).status == 403
    await visitor.post(f"/p/{project.key}")
    assert (await visitor.get("/")).url.path == f"/p/{project.key}/play"


async def test_the_admin_link_works_once(site, browser):
    project = site.project(["A post"])
    link = re.search(r"/welcome/\S+", site.serve().log.read_text())[0]
    admin = browser()
    assert (await admin.get(link)).status == 200
    assert project.key in await (await admin.post(link, data=FORM)).text()
    assert (await browser().post(link, data=FORM | {"name": "Second"})).status == 404
    site.server.stop()
    assert site.serve().log.read_text().count("/welcome/") == 1


async def test_staff_see_only_their_own_project_and_a_players_name_earns_no_role(site, browser):
    mine, other = site.project(["A post"]), site.project(["A post"], name="other")
    site.serve()
    link = re.search(
        r"/welcome/\S+", site.run("staff", "add", "Lab", "--role", "researcher", "--project", "main").stdout
    )
    home = await (await browser().post(link[0], data=FORM)).text()
    assert mine.key in home
    assert other.key not in home
    player = browser()
    await player.post(f"/p/{mine.key}")
    await player.post("/account", data=FORM)
    assert "not staff" in site.run("staff", "add", FORM["name"], "--role", "admin", check=False).stderr


async def test_static_files_are_compressed_and_pages_are_not(site, browser):
    site.serve()
    visitor = browser()
    first = await visitor.get("/static/vendor/socket.io.esm.min.js")
    assert first.headers["Content-Encoding"] == "gzip"
    assert (await visitor.get(first.url.path, headers={"If-None-Match": first.headers["ETag"]})).status == 304
    assert "Content-Encoding" not in (await visitor.get("/signin")).headers

"""Passwords, sign-ins, names, staff and Prolific, over HTTP and sockets."""

import re
import time

import aiohttp
import pytest
from argon2 import PasswordHasher
from sqlalchemy import func, select, update

from server import participants
from server.accounts import passwords
from server.accounts.upkeep import tidy
from server.api.tokens import create_token, project_of_token
from server.simulation.client import Disconnected
from server.simulation.process import ServerProcess
from store import accounts
from store.invitations import invite
from store.tables import api_tokens, invitations, players, signins
from tests.players import Tab

FORM = {"name": "Night Owl", "password": "correct horse"}


async def call(site, path, cookie=None, form=None, address=None):
    """Posts if there is a form. Follows no redirect."""
    headers = ({"Cookie": f"byname={cookie}"} if cookie else {}) | ({"X-Forwarded-For": address} if address else {})
    method = "GET" if form is None else "POST"
    async with aiohttp.request(method, site.url(path), data=form, headers=headers, allow_redirects=False) as response:
        response.said = await response.text()
    response.cookie = response.cookies["byname"].value if "byname" in response.cookies else None
    return response


async def registered(site, project, **form):
    tab = await Tab(site, project).open()
    assert (await call(site, "/account", tab.cookie, FORM | form)).status == 303
    return tab


async def first_admin(site):
    link = re.search(r"/welcome/\S+", site.server.log.read_text())[0]
    return (await call(site, link, form=FORM | {"name": "Chief"})).cookie


def give_token(site, project, cookie):
    """Makes them a researcher with an API token. Returns a test of whether it still works."""
    with site.engine.begin() as db:
        player = accounts.signed_in(db, cookie)
        accounts.appoint(db, player, "researcher", project.id)
        token = create_token(db, project, player, "script")

    def works():
        with site.engine.connect() as db:
            return project_of_token(db, token) is not None

    return works


async def assert_signed_out(site, tab):
    with pytest.raises(Disconnected):
        await tab.expect(type(None))
    assert (await call(site, "/account", tab.cookie)).status == 303


async def test_a_new_password_needs_the_old_one_and_ends_other_sign_ins(site):
    project = site.project(["A post"])
    site.serve()
    away = await registered(site, project)
    here = (await call(site, "/signin", form=FORM)).cookie
    token_works = give_token(site, project, here)
    change = {"old": FORM["password"], "password": "battery staple"}
    for mistake in ({"old": "a guess"}, {"password": "short"}):
        assert (await call(site, "/account/password", here, change | mistake)).status == 400
    assert (await call(site, "/account", away.cookie)).status == 200
    assert token_works()
    here = (await call(site, "/account/password", here, change)).cookie
    assert not token_works()
    await assert_signed_out(site, away)
    assert (await call(site, "/account", here)).status == 200
    assert (await call(site, "/signin", form=FORM)).status == 400
    assert (await call(site, "/signin", form=FORM | {"password": "battery staple"})).cookie
    assert 429 in [(await call(site, "/account/password", here, change)).status for _ in range(21)]


async def test_signing_out_everywhere_ends_both_tabs_and_nobody_elses(site):
    project = site.project(["A post"])
    site.serve()
    away, bystander = await registered(site, project), await Tab(site, project).open()
    second = await Tab(site, project, away.cookie).open(elsewhere="second-player")
    tokens = [give_token(site, project, each.cookie) for each in (away, bystander)]
    await call(site, "/account/signout", (await call(site, "/signin", form=FORM)).cookie, {})
    assert [works() for works in tokens] == [False, True]
    await assert_signed_out(site, away)
    await assert_signed_out(site, second)
    assert (await bystander.play()).state


async def test_guessing_tells_nothing_and_locks_out_only_the_guesser(site):
    project = site.project(["A post"])
    site.serve()
    await registered(site, project)
    wrong = await call(site, "/signin", form=FORM | {"password": "a guess"})
    unknown = await call(site, "/signin", form=FORM | {"name": "Day Owl"})
    assert (wrong.status, wrong.said.replace("Night", "Day")) == (unknown.status, unknown.said)
    guess = FORM | {"password": "a guess"}
    assert 429 in [(await call(site, "/signin", form=guess, address="192.0.2.1")).status for _ in range(21)]
    assert (await call(site, "/signin", form=FORM, address="192.0.2.2")).cookie


async def test_an_unknown_name_costs_a_hash_too(monkeypatch):
    hashed = []
    monkeypatch.setattr(PasswordHasher, "hash", lambda self, password: hashed.append(password))
    assert not await passwords.is_right("a guess", None)
    assert hashed == ["a guess"]


async def test_signing_in_leads_back_only_to_our_own_pages_with_a_safe_cookie(site):
    project = site.project(["A post"])
    site.server = ServerProcess(
        site.folder, {"DATABASE_URL": site.database_url, "BYNAME_URL": "https://byname.example"}
    )
    site.callback(site.server.stop)
    site.server.wait_until_ready()
    await registered(site, project)
    back = await call(site, (await call(site, "/desk/1/settings?a=b")).headers["Location"], form=FORM)
    assert back.headers["Location"] == "/desk/1/settings?a=b"
    assert all(flag in back.headers["Set-Cookie"] for flag in ("Secure", "HttpOnly", "SameSite=Lax"))
    for foreign in ("//a.example", "https://a.example", "/\\a.example", "/\t/a.example", "/\n", ""):
        assert (await call(site, "/signin", form=FORM | {"next": foreign})).headers["Location"] == "/"


def test_what_has_expired_is_deleted(engine):
    with engine.begin() as db:
        player = accounts.create_guest(db, "Guest")
        accounts.sign_in(db, player)
        invite(db, player)
    for days, left in ((1, [1, 1]), (8, [1, 0]), (181, [0, 0])):
        tidy(engine, time.time() + days * 86400)
        with engine.connect() as db:
            assert [db.scalar(select(func.count()).select_from(table)) for table in (signins, invitations)] == left


async def test_an_offensive_name_is_refused_and_one_taken_away_stays_away(any_site):
    site, project = any_site, any_site.project(["A post"])
    site.serve()
    tab, fresh = await registered(site, project), (await Tab(site, project).open()).cookie
    for name in ("fuck you", "former PLAYER"):
        assert "not allowed" in (await call(site, "/account", fresh, FORM | {"name": name})).said
    with site.engine.begin() as db:
        db.execute(update(players).where(players.c.name == FORM["name"]).values(name="Calm Otter 12"))
    assert (await call(site, "/account", tab.cookie, FORM)).status == 400
    assert "taken" in (await call(site, "/account", fresh, FORM)).said
    assert (await call(site, "/account/delete", tab.cookie, FORM | {"answers": "keep"})).status == 303
    assert "not allowed" in (await call(site, "/account", fresh, FORM)).said


async def test_an_admin_appoints_and_removes_staff(any_site):
    site, project = any_site, any_site.project(["A post"])
    site.serve()
    admin, player = await first_admin(site), (await registered(site, project)).cookie
    post = {"name": "night owl", "role": "researcher", "project": project.id, "account": "existing"}
    desk = f"/desk/{project.id}/settings"

    async def remove(name):
        number = re.search(
            rf'value="(\d+)">Remove<span class="unseen"> {name}', (await call(site, "/admin", admin)).said
        )
        return await call(site, "/admin/remove", admin, {"appointment": number[1]})

    assert ['href="/admin"' in (await call(site, "/account", each)).said for each in (admin, player)] == [True, False]
    for mistake in ({"account": "new"}, {"name": "Nobody"}, {"project": 99}, {"role": "king"}):
        assert (await call(site, "/admin/appoint", admin, post | mistake)).status == 400
    assert (await call(site, desk, player)).status == 404
    await call(site, "/admin/appoint", admin, post)
    assert (await call(site, desk, player)).status == 200
    assert (await call(site, "/admin/appoint", player, post | {"role": "admin"})).status == 404
    assert (await call(site, "/admin/appoint", admin, post | {"account": "new"})).status == 400
    with site.engine.begin() as db:
        owner = {"project_id": project.id, "player_id": accounts.signed_in(db, player).id}
        db.execute(api_tokens.insert(), owner | {"name": "script", "token_hash": "x", "created_at": 0})
    await remove("Night Owl")
    assert (await call(site, desk, player)).status == 404
    with site.engine.connect() as db:
        assert db.execute(select(api_tokens)).all() == []

    async def new_link():
        made = await call(site, "/admin/appoint", admin, {"name": "Deputy", "role": "admin", "account": "new"})
        return re.search(r'/welcome/[^"]+', made.said)[0]

    link = await new_link()
    assert "last admin" in (await remove("Chief")).said
    assert "last admin" in (await call(site, "/account/delete", admin, FORM | {"answers": "keep"})).said
    await remove("Deputy")
    assert (await call(site, link, form=FORM)).status == 404
    deputy = (await call(site, await new_link(), form=FORM)).cookie
    await remove("Chief")
    assert [(await call(site, "/admin", each)).status for each in (admin, deputy)] == [404, 200]


async def test_a_staff_link_ends_the_old_sign_ins(site):
    project = site.project(["A post"])
    site.serve()
    tab = await registered(site, project)
    token_works = give_token(site, project, tab.cookie)
    link = re.search(r"/welcome/\S+", site.run("staff", "add", FORM["name"], "--role", "moderator").stdout)[0]
    assert (await call(site, link, form={"password": "battery staple"})).cookie
    await assert_signed_out(site, tab)
    assert not token_works()


async def test_a_prolific_id_alone_does_not_sign_in(site):
    project = site.project(["A post"])
    with site.engine.begin() as db:
        participants.save_study(db, project, "C0DE", 1)
        link = f"/prolific/{participants.study_of(db, project).key}?PROLIFIC_PID="
    site.serve()

    async def enter(query, cookie=None):
        return (await call(site, link + query, cookie, {})).cookie

    first = await enter("one&SESSION_ID=s1")
    assert await enter("two")
    assert [await enter(query) for query in ("one", "one&SESSION_ID=s2", "two", "two&SESSION_ID=")] == [None] * 4
    back = [first, await enter("one&SESSION_ID=s1"), await enter("one&SESSION_ID=s3", first)]
    back.append(await enter("one&SESSION_ID=s3"))
    with site.engine.connect() as db:
        assert len({accounts.signed_in(db, cookie).id for cookie in back}) == 1

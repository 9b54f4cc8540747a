"""Every field that users control holds markup, and a browser goes over every page."""

import re
from collections import Counter
from urllib.parse import quote, urlsplit

from msgspec.structs import replace
from sqlalchemy import insert, select, update
from werkzeug.exceptions import HTTPException

from corpus.records import Alias, Entity, Text
from kb import duplicates
from kb.importing import import_entities
from server import participants
from server.api.tokens import create_token
from server.app import create_pages
from store import accounts
from store.cases import case_of, file_report
from store.invitations import invite
from store.tables import appeals, entities, members, players, rulings, texts
from tests.browser.visitor import meet
from tests.players import Crowd, mark
from tests.site import mention

# It breaks out of an attribute, a script, a title and a text area, and is short enough for a name.
X = "\"'></script></title></textarea><x-x>"
POST = f"Ask the Bard {X} {{{{7*7}}}}"
PAGES = create_pages()
# They give JSON, a file, a redirect or fixed words.
NO_PAGES = re.compile(r"^/(api|health|ready|metrics)|/(standing|summary|download|entities|next|data)$")
EACH_PAGE = 3


async def stays_text(page):
    found = await page.evaluate("""() => ({
        elements: document.querySelectorAll("x-x").length,
        links: [...document.querySelectorAll("a[href]")].filter((a) => /^(javascript|data):/.test(a.href)).length,
        text: document.documentElement.textContent,
    })""")
    assert (found["elements"], found["links"]) == (0, 0), page.url
    assert f"{X} 49" not in found["text"], page.url
    return X in found["text"]


def fill(site):
    """Returns the project, an admin's and a suspect's sign-ins, and the pages to which nothing links."""
    posts = [Text(X, X, meta={X: X}), Text(f"{X}2", POST, reply_to=X), Text("t", f"{POST} again")]
    posts[0].mentions = [mention(X, "script", X, X, note=X)]
    project = site.project(posts, name=X, types=("PERSON", X), guidelines=(X,), notice=X, published=True, public=True)
    known = [Entity(X, X, X, X, f"https://example.org/{X}", aliases=[Alias(f"{X}a", [X])]), Entity(f"{X}b", X, "b")]
    import_entities(site.engine, project.id, known)
    crowd = Crowd(site.engine, project)
    for number in range(4):
        bard = mark(POST, "Bard", X, note=X)
        new = mark(POST, "Bard", new=f"{X}c").new
        marks = [replace(bard, new=replace(new, description=X)), mark(POST, "Ask", X if number % 2 else "PERSON")]
        if crowd.stock(f"{X}2") and not crowd.stock(f"{X}2").brief.taboo:
            crowd.mark(f"{X}2", *marks, seat=replace(crowd.seat(), name=X), comment=X)
    with site.engine.begin() as db:
        admin = accounts.register(db, accounts.create_guest(db, X), X, None)
        accounts.appoint(db, admin, "admin", None)
        accounts.appoint(db, admin, "moderator", project.id)
        accounts.join(db, admin, project.id, project.settings.notice_version)
        db.execute(update(players).values(name=X))
        # As a row from before a check might have it.
        db.execute(update(entities).where(entities.c.id == "b").values(url="javascript:alert(1)"))
        duplicates.propose(db, project.id, [(X, "b")])
        create_token(db, project, admin, X)
        suspect, reporter, *_ = db.execute(select(members).order_by(members.c.id))
        text_id = db.scalar(select(texts.c.id).where(texts.c.body == POST))
        for kind, which in (("member_id", suspect.id), ("text_id", text_id), ("entity_id", X)):
            file_report(db, project.id, kind, which, reporter.id, "note", "offensive", X)
        case_id = case_of(db, project.id, "member_id", suspect.id, reopen=True)
        ruling = {"case_id": case_id, "player_id": admin.id, "action": "warn", "reason": X, "undo": b"{}", "at": 1}
        db.execute(insert(rulings), ruling)
        db.execute(insert(rulings), ruling | {"undone_by": admin.id, "undone_reason": X, "undone_at": 2})
        db.execute(insert(appeals), {"case_id": case_id, "words": X, "at": 3})
        participants.save_study(db, project, "CODE", 1)
        typed = quote(X)
        unlinked = [
            f"/join/{participants.make_links(db, project, 1)[0]}",
            f"/prolific/{participants.study_of(db, project).key}?PROLIFIC_PID={'5f' * 12}&STUDY_ID={typed}",
            f"/welcome/{invite(db, admin)}",
            f"/signin?next=/{typed}",
            f"/desk/{project.id}/texts?q={typed}",
            f"/kb/{project.id}/?q={typed}",
            f"/moderation/{project.id}/cases/{case_id}/exclusion",
            "/account/deleted",
            *(f"/p/{project.key}{page}" for page in (f"?friend={typed}", "/me", "/boards", "/rulings", "/play")),
        ]
        signins = [accounts.sign_in(db, each) for each in (admin, accounts.Player(suspect.player_id, X, True))]
    return project, signins, unlinked


def endpoint_of(path):
    try:
        return PAGES.url_map.bind("").match(urlsplit(path).path, "GET", return_rule=True)[0]
    except HTTPException:
        return None


async def test_markup_stays_text_on_every_page(site, visit):
    project, (admin, suspect), unlinked = fill(site)
    site.serve(clock_speed=10)
    page = (await visit("/signin")).page
    await page.context.add_cookies([{"name": "byname", "value": admin, "url": site.url("/")}])
    waiting, seen, visits, showing = ["/", *unlinked], set(), Counter(), set()
    while waiting:
        path = waiting.pop(0)
        route = endpoint_of(path)
        if path in seen or route is None or NO_PAGES.search(route.rule) or visits[route.endpoint] >= EACH_PAGE:
            continue
        seen.add(path)
        visits[route.endpoint] += 1
        await page.goto(site.url(path))
        if await stays_text(page):
            showing.add(route.endpoint)
        links = await page.evaluate("[...document.querySelectorAll('a[href]')].map((a) => a.href + '')")
        waiting += [link.removeprefix(site.url("")).partition("#")[0] for link in links if site.url("/") in link]
    routes = (route for route in PAGES.url_map.iter_rules() if "GET" in route.methods)
    assert {route.endpoint for route in routes if not NO_PAGES.search(route.rule)} - visits.keys() == set()
    assert len(showing) > 0.9 * len(visits)

    await page.goto(site.url(f"/kb/{project.id}/explain"))
    await page.locator("textarea").fill(f"{POST} {X}a")
    await page.locator("main form button").first.click()
    await page.wait_for_load_state()
    assert await stays_text(page)
    await page.context.add_cookies([{"name": "byname", "value": suspect, "url": site.url("/")}])
    await page.goto(site.url(f"/p/{project.key}/rulings"))
    assert await stays_text(page)


async def test_markup_stays_text_in_a_match(site, visit):
    project = site.project([Text("a", X), Text("b", POST, reply_to="a")], name=X, guidelines=(X,), notice=X)
    import_entities(site.engine, project.id, [Entity(X, "PERSON", X, X, aliases=[Alias("Ask", [X])])])
    site.serve()
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}")
    with site.engine.begin() as db:
        for number, visitor in enumerate((one, other)):
            token = accounts.sign_in(db, accounts.create_guest(db, f"{X}{number}"))
            await visitor.page.context.add_cookies([{"name": "byname", "value": token, "url": site.url("/")}])
    await meet(one, other)
    for number in range(2):
        for visitor in (one, other):
            if await visitor.round(number) == POST:
                await visitor.select("Bard")
                await visitor.page.locator(".naming input").fill(X)
                await visitor.sees(".candidates", X)
                assert await stays_text(visitor.page)
                await visitor.page.keyboard.press("Escape")
                await visitor.mark("Bard", name=f"{X}new", note=X)
                await visitor.press("Lock in")
            else:
                await visitor.press("No names here")
        for visitor in (one, other):
            await visitor.page.locator(".onward button").wait_for()
            assert await stays_text(visitor.page)
            await visitor.onward()
    await one.page.get_by_role("button", name="Play again").wait_for()
    assert await stays_text(one.page)

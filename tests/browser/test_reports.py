"""Reporting, opting in, and being warned or banned, on the play page."""

from playwright.async_api import expect
from sqlalchemy import insert, select

from corpus.records import Text
from server.dataset.importing import import_texts
from store.cases import case_of
from store.members import change_member
from store.tables import members, reports, rulings
from tests.browser.test_rounds import solo
from tests.browser.visitor import PHONE, meet
from tests.site import mention

BARD = "The Bard wrote it"


def filed(site):
    with site.engine.connect() as db:
        return db.execute(select(reports.c.about, reports.c.reason).order_by(reports.c.id)).all()


async def arrive(visit, project, **options):
    visitor = await visit(f"/p/{project.key}", **options)
    await visitor.page.evaluate("fetch(location.href, { method: 'POST', redirect: 'manual' }).then(() => 0)")
    await visitor.page.goto(f"{visitor.page.url}/play")
    await visitor.sees("h1", "Who do they mean?")
    return visitor


async def test_a_note_a_post_and_a_partner_are_reported_and_hidden(site, visit):
    project = site.project([BARD], rounds=1)
    site.serve()
    author, me = await arrive(visit, project), await arrive(visit, project, **PHONE)
    await expect(me.page.get_by_role("switch")).to_be_hidden()
    await meet(author, me)
    await me.examine("badge")
    await me.press("Flag your partner")
    await me.sees("dialog.report", "How my partner plays")
    await me.page.keyboard.press("Escape")
    await author.mark("Bard", name="Old Windbag", note="a bore")
    await author.press("Lock in")
    await me.press("No names here")
    await me.sees(".ledger", "a bore")
    await me.examine("reveal-report")
    await me.page.get_by_role("button", name="Report…").press("Enter")
    for _ in range(3):
        await me.page.keyboard.press("ArrowDown")
    await expect(me.page.get_by_role("radio", name="a bore")).to_be_checked()
    await me.examine("report-dialog")
    await me.page.keyboard.press("Tab")
    await me.page.keyboard.press("Enter")
    await expect(me.page.get_by_text("a bore")).to_have_count(0)
    await me.press("Report…")
    await me.press("Spam")
    await me.sees(".reveal", "You reported this post")
    await me.examine("reported-post")
    await author.press("Flag your partner")
    await author.press("Cheating")
    await author.sees("#toasts", "Reported")
    assert filed(site) == [("note", "offensive"), ("post", "spam"), ("partner", "cheating")]


async def test_an_entity_reported_in_the_picker_is_no_longer_offered(site, visit):
    project = site.project([BARD])
    known = [Text("k", "Bard", mentions=[mention("Bard", "Bard", entity="Old Windbag")])]
    import_texts(site.engine, project, known, reference=True)
    visitor = await solo(site, visit, project, **PHONE)
    await visitor.select("Bard")
    await visitor.page.locator(".naming input").fill("Windbag")
    await visitor.sees(".candidates", "Old Windbag")
    await visitor.examine("picker-report")
    await visitor.press("Flag an entity")
    await visitor.press("Offensive")
    await expect(visitor.page.locator("#stage").get_by_text("Old Windbag")).to_have_count(0)
    assert filed(site) == [("entity", "offensive")]


async def test_a_player_opts_in_is_warned_and_is_banned(site, visit):
    project = site.project(["Get free followers from Ann"])
    site.serve()
    visitor = await arrive(visit, project)
    switch = visitor.page.get_by_role("switch", name="Include screened posts")
    await expect(switch).not_to_be_checked()
    await switch.check()
    with site.engine.begin() as db:
        member_id = db.scalar(select(members.c.id))
        case_id = case_of(db, project.id, "member_id", member_id, reopen=False)
        db.execute(insert(rulings).values(case_id=case_id, action="warn", reason="Be kind", undo=b"{}", at=1))
        change_member(db, member_id)
    await expect(visitor.page.get_by_role("link", name="Read it")).to_be_visible()
    await visitor.page.reload()
    await expect(switch).to_be_checked()
    await visitor.examine("opt-in")
    await visitor.press("Solo")
    assert "followers" in await visitor.round(0)
    with site.engine.begin() as db:
        change_member(db, member_id, banned=True)
    await visitor.sees("h1", "You can’t play this game")
    await visitor.page.reload()
    await expect(visitor.page.get_by_role("link", name="appeal")).to_have_attribute("href", f"/p/{project.key}/rulings")
    await visitor.examine("banned")

from playwright.async_api import expect

from corpus.records import Alias, Entity
from kb import duplicates
from kb.importing import import_entities
from store import accounts
from tests.browser.visitor import PHONE
from tests.players import Crowd, mark

POST = "Off to the Big Apple to see a play by the Bard"
KB = [
    Entity("New York City", "LOCATION", "nyc", "a city", "https://nyc.gov/", "Q60"),
    Entity("Gotham", "LOCATION", "gotham"),
    Entity("William Shakespeare", "PERSON", "bard", aliases=[Alias("Bard", ["A bard is a poet"])]),
    Entity("Llanfairpwllgwyngyll" * 8, "OTHER", "long"),
]


def serve(site):
    project = site.project([POST], check_share=0, published=True)
    import_entities(site.engine, project.id, KB)
    crowd = Crowd(site.engine, project)
    while crowd.stock("t0"):
        crowd.mark("t0", mark(POST, "Big Apple", "LOCATION", entity_id="nyc", note="Racing slang"))
    site.serve()
    return project


async def test_staff_search_explain_and_merge_on_accessible_pages(site, visit):
    project = serve(site)
    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Ada")
        accounts.appoint(db, player, "researcher", project.id)
        token = accounts.sign_in(db, player)
        duplicates.propose(db, project.id, [("bard", "long")])
    visitor = await visit(f"/kb/{project.id}/", **PHONE)
    page = visitor.page
    await page.context.add_cookies([{"name": "byname", "value": token, "url": site.url("/")}])
    await page.reload()

    async def follow(name, heading, role="link"):
        await page.get_by_role(role, name=name).first.click()
        await visitor.sees("h1", heading)
        await visitor.check_access()

    await visitor.check_access()
    await page.get_by_role("searchbox").press_sequentially("gotha")
    await expect(page.locator("#results .name")).to_have_text(["Gotham"])
    await expect(page.get_by_role("status")).to_have_text("1 result")
    await follow("Gotham", "Gotham")
    await follow("Edit", "Edit Gotham")
    await page.get_by_role("link", name="Cancel").click()
    await page.get_by_role("link", name="Merge").click()
    await visitor.sees("h1", "Merge Gotham")
    await page.wait_for_load_state()
    await page.get_by_role("searchbox").fill("big app")
    await visitor.sees("#results", "New York City")
    await visitor.check_access()
    await follow("Keep this", "New York City", "button")
    await visitor.sees("blockquote mark", "Big Apple")
    await follow("History", "History")
    await follow("Duplicates", "One thing, or two?")
    await page.get_by_role("link", name="Explain a post").click()
    await page.get_by_role("textbox").fill("Was the Bard ever in the Big Apple?")
    await visitor.press("Explain")
    await expect(page.locator(".glosses .name")).to_have_text(["William Shakespeare", "New York City"])
    await visitor.check_access()


async def test_search_needs_no_javascript(site, visit):
    project = serve(site)
    visitor = await visit(f"/kb/{project.id}/", java_script_enabled=False)
    await visitor.page.get_by_role("searchbox").fill("big apple")
    await visitor.press("Search")
    await expect(visitor.page.locator("#results .name")).to_have_text(["New York City"])

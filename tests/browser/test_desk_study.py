"""A study from upload to download, and what a researcher does with one text."""

import json

from playwright.async_api import expect
from sqlalchemy import select

from store import accounts
from store.tables import texts
from tests.browser.visitor import PHONE, meet
from tests.players import Crowd, mark

POST = "Monday in the Big Apple with Jordan and the Bard"
QUIET = [f"nothing much happened on day {number}" for number in range(2)]
HOSTILE = "<img src=x onerror=alert(1)>"


async def sit_down(site, visit, project, page, **options):
    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Ada")
        accounts.appoint(db, player, "researcher", project.id)
        token = accounts.sign_in(db, player)
    researcher = await visit("/signin", **options)
    await researcher.page.context.add_cookies([{"name": "byname", "value": token, "url": site.url("/")}])
    await researcher.page.goto(site.url(f"/desk/{project.id}{page}"))
    return researcher


async def keys(visitor, *pressed):
    for key in pressed:
        await visitor.page.keyboard.press(key)


async def disagree(one, other):
    await meet(one, other)
    for number in range(1 + len(QUIET)):
        for visitor in (one, other):
            if await visitor.round(number) != POST:
                await visitor.press("No names here")
                continue
            await visitor.mark("Monday", type="Other")
            await visitor.mark("Big", "Apple", type="Location", name="New York City")
            if visitor is one:
                await visitor.mark("Jordan", name="Michael Jordan", note=HOSTILE)
                await visitor.page.get_by_label("Unsure about Jordan").check()
            else:
                await visitor.mark("Jordan", type="Location")
            await visitor.press("Lock in")
        for visitor in (one, other):
            await visitor.onward()


async def test_a_study_from_upload_to_download(site, visit):
    project = site.project([])
    site.serve()
    table = site.folder / "posts.csv"
    table.write_text("id,text\n" + "".join(f"t{number},{post}\n" for number, post in enumerate([POST, *QUIET])))
    ada = await sit_down(site, visit, project, "/import")
    page = ada.page
    await page.get_by_label("File", exact=True).set_input_files(table)
    await ada.sees("#preview", POST)
    await page.get_by_role("button", name="Import", exact=True).click()
    await ada.sees("#counts", "3")

    await disagree(await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}"))
    # An export waits until every answer is in the labels.
    assert site.export()[0]["status"] == "disputed"

    await page.get_by_role("link", name="Texts", exact=True).click()
    await page.get_by_role("link", name="Monday in the").click()
    await ada.sees(".text-status", "Disputed")
    jordan = page.locator(".overlay .word", has_text="Jordan")
    await expect(jordan).to_have_attribute("data-count", "2/2")
    await expect(jordan).to_have_css("--unsure", "50%")
    await page.locator(".markers button").first.click()
    await expect(page.locator(".outlined")).to_have_text(["Monday", "Big Apple", "Jordan"])
    await jordan.click()
    await expect(page.locator("#readings li")).to_have_count(2)
    for said in ("Michael Jordan", "Location", "(unsure)", HOSTILE):
        await ada.sees("#readings", said)
    await ada.examine("desk-overlay")

    await keys(ada, "a")
    await ada.sees(".docket [aria-current]", "Monday")
    await keys(ada, "a", "Control+z", "r", "a")
    await expect(page.locator(".decision")).to_have_text(["Rejected", "Accepted", "Undecided"])
    await keys(ada, await page.get_by_role("button", name="Michael Jordan, Person").get_attribute("aria-keyshortcuts"))
    await keys(ada, "End", "Enter", "Tab", "Tab")
    await expect(page.get_by_label("Full name")).to_be_focused()
    await page.keyboard.type("William Shakespeare")
    await ada.examine("desk-adjudicate-picker")
    await keys(ada, "Enter", "p")
    await expect(page.locator(".decision")).to_have_text(["Rejected", "Accepted", "Fixed", "Added"])
    await ada.examine("desk-adjudicate")
    await keys(ada, "Control+Enter")
    await ada.sees(".text-status", "Reference")
    await ada.sees(".notice", "No other text is disputed")

    await page.get_by_role("link", name="Export", exact=True).click()
    async with page.expect_download() as download:
        await ada.press("Download")
    text = json.loads((await (await download.value).path()).read_text("utf-8").split("\n")[0])
    assert text["status"] == "reference"
    assert [(POST[each["start"] : each["end"]], each["type"], each["entity"]) for each in text["mentions"]] == [
        ("Big Apple", "LOCATION", "New York City"),
        ("Jordan", "PERSON", "Michael Jordan"),
        ("Bard", "PERSON", "William Shakespeare"),
    ]


async def test_a_reference_is_written_from_scratch_fixed_and_withdrawn_on_a_phone(site, visit):
    project = site.project([f"{POST} {HOSTILE}", "the Bard again"])
    Crowd(site.engine, project).mark("t1", mark("the Bard again", "Bard", new="Will " + "Shakespeare" * 15))
    site.serve()
    with site.engine.connect() as db:
        first, second = db.scalars(select(texts.c.id).order_by(texts.c.id))
    ada = await sit_down(site, visit, project, f"/texts/{second}", **PHONE)
    page = ada.page
    await ada.sees("#kappa", "undefined")
    await ada.check_access()

    await page.goto(site.url(f"/desk/{project.id}/texts/{first}"))
    await ada.sees(".board", HOSTILE)
    await page.get_by_role("link", name="Write reference labels").tap()
    await ada.mark("Apple", type="Location", name="New York City")
    await ada.check_access()
    await ada.press("Make it reference")
    await ada.sees("#labels", "New York City")

    await page.get_by_role("link", name="Correct the reference").tap()
    await ada.press("Fix")
    await ada.select("Big")
    await ada.tap(page.locator(".candidates button", has_text="New York City"))
    await ada.press("Make it reference")
    await ada.sees("#labels", "Big Apple")

    await page.wait_for_load_state()
    await ada.press("Withdraw")
    await ada.check_access()
    await ada.press("Keep it")
    await ada.press("Withdraw")
    await ada.press("Withdraw it")
    await ada.sees(".text-status", "Open")
    await ada.sees("#labels", "None yet")

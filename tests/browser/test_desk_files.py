import csv
import re

from playwright.async_api import expect

from server import participants
from store import accounts

POSTS = [
    "Off to the Big Apple to see a play by the Bard 🎭",
    "<img src=x onerror=alert(1)> says Ada",
    "The Spartans beat Michigan in overtime, and East Lansing will not sleep tonight. " * 2 + "Go Green!",
]


async def sit_down(site, visit):
    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Lab")
        accounts.appoint(db, player, "admin", None)
        token = accounts.sign_in(db, player)
    me = await visit("/")
    await me.page.context.add_cookies([{"name": "byname", "value": token, "url": site.url("/")}])
    await me.page.goto(site.url("/"))
    await me.page.get_by_role("link", name="desk").click()
    return me


async def test_a_researcher_makes_a_project_imports_a_csv_and_downloads_it(site, visit):
    site.project(["A post"], name="Pilot")
    site.serve()
    me = await sit_down(site, visit)
    page = me.page
    await page.get_by_label("Name").fill("Nicknames in sport")
    await me.examine("desk-projects")
    await me.press("Create")

    with (path := site.folder / "posts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "said", "meant"), *((f"n{n}", p, p[::-1]) for n, p in enumerate(POSTS))])
    await page.get_by_label("File").set_input_files(path)
    await me.sees("#problem", "said")
    await expect(page.get_by_role("button", name="Import")).to_be_disabled()
    await page.get_by_label("Text column").select_option("said")
    await me.sees("#preview", POSTS[1])
    await me.examine("desk-preview")
    await me.press("Import")
    await me.sees("#counts", "Added 3 texts.")
    await me.examine("desk-imported")

    await page.get_by_role("link", name="Export").click()
    await page.get_by_label("Every text").check()
    await page.get_by_label(re.compile("^Format")).select_option("csv")
    await me.examine("desk-export")
    async with page.expect_download() as started:
        await me.press("Download")
    download = await started.value
    assert download.suggested_filename == "Nicknames-in-sport-all.csv"
    assert POSTS[0] in (await download.path()).read_text("utf-8")

    await page.get_by_role("link", name="Settings").click()
    await page.get_by_label("Paused").check()
    await me.press("Save settings")
    await me.sees(".form-done", "Saved")
    await expect(page.get_by_label("Paused")).to_be_checked()
    await me.examine("desk-settings")


async def test_a_prolific_participant_is_offered_the_way_back_after_the_match(site, visit):
    project = site.project(POSTS[:1], rounds=1, lobby_seconds=0)
    with site.engine.begin() as db:
        participants.save_study(db, project, "C0DE1234", 1)
        key = participants.study_of(db, project).key
    site.serve()
    player = await visit(f"/prolific/{key}?PROLIFIC_PID=5f3c1a9e2b7d4c0012ab34cd")
    await player.examine("prolific-welcome")
    await player.press("Play")
    await player.round(0)
    await player.mark("Bard")
    await player.press("Lock in")
    await player.onward()
    way_back = player.page.get_by_role("link", name="Complete the study")
    await expect(way_back).to_have_attribute("href", re.compile("cc=C0DE1234$"))
    await player.examine("prolific-result")
    with site.engine.begin() as db:
        participants.save_study(db, project, "C0DE1234", 5)
    await player.press("Play again")
    await player.sees(".pause h1", "every post")
    await expect(way_back).to_have_attribute("href", re.compile("cc=C0DE1234$"))

    me = await sit_down(site, visit)
    await me.page.goto(site.url(f"/desk/{project.id}/participants"))
    await me.press("Make links")
    await me.sees("table", "Earned")
    await me.examine("desk-participants")

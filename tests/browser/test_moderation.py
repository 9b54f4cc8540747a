"""A case from the queue to a ban, an appeal and the ban's reversal."""

import pytest
from playwright.async_api import expect

from game.deal import Seat
from scoring.cheating.signs import Sign
from server.simulation.client import Disconnected, Refused
from store.tables import members
from tests.browser.visitor import PHONE
from tests.moderation import accuse, row_of, sign_in
from tests.players import Crowd, Tab, mark

POST = "Monday in the Big Apple with Jordan"
HOSTILE = "<img src=x onerror=alert(1)>"


async def arrive(site, visit, cookie, path, **options):
    visitor = await visit("/signin", **options)
    await visitor.page.context.add_cookies([{"name": "byname", "value": cookie, "url": site.url("/")}])
    await visitor.page.goto(site.url(path))
    return visitor


async def test_a_case_is_worked_from_the_queue_to_a_ban_and_its_reversal(site, visit):
    project = site.project([POST, "Nothing much happened"])
    crowd, (cheat, cookie) = Crowd(site.engine, project), sign_in(site, project, HOSTILE)
    ring = [cheat, *(sign_in(site, project, name)[0] for name in ("Bob", "Cy"))]
    for member_id in ring:
        seat = Seat(member_id, "Guest", f"p{member_id}")
        crowd.mark("t0", mark(POST, "Monday", new="Secret Code", note=HOSTILE), seat=seat)
    accuse(site, project, cheat, Sign("ring", 0.9, "They share wrong answers.", dict.fromkeys(ring[1:], 0.8)))
    accuse(site, project, ring[1], Sign("speed", 0.3, "They are quick."))
    site.serve()
    live = await Tab(site, project, cookie).open()
    await live.play()

    moderator = await arrive(site, visit, sign_in(site, project, "Mo", "moderator")[1], "/")
    page = moderator.page

    async def follow(name):
        await page.get_by_role("link", name=name).first.click()

    await follow("Moderation")
    await moderator.sees(".docket li", HOSTILE)
    await moderator.examine("moderation-queue")
    await moderator.press("Take the next case")
    await moderator.sees(".reasons", "They share wrong answers.")
    await moderator.sees(".words", HOSTILE)
    await expect(page.locator(".ring svg circle")).to_have_count(3)
    await moderator.examine("moderation-case")
    # The preview is a command of its own, which takes a while to start.
    await page.get_by_role("link", name="Exclude their answers").click(timeout=120_000)
    await moderator.sees(".aliases", "Secret Code")
    await moderator.examine("moderation-exclusion")
    await follow("Back")

    await page.get_by_role("radio", name="Ban").check()
    await page.get_by_role("combobox", name="Reason").fill(f"A shared code {HOSTILE}")
    await moderator.press("Rule and go on")
    await moderator.sees("h1", "Bob")
    with pytest.raises(Disconnected):
        await live.expect(())
    with pytest.raises(Refused):
        await Tab(site, project, cookie).open()

    player = await arrive(site, visit, cookie, f"/p/{project.key}/rulings", **PHONE)
    await player.sees("blockquote", f"A shared code {HOSTILE}")
    await player.examine("moderation-rulings")
    await player.press("I have read this")
    await player.page.get_by_label("You can appeal once").fill(f"We know the city {HOSTILE}")
    await player.press("Send the appeal")
    await player.sees(".appeal", "A moderator will read it")

    await follow("Queue")
    await moderator.press("Take the next case")
    await moderator.sees(".appeal", f"We know the city {HOSTILE}")
    await page.get_by_text("Take back", exact=True).click()
    await page.locator("details").get_by_label("Reason").fill("They were right")
    await moderator.examine("moderation-appeal")
    await moderator.press("Take it back")
    await moderator.sees(".rulings", "Taken back: They were right")
    for name in ("Closed", "Log", "Boards"):
        await follow(name)
        await moderator.sees(".docket, .ledger", HOSTILE)
        await moderator.examine(f"moderation-{name.lower()}")

    await player.page.reload()
    await player.sees(".appeal", "Your appeal succeeded")
    await player.examine("moderation-lifted")
    await (await Tab(site, project, cookie).open()).client.close()

    await follow("Queue")
    await moderator.press("Take the next case")
    await page.get_by_role("link", name="Exclude their answers").click(timeout=120_000)
    await page.get_by_label("Ban them too").check()
    await page.get_by_role("combobox", name="Reason").fill("A shared code")
    await moderator.press("Exclude and go on")
    await page.get_by_role("heading", name="Queue", exact=True).wait_for()
    bob = row_of(site, members, ring[1])
    assert (bob.excluded, bob.banned) == (True, True)

from playwright.async_api import expect

from scoring.grades import Grade
from tests.browser.visitor import PHONE
from tests.players import Crowd, mark
from tests.server.test_profiles import Member

POST = "Off to see a play by the Bard"


async def test_from_my_profile_to_the_boards_and_off_them(site, visit):
    project = site.project([POST])
    me, crowd = Member(site, project, name="W" * 40), Crowd(site.engine, project)
    bard = mark(POST, "Bard", new="William Shakespeare")
    crowd.mark("t0", bard, seat=me.seat)
    while crowd.stock("t0"):
        crowd.mark("t0", bard)
    me.won(200, graded=[Grade(2, 2, 2), Grade(1, 2, 2), Grade(3, 3, 3)] * 9)
    for number, name in enumerate(["M" * 40, "مريم", *(f"Player {n}" for n in range(13))]):
        Member(site, project, name=name).won(9000 - 100 * number, graded=[Grade(90, 90, 90)])
    site.serve()
    visitor = await visit(f"/p/{project.key}", **PHONE)
    page = visitor.page
    await page.context.add_cookies([{"name": "byname", "value": me.cookie, "url": site.url("/")}])
    await page.goto(site.url(f"/p/{project.key}/me"))
    await visitor.sees(".medals .earned", "Name Giver")
    await visitor.sees(".finds a", "William Shakespeare")
    await expect(page.get_by_role("img", name="Accuracy, from your earliest answers")).to_be_visible()
    await visitor.check_access()

    await page.get_by_role("link", name="All-time board").tap()
    await visitor.sees(".ladder .mine", "16")
    await visitor.check_access()
    await visitor.press("Hide me")
    await visitor.sees(".ladder .mine", "You, hidden")
    await visitor.sees(".periods [aria-current]", "All time")
    await visitor.check_access()

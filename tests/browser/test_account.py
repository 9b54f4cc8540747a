"""The account pages and /admin, as a person uses them."""

import json
import re

from tests.browser.visitor import PHONE

MARKUP = "<img src=x onerror=alert(1)>"


async def test_a_guest_registers_changes_the_password_downloads_and_leaves(site, visit):
    project = site.project(["A post"])
    site.serve()
    me = await visit(f"/p/{project.key}", **PHONE)
    page = me.page
    await page.request.post(site.url(f"/p/{project.key}"))
    await page.goto(site.url("/account"))
    await me.examine("account-guest")
    await page.get_by_label("Name").fill("Night Owl")
    await page.get_by_label("Password").fill("correct horse")
    await me.press("Save")
    await page.get_by_label("Present password").fill("correct horse")
    await page.get_by_label("New password").fill("battery staple")
    await me.press("Change password")
    await me.sees(".notice", "Your password is changed")
    await me.examine("account")
    async with page.expect_download() as started:
        await page.get_by_role("link", name="Download my data").click()
    assert json.loads((await (await started.value).path()).read_text())["account"]["name"] == "Night Owl"
    await page.get_by_role("link", name="Delete my account").click()
    await page.get_by_label("Withdraw them").check()
    await page.get_by_label("Your password").fill("battery staple")
    await me.examine("account-delete")
    await me.press("Delete for good")
    await me.sees("h1", "Your account is deleted")
    await me.sees(".masthead", "Sign in")


async def test_an_admin_invites_a_researcher_who_lands_where_they_were_going(site, visit):
    project = site.project(["A post"])
    admin = await visit(re.search(r"/welcome/\S+", site.serve().log.read_text())[0], **PHONE)
    await admin.page.get_by_label("Name").fill("Chief")
    await admin.page.get_by_label("Password").fill("correct horse")
    await admin.press("Save and sign in")
    await admin.page.get_by_role("link", name="Chief").click()
    await admin.page.get_by_role("link", name="Manage staff").click()
    await admin.page.get_by_role("textbox", name="Name").fill(MARKUP)
    await admin.page.get_by_label("Role").select_option("researcher")
    await admin.press("Appoint")
    link = await admin.page.get_by_label("Send this link").input_value()
    await admin.sees("section:last-of-type", MARKUP)
    await admin.examine("admin")

    invited = await visit(link.removeprefix(site.url("")))
    await invited.page.get_by_label("Password").fill("battery staple")
    await invited.press("Save and sign in")
    await invited.sees(".masthead", MARKUP)
    elsewhere = await visit(f"/desk/{project.id}/settings")
    await elsewhere.page.get_by_label("Name").fill(MARKUP)
    await elsewhere.page.get_by_label("Password").fill("battery staple")
    await elsewhere.press("Sign in")
    await elsewhere.page.wait_for_url(site.url(f"/desk/{project.id}/settings"))
    await admin.press(f"Remove {MARKUP}")
    await admin.sees("section:last-of-type", "No researchers or moderators yet")

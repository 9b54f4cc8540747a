"""The way in, and the screens around a match."""

import asyncio
import gzip
import re

from playwright.async_api import expect

from corpus.tokens import Tokens
from game.entry import built_in_texts
from tests.browser.visitor import PHONE
from tests.players import Crowd, mark

QUIET = [f"nothing much happened on day {number}" for number in range(4)]
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
KNOWN = {text.text: text for text in built_in_texts()}


async def inspect(visitor, name):
    await visitor.check_access()
    await visitor.photograph(name)


async def go_home(visitor, site, project):
    await visitor.page.request.post(site.url(f"/p/{project.key}"))
    await visitor.page.goto(site.url(f"/p/{project.key}/play"))
    await visitor.sees(".home", "Level 1")


async def play_out(visitor, *, knowing=False):
    """Says of every post that it has no names, or else marks those of a built-in text. Returns the posts."""
    page, posts = visitor.page, []
    while True:
        await page.locator(f'.round[data-round="{len(posts)}"]').wait_for()
        posts.append(post := await visitor.round(len(posts)))
        for label in KNOWN[post].mentions if knowing else ():
            for position in dict.fromkeys(Tokens(post).positions(label.start, label.end)):
                await visitor.tap(page.locator(".round .board .word").nth(position))
            await visitor.tap(page.locator(".types button", has_text=label.type))
        await visitor.tap(page.locator(".summary > button"))
        last = "result" in await page.locator(".onward button").text_content()
        await visitor.onward()
        if last:
            return posts


async def copied(visitor, label):
    await visitor.press(label)
    await visitor.sees("#toasts", "Copied")
    return await visitor.page.evaluate("navigator.clipboard.readText()")


async def test_one_click_and_no_form_lead_to_the_first_move_within_150_kb(site, visit):
    project = site.project(QUIET, entry_test=True)
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    page, responses = visitor.page, []
    await expect(page.get_by_role("button")).to_have_count(1)
    await expect(page.locator("input:visible, select, textarea")).to_have_count(0)
    await visitor.sees("form", project.settings.notice)
    await inspect(visitor, "landing")
    page.on("response", lambda response: responses.append(response))
    await visitor.press("Play")
    await visitor.select("Paris")
    await visitor.sees(".picker", "Capital of France")
    bodies = [await page.request.get(url) for url in {each.url for each in responses if each.request.method == "GET"}]
    size = sum([len(gzip.compress(await each.body())) for each in bodies])
    assert 30_000 < size < 150_000


async def test_the_tutorial_corrects_me_resumes_and_teaches_the_projects_own_rules(site, visit):
    rules = tuple(f"<b>Rule {number}</b>: mark brand names of drugs, but not their doses." for number in range(6))
    project = site.project(QUIET, entry_test=True, guidelines=rules, types=("DRUG", "PERSON"))
    site.serve()
    visitor = await visit(f"/p/{project.key}", **PHONE)
    page, taught = visitor.page, []

    async def move_on(praise):
        await visitor.sees(".verdict", praise)
        taught.extend(await page.locator(".rule p").all_text_contents())
        await visitor.onward()

    await visitor.press("Play")
    await visitor.sees(".coach", "Tap it")
    await inspect(visitor, "tutorial-first")
    await visitor.press("No names here")
    await visitor.sees(".coach", "Mark just “Paris”")
    await visitor.select("Paris")
    await visitor.press("Capital of France")
    await visitor.press("Lock in")
    await visitor.sees(".prize", "+60")
    await inspect(visitor, "tutorial-reveal")
    await move_on("That’s the game!")

    await visitor.select("King")
    await visitor.sees(".coach", "Now its last word")
    await visitor.select("Pop")
    await visitor.press("Michael Jackson")
    await page.reload()
    await visitor.press("Lock in 1 name")
    await move_on("Smooth!")

    await visitor.select("Jordan")
    await visitor.sees(".coach", "No basketball here")
    await inspect(visitor, "tutorial-hint")
    await visitor.press("Basketball player")
    await visitor.press("Lock in")
    await visitor.sees(".coach", "Nobody flies to a basketball player")
    await visitor.mark("Jordan", type="Location")
    await visitor.press("Lock in")
    await move_on("Not fooled!")

    await visitor.press("No names here")
    await move_on("Nothing gets past you")

    await visitor.press("The planet")
    await visitor.sees(".coach", "Read it again")
    await inspect(visitor, "tutorial-choose")
    await visitor.press("Freddie Mercury")
    await move_on("Case closed!")

    assert tuple(taught) == rules
    await visitor.sees(".house-rules", "Drug")
    await visitor.press("Guidelines")
    await inspect(visitor, "guidelines")
    await visitor.press("Take the tutorial")
    await visitor.sees(".coach", "Spot the name")


async def test_a_missed_entry_test_explains_itself_and_a_pass_leads_to_a_first_match(site, visit):
    project = site.project(QUIET, entry_test=True, lobby_seconds=0.1)
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    await visitor.press("Play")
    await visitor.press("Skip tutorial")
    await visitor.sees(".pause", "60%")
    await inspect(visitor, "entry")
    await visitor.press("Start the test")
    missed = await play_out(visitor)
    await visitor.sees(".result", "Not quite yet")
    names = [post[label.start : label.end] for post in missed for label in KNOWN[post].mentions]
    await expect(visitor.page.locator(".mistakes mark")).to_have_text(names)
    await inspect(visitor, "entry-missed")
    await visitor.press("Try other posts")
    assert not set(missed) & set(await play_out(visitor, knowing=True))
    await visitor.sees(".result .prize", "100%")
    await inspect(visitor, "entry-passed")
    await visitor.press("Play your first match")
    assert sorted(await play_out(visitor)) == QUIET
    await visitor.sees(".result .my-level", "1-day streak")
    await visitor.press("Home")
    await visitor.page.reload()
    await visitor.sees(".home .our-goal", "of 4 posts")


async def test_the_daily_result_gives_away_no_answer_and_the_link_only_if_it_is_public(site, visit):
    secret, public = site.project(QUIET), site.project(QUIET, name="open", public=True)
    site.serve()
    visitor = await visit(f"/p/{secret.key}", **CLIPBOARD)
    await go_home(visitor, site, secret)
    await visitor.press("Daily set")
    await play_out(visitor, knowing=True)
    await visitor.sees(".paste", re.compile(r"daily \d+"))
    await inspect(visitor, "daily")
    paste = await copied(visitor, "Copy result")
    assert re.fullmatch(r"Byname daily \d+: 100%\n5 of 5 posts spot on\n🟩🟩🟩🟩🟩", paste)
    await visitor.press("Home")
    await visitor.press("see your result")
    await visitor.sees(".paste", paste)

    await go_home(visitor, site, public)
    await visitor.press("Daily set")
    await play_out(visitor)
    assert (await copied(visitor, "Copy result")).endswith(site.url(f"/p/{public.key}"))


async def test_a_friends_link_outlasts_a_reload_and_the_entry_test_and_friends_meet_again(site, visit):
    project = site.project(QUIET, entry_test=True, rounds=1)
    site.serve()

    async def get_in(visitor):
        for label in ("Play", "Skip tutorial", "Start the test"):
            await visitor.press(label)
        await play_out(visitor, knowing=True)

    host = await visit(f"/p/{project.key}", **CLIPBOARD)
    await get_in(host)
    await host.sees(".result", "You’re in!")
    await host.page.get_by_role("link", name="byname").click()
    await host.press("With a friend")
    await host.sees(".pause", "unranked")
    await inspect(host, "friend")
    link = await copied(host, "Copy link")
    await host.page.reload()
    await host.sees(".to-share", link)

    friend = await visit(link.removeprefix(site.url("")), **PHONE)
    await friend.sees("form", "A friend is waiting")
    await inspect(friend, "landing-friend")
    await get_in(friend)
    await friend.press("Join your friend")
    for _ in range(2):
        mine, theirs = await asyncio.gather(play_out(host), play_out(friend))
        assert mine == theirs
        for visitor in (host, friend):
            await visitor.sees(".result", "unranked")
            await visitor.press("Play again")


async def test_a_mangled_friend_code_leaves_an_ordinary_link(site, visit):
    project = site.project(QUIET, lobby_seconds=60)
    site.serve()
    visitor = await visit(f"/p/{project.key}?friend=%22%3E%0A{'x' * 200}")
    await expect(visitor.page.locator(".invited")).to_have_count(0)
    await visitor.press("Play")
    await visitor.sees(".lobby", "partner")
    await inspect(visitor, "lobby")
    other = await visit(f"/p/{project.key}/play", beside=visitor)
    await other.sees(".pause", "another tab")
    await inspect(other, "elsewhere")
    await visitor.press("Cancel")
    await visitor.sees(".home", "Daily set")


async def test_the_closing_screen_shows_a_level_up_and_there_is_more_to_do_when_the_texts_run_out(site, visit):
    posts = [f"Act {number} of a play by the Bard" for number in range(8)]
    project = site.project(posts, rounds=8)
    crowd = Crowd(site.engine, project)
    for number, post in enumerate(posts):
        crowd.mark(f"t{number}", mark(post, "Bard"))
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    await go_home(visitor, site, project)
    await visitor.press("Solo")
    for number in range(len(posts)):
        await visitor.round(number)
        if await visitor.is_choosing():
            await visitor.tap(visitor.page.locator(".choices button").first)
        else:
            await visitor.mark("Bard")
            await visitor.press("Lock in")
        await visitor.onward()
    await visitor.sees(".result .gain", "Level up!")
    await inspect(visitor, "closing")
    await visitor.press("Home")
    await visitor.press("Solo")
    await visitor.sees(".pause", "You’ve played every post")
    await inspect(visitor, "exhausted")
    await visitor.press("Today’s daily set")
    assert await visitor.round(0)


async def test_home_tells_me_who_agreed_while_i_was_away(site, visit):
    post = "A play by the Bard"
    project = site.project([post])
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    await visitor.start_solo()
    await visitor.mark("Bard")
    await visitor.press("Lock in")
    await visitor.onward()
    await visitor.press("Home")
    await visitor.page.goto("about:blank")
    site.server.stop()
    Crowd(site.engine, project).mark("t0", mark(post, "Bard"))
    site.serve()
    await visitor.page.goto(site.url(f"/p/{project.key}/play"))
    await visitor.sees(".home .gain", "Others agreed with you in 1 round while you were away")
    await visitor.sees(".home", "Level 1")
    await expect(visitor.page.locator(".toast")).to_have_count(0)
    await inspect(visitor, "home")


async def test_the_landing_pages_example_plays_itself_and_comes_to_rest(site, visit):
    project = site.project(QUIET)
    site.serve()
    visitor = await visit(f"/p/{project.key}", reduced_motion="no-preference")
    assert await visitor.page.evaluate("document.getAnimations().length")
    await visitor.photograph("landing-moving")
    await visitor.page.evaluate("Promise.all(document.getAnimations().map((each) => each.finished)).then(() => {})")
    await visitor.check_access()


async def test_the_pages_outside_a_game_are_accessible(site, visit):
    first, _ = site.project(QUIET, public=True), site.project(QUIET, name="other", public=True)
    site.serve()
    visitor = await visit("/signin", **PHONE)
    await inspect(visitor, "signin")
    await go_home(visitor, site, first)
    for path, name in (("/account", "account"), ("/", "games")):
        await visitor.page.goto(site.url(path))
        await inspect(visitor, name)

"""Whole matches, of Mark and Choose rounds, played in each way that a person might."""

import pytest
from playwright.async_api import expect

from tests.browser.visitor import PHONE, meet
from tests.players import Crowd, mark

NAMES = ["Ada", "Basho", "Chopin", "Darwin", "Euler", "Frida", "Gauss", "Homer"]
POSTS = [f"Reading about {name} again" for name in NAMES]


@pytest.fixture
def project(site):
    """Earlier players have left recordings, and disputes for Choose rounds."""
    project = site.project(POSTS, lobby_seconds=60)
    crowd = Crowd(site.engine, project)
    for number, (name, post) in enumerate(zip(NAMES, POSTS, strict=True)):
        for type in ["PERSON", "OTHER"] if number < 3 else ["PERSON"]:
            crowd.mark(f"t{number}", mark(post, name, type))
    site.serve()
    return project


async def play_out(visitor, answer, onward, first=0):
    """Returns the kinds of round that came up."""
    kinds = set()
    for number in range(first, len(POSTS)):
        name = (await visitor.round(number)).split()[2]
        kind = "choose" if await visitor.is_choosing() else "mark"
        await answer(visitor, name, kind)
        await visitor.page.locator(f'.reveal[data-round="{number}"]').wait_for()
        await onward()
        kinds.add(kind)
    await expect(visitor.page.locator(".result")).to_be_visible()
    return kinds


async def by_pointer(visitor, name, kind):
    if kind == "choose":
        await visitor.press("a person")
    else:
        await visitor.mark(name)
        await visitor.press("Lock in")


async def test_by_keyboard_alone(visit, project):
    visitor = await visit(f"/p/{project.key}")
    page, keyboard = visitor.page, visitor.page.keyboard

    async def tab_to(name):
        target = page.get_by_role("button", name=name, exact=True)
        await target.wait_for()
        for _ in range(20):
            await keyboard.press("Tab")
            if await target.evaluate("button => button === document.activeElement"):
                return await keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {name}")

    async def by_keys(visitor, name, kind):
        for key in ["1"] if kind == "choose" else ["ArrowRight", "ArrowRight", "Enter", "p", "Control+Enter"]:
            await keyboard.press(key)

    await tab_to("Play")
    await tab_to("Play now")
    assert await play_out(visitor, by_keys, lambda: keyboard.press("Enter")) == {"mark", "choose"}
    assert visitor.taps == 0


async def test_by_touch_on_a_phone_solo_against_recordings_where_a_choice_takes_one_tap(visit, project):
    visitor = await visit(f"/p/{project.key}", **PHONE)
    examined = set()

    async def by_touch(visitor, name, kind):
        if kind not in examined:
            await visitor.examine(f"solo-{kind}")
        visitor.taps = 0
        await by_pointer(visitor, name, kind)
        await visitor.page.locator(".reveal").wait_for()
        if kind == "choose":
            assert visitor.taps == 1
        else:
            await visitor.sees(".verdict", "recorded earlier")
        if kind not in examined:
            await visitor.examine(f"reveal-solo-{kind}")
        examined.add(kind)

    await visitor.start_solo()
    assert await play_out(visitor, by_touch, visitor.onward) == {"mark", "choose"}


async def test_as_the_very_first_player_of_a_new_project(site, visit):
    project = site.project(POSTS)
    site.serve()
    visitor = await visit(f"/p/{project.key}")

    async def onward():
        await visitor.sees(".verdict", "The machine")
        await visitor.sees(".prize", "pending")
        await visitor.onward()

    await visitor.start_solo()
    await play_out(visitor, by_pointer, onward)
    assert len(site.export("--answers")) == len(POSTS)


async def test_with_a_partner_who_leaves(visit, project):
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}")
    await meet(one, other)
    for visitor in (one, other):
        await by_pointer(visitor, (await visitor.round(0)).split()[2], "mark")
    for visitor in (one, other):
        await visitor.onward()
    await other.press("Pass")
    await by_pointer(one, (await one.round(1)).split()[2], "choose" if await one.is_choosing() else "mark")
    await one.sees(".reveal", "Your partner sat this one out")
    for visitor in (one, other):
        await visitor.onward()
    await other.press("Leave match")
    await other.press("Really leave?")
    await one.sees("#scoreboard", "Solo, no clock")
    assert await play_out(one, by_pointer, one.onward, first=2) == {"mark", "choose"}

import asyncio
import json
import re
from pathlib import Path

from playwright.async_api import expect

import server.demo
from corpus.formats import read_texts
from corpus.tokens import Tokens
from server.demo import prepare_demo
from store.projects import change_settings, find_project
from tests.browser.visitor import PHONE, meet

HOOSIERS = "What a night for the Hoosiers!"
QUIET = [f"nothing much happened on day {number}" for number in range(7)]
COMBOS = 5 + 10 + 15 + 4 * 20


async def test_two_players_agree_a_third_promotes_the_alias_and_a_later_post_hints_it(site, visit):
    project = site.project([HOOSIERS, *QUIET])
    site.serve()
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}")
    await meet(one, other)
    for number in range(8):
        for visitor in (one, other):
            if await visitor.round(number) == HOOSIERS:
                note = "people from Indiana" if visitor is one else None
                await visitor.mark("Hoosiers", type="Organization", name="Indiana Hoosiers", note=note)
                await visitor.press("Lock in")
            else:
                await visitor.press("No names here")
            if visitor is one:
                await other.sees("#scoreboard", "locked in")
        for visitor in (one, other):
            await visitor.sees(".verdict", "Great minds!")
            await visitor.onward()
    for visitor in (one, other):
        await visitor.sees(".result .prize", f"{60 + 7 * 15 + COMBOS} points")

    third = await visit(f"/p/{project.key}")
    await third.start_solo()
    await third.round(0)
    for number in range(
        int((await third.page.get_by_role("img", name="Round 1").get_attribute("aria-label")).split()[-1])
    ):
        if await third.round(number) != HOOSIERS:
            await third.press("No names here")
        elif await third.is_choosing():
            await third.press("Indiana Hoosiers")
        else:
            await third.mark("Hoosiers", type="Organization", name="Indiana Hoosiers")
            await third.press("Lock in")
        await third.onward()
    for visitor in (one, third):
        await visitor.sees(".taught", "Indiana Hoosiers")

    (site.folder / "later.jsonl").write_text(json.dumps({"text": "Tickets for the Hoosiers are gone"}))
    site.run("import", "later.jsonl")
    await asyncio.sleep(0.5)  # the server follows imports five times a second
    await one.press("Play again")
    await one.press("Play now")
    await one.sees(".board .hint", "Hoosiers")
    await one.sees(".footnotes", re.compile("Indiana Hoosiers.*people from Indiana"))

    [label] = next(text for text in site.export() if text["text"] == HOOSIERS)["mentions"]
    assert (label["start"], label["end"], label["type"], label["entity"]) == (
        21,
        29,
        "ORGANIZATION",
        "Indiana Hoosiers",
    )


async def test_a_reload_in_mid_round_restores_the_round_and_my_draft(site, visit):
    project = site.project(["The Mother of Dragons is back"])
    site.serve()
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}")
    await meet(one, other)
    await one.mark("Mother", "Dragons", name="Daenerys Targaryen", note="she hatched three")
    await one.page.reload()
    await one.sees(".mentions li", re.compile("Mother of Dragons.*Daenerys Targaryen"))
    await one.press("Lock in")
    await other.sees("#scoreboard", "locked in")
    await one.page.reload()
    await one.sees(".waiting", "Locked in")
    await other.mark("Mother", "Dragons", name="daenerys targaryen")
    await other.press("Lock in")
    await other.sees(".ledger", "she hatched three")
    await one.sees(".prize", "+60")


async def test_a_round_by_keyboard_alone(site, visit):
    project = site.project(["Off to New York tomorrow"])
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    await visitor.start_solo()
    await visitor.round(0)
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowRight", "l", "Control+Enter"):
        await visitor.page.keyboard.press(key)
    await visitor.sees(".ledger", "New York")
    await visitor.page.keyboard.press("Enter")
    await visitor.sees(".result", "pending")
    [answer] = site.export("--answers")
    assert [(mark["start"], mark["end"], mark["type"]) for mark in answer["mentions"]] == [(7, 15, "LOCATION")]


async def test_by_touch_any_script_gets_the_right_offsets_and_markup_stays_text(site, visit):
    markup = "<img src=x onerror=alert(1)>"
    cases = {
        "🎉🎉 Oslo wins": (["Oslo"], 3, 7),
        "👩\u200d🚀 at NASA": (["NASA"], 7, 11),
        "Cafe\u0301 in Lyon": (["Lyon"], 9, 13),
        "Hi\r\nfrom Lima": (["Lima"], 9, 13),
        "אני גר בחיפה עם Dana": (["Dana"], 16, 20),
        "我在北京工作": (["北", "京"], 2, 4),
        "  Kyiv today ": (["Kyiv"], 2, 6),
        "Paris-Berlin": (["Berlin"], 6, 12),
        "Go,  Leeds! Beat York.": (["Leeds"], 5, 10),
        "#Purdue's": (["Purdue"], 1, 7),
        markup: (["alert"], 19, 24),
    }
    project = site.project(cases, name=markup, rounds=len(cases))
    site.serve()
    visitor = await visit(f"/p/{project.key}", **PHONE)
    await visitor.start_solo()
    shown = {post.rstrip(): words for post, (words, _, _) in cases.items()}
    for number in range(len(cases)):
        await visitor.mark(*shown[await visitor.round(number)], name=markup, note=markup)
        await visitor.press("Lock in")
        await visitor.sees(".ledger", markup)
        await expect(visitor.page.locator("main img")).to_have_count(0)
        await visitor.onward()
    spans = {a["text_id"]: (a["mentions"][0]["start"], a["mentions"][0]["end"]) for a in site.export("--answers")}
    assert spans == {f"t{number}": (start, end) for number, (_, start, end) in enumerate(cases.values())}


async def test_two_tabs_of_one_browser_play_each_other_until_one_leaves(site, visit):
    project = site.project(QUIET, lobby_seconds=60)
    site.serve()
    one = await visit(f"/p/{project.key}")
    await one.press("Play")
    await one.sees(".lobby", "partner")
    other = await visit(f"/p/{project.key}", beside=one)
    await other.press("Play")
    await other.press("Join as a second player")
    assert await one.round(0) == await other.round(0)
    await one.press("No names here")
    sockets = []
    other.page.on("websocket", lambda socket: sockets.append(socket))
    await other.press("Leave match")
    await other.press("Really leave?")
    await one.sees("#toasts", "Your partner left")
    await other.sees(".result", "Match over")
    assert sockets == []
    await expect(other.page.locator(".toast")).to_have_count(0)
    await one.onward()
    await one.round(1)


async def test_a_draft_that_runs_out_of_time_is_sent_as_partial(site, visit):
    project = site.project([HOOSIERS], lobby_seconds=600)
    site.serve(clock_speed=10)
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}")
    await meet(one, other)
    await one.mark("Hoosiers")
    await other.sees(".verdict", "You sat this one out")
    assert [answer["partial"] for answer in site.export("--answers")] == [True]


async def test_alone_in_the_demo_i_have_a_partner_at_once_and_teach_an_alias_within_two_matches(site, visit):
    prepare_demo(site.engine)
    project = find_project(site.engine, None)
    with site.engine.begin() as db:
        change_settings(db, project.id, {"entry_test": False})
    folder = Path(server.demo.__file__).parent
    truth = {text.text: text for name in ("posts", "reference") for text in read_texts(folder / f"{name}.jsonl")}
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    page, taught = visitor.page, visitor.page.locator(".taught li")
    await visitor.start_solo()
    for number in [*range(8)] * 2:
        text = truth.get(await visitor.round(number))
        if await page.locator(".round.same").count():
            await visitor.press("different")
        elif await visitor.is_choosing():
            names = re.compile("|".join(re.escape(label.entity or "None") for label in text.mentions) or "None")
            await (
                page.locator(".choices button")
                .filter(has_text=names)
                .or_(page.locator(".choices button").last)
                .first.click()
            )
        else:
            await mark_truly(visitor, text)
        if number == 0:
            await visitor.sees(".verdict", "simulated")
        await page.locator(".reveal").wait_for()
        await visitor.onward()
        if number == 7:
            await asyncio.sleep(1)  # for the last answers to be labelled
            if await taught.count():
                return
            await visitor.press("Play again")
            await visitor.press("Play now")
    await expect(taught.first).to_be_visible()


async def mark_truly(visitor, text):
    page, words = visitor.page, visitor.page.locator(".round .board .word")
    for label in text.mentions:
        first, last = Tokens(text.text).positions(label.start, label.end)
        if await words.nth(first).evaluate("word => Boolean(word.closest('.taboo'))"):
            continue
        await words.nth(first).click()
        if await page.locator(".board .selected .word").count() != last - first + 1:
            await words.nth(last).click()
        await page.locator(".naming input").fill(label.entity or "")
        await expect(page.locator(".candidates")).not_to_have_attribute("aria-busy", "true")
        known = page.locator(".candidates button").filter(has=page.get_by_text(label.entity or "", exact=True))
        await known.or_(page.locator(".types button", has_text=label.type)).first.click()
    await page.locator(".summary > button").click()

"""What a player can do in a round, and what the reveal then says."""

import re

from playwright.async_api import expect
from sqlalchemy import select

from corpus.records import Alias, Entity
from corpus.tokens import Tokens
from game.entry import built_in_texts
from kb.importing import import_entities
from store import accounts
from store.tables import reports
from tests.browser.visitor import PHONE, meet
from tests.players import Crowd, mark

MARKUP = "<img src=x onerror=alert(1)>"
BARD = "A night with the Bard in Oslo"
LONG_ID = "1234567890123456789"
WATCH_PRIZE = """() => {
    window.counted = new Set();
    const note = () => document.querySelectorAll(".prize").forEach((prize) => counted.add(prize.textContent));
    new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
}"""


async def solo(site, visit, project, **options):
    site.serve()
    visitor = await visit(f"/p/{project.key}", **options)
    await visitor.start_solo()
    await visitor.round(0)
    return visitor


async def test_a_known_name_takes_two_taps_and_a_longer_one_three(site, visit):
    post = "From Hogwarts to Tom Riddle and on to the Big Apple"
    project = site.project([post])
    kb = [
        Entity("Hogwarts", "LOCATION", LONG_ID, description="a school of magic"),
        Entity("Tom Marvolo Riddle", "PERSON", description="a dark wizard"),
        Entity("New York City", "LOCATION", aliases=[Alias("Big Apple", ["Racing slang"])]),
    ]
    import_entities(site.engine, project.id, kb)
    visitor = await solo(site, visit, project, **PHONE)
    await visitor.sees(".footnotes", "Hogwarts may be a location: a school of magic")
    await visitor.examine("mark")
    for words, entity, taps in [(["Hogwarts"], kb[0], 2), (["Tom", "Riddle"], kb[1], 3), (["Apple"], kb[2], 2)]:
        visitor.taps = 0
        await visitor.select(*words)
        offered = visitor.page.locator(".candidates button", has_text=entity.name)
        if taps == 3:
            await offered.wait_for()
            await visitor.examine("picker")
        await visitor.tap(offered)
        assert visitor.taps == taps
    await visitor.examine("marked")
    await visitor.press("Lock in 3 names")
    await visitor.sees(".verdict", "You’re the first here!")
    await visitor.examine("reveal-pioneer")
    [answer] = site.export("--answers")
    assert [(mention["start"], mention["end"]) for mention in answer["mentions"]] == [(5, 13), (17, 27), (42, 51)]
    assert answer["mentions"][0]["entity_id"] == LONG_ID


async def test_a_challenge_frees_a_taboo_mentions_words_and_survives_a_reload(site, visit):
    project = site.project([BARD])
    crowd = Crowd(site.engine, project)
    for _ in range(3):
        crowd.mark("t0", mark(BARD, "Bard", new="William Shakespeare", note="A bard is a poet"), partial=True)
    visitor = await solo(site, visit, project, **PHONE)
    await visitor.select("Bard")
    await visitor.sees(".settled", re.compile("William Shakespeare.*A bard is a poet"))
    await visitor.examine("taboo")
    await visitor.press("This is wrong")
    await visitor.mark("Bard", type="Other")
    await visitor.press("Withdraw the challenge")
    await expect(visitor.page.locator(".mentions li")).to_have_count(0)
    await visitor.press("Undo")
    await visitor.page.reload()
    await expect(visitor.page.locator(".mentions li")).to_have_text([re.compile("Challenged"), re.compile("Other")])
    await visitor.examine("challenged")
    await visitor.press("Lock in")
    await visitor.sees(".ledger", "Challenged. It pays nothing")
    await visitor.examine("reveal-challenged")
    answer = site.export("--answers")[-1]
    assert (len(answer["challenged"]), answer["mentions"][0]["type"]) == (1, "OTHER")


async def test_repeats_are_marked_in_one_tap_and_every_step_can_be_undone(site, visit):
    project = site.project(["New York, new york! The US loves New York and so should all of us"])
    visitor = await solo(site, visit, project)
    page, marked = visitor.page, visitor.page.locator(".board .mine")
    await visitor.mark("New", "York", type="Location", note="the city")
    await visitor.mark("US", type="Location")
    await expect(page.locator(".repeat")).to_have_text(["Mark its 2 repeats too"])
    await visitor.examine("repeats")
    await visitor.press("repeats")
    await expect(marked).to_have_text(["New York", "new york", "US", "New York"])
    await visitor.press("Undo")
    await expect(marked).to_have_text(["New York", "US"])
    await page.keyboard.press("Control+z")
    await expect(page.get_by_label("Note on New York")).to_have_value("the city")
    await page.keyboard.press("Control+z")
    await expect(page.get_by_label("Note on New York")).to_be_hidden()
    await expect(marked).to_have_text(["New York"])
    await page.keyboard.press("Control+z")
    await expect(marked).to_have_count(0)
    await expect(page.get_by_role("button", name="Undo")).to_be_hidden()


async def test_a_comment_goes_with_my_answer_and_a_report_passes(site, visit):
    project = site.project([BARD, "Buy cheap watches now"])
    visitor = await solo(site, visit, project, **PHONE)
    await visitor.press("Comment")
    await visitor.page.keyboard.type("Sarcasm, 100%")
    await visitor.page.reload()
    await expect(visitor.page.get_by_label("Comment for")).to_have_value("Sarcasm, 100%")
    await visitor.examine("comment")
    await visitor.press("No names here")
    await visitor.onward()
    await visitor.round(1)
    await visitor.press("Report")
    await visitor.examine("report")
    await visitor.press("Spam")
    await visitor.sees(".verdict", "You sat this one out")
    await visitor.examine("reveal-passed")
    assert [answer["comment"] for answer in site.export("--answers")] == ["Sarcasm, 100%"]
    with site.engine.connect() as db:
        assert db.scalars(select(reports.c.reason)).all() == ["spam"]


async def test_a_decoy_is_explained_and_a_total_can_go_below_zero(site, visit):
    project = site.project(["what a lovely evening with friends"], decoy_share=1)
    visitor = await solo(site, visit, project)
    await visitor.tap(visitor.page.locator(".board .hint .word").first)
    await visitor.tap(visitor.page.locator(".types button").first)
    await visitor.press("Lock in")
    await visitor.sees(".ledger", "That hint was a decoy: −20")
    await visitor.sees(".prize", "−20")
    await visitor.sees(".score b", "−20")
    await visitor.examine("reveal-decoy")


async def test_i_feel_my_partner_our_combo_grows_and_the_prize_counts_up(site, visit):
    posts = [f"{day} in the Big Apple, off to see a play by the Bard" for day in ("First night", "Last day")]
    project = site.project(posts, lobby_seconds=60)
    site.serve()
    one, other = await visit(f"/p/{project.key}"), await visit(f"/p/{project.key}", reduced_motion="no-preference")
    await meet(one, other)
    await other.page.evaluate(WATCH_PRIZE)
    for number, prize in enumerate(("+120", "+125")):
        for visitor in (one, other):
            await visitor.round(number)
            note = "Racing slang from the 1920s" if visitor is other else None
            await visitor.mark("Big", "Apple", type="Location", name="New York City", note=note)
            await visitor.mark("Bard", name="William Shakespeare")
            await visitor.press("Lock in")
            if visitor is one and number == 0:
                await other.sees(".company.locked-in", "has locked in")
                await one.sees(".waiting", "Waiting for")
                await one.examine("waiting")
        for visitor in (one, other):
            await expect(visitor.page.locator(".prize")).to_have_text(prize)
        if number == 0:
            assert await other.page.evaluate("[...counted]") == ["0", "+20", "+30", "+60", "+80", "+90", "+120"]
            faces = [await one.page.locator(f"{place} .avatar").inner_html() for place in (".company", ".verdict")]
            assert faces[0] == faces[1]
            await one.onward()
            await other.onward()
    await one.sees(".ledger .combo", "2 rounds in a row")
    await expect(one.page.get_by_role("img", name="2 in a row")).to_be_visible()
    await one.examine("reveal-combo")


async def test_markup_in_a_partners_name_stays_text(site, visit):
    project = site.project([BARD], lobby_seconds=60)
    with site.engine.begin() as db:
        token = accounts.sign_in(db, accounts.create_guest(db, MARKUP))
    site.serve()
    one, other = await visit(f"/p/{project.key}", **PHONE), await visit(f"/p/{project.key}")
    await other.page.context.add_cookies([{"name": "byname", "value": token, "url": site.url("/")}])
    await meet(one, other)
    await other.mark("the", "Bard", name=MARKUP, note=MARKUP)
    await other.mark("Oslo")
    await other.press("Lock in")
    await one.sees(".company.locked-in", MARKUP)
    await one.examine("partner-locked")
    await one.mark("Bard")
    await one.mark("Oslo", type="Location")
    await one.press("Lock in")
    await one.sees(".verdict", MARKUP)
    await one.examine("reveal-mixed")
    await expect(one.page.locator("main img")).to_have_count(0)


async def test_marking_moves_no_word_of_a_right_to_left_post(site, visit):
    visitor = await solo(site, visit, site.project(["אני גר בחיפה עם Dana"]))

    async def places():
        return await visitor.page.locator(".board .word").evaluate_all(
            "all => all.map((word) => word.getBoundingClientRect().x)"
        )

    before = await places()
    assert before == sorted(before, reverse=True)
    await visitor.mark("בחיפה", type="Location")
    await visitor.mark("Dana")
    assert all(abs(now - then) < 1 for now, then in zip(await places(), before, strict=True))
    await visitor.examine("right-to-left")


async def test_one_tap_says_that_two_entities_are_the_same(site, visit):
    posts = ["Hot day in the Valley of the Sun", "Landed at last in PHX", *(f"quiet day {n}" for n in range(7))]
    project = site.project(posts)
    crowd = Crowd(site.engine, project)
    for _ in range(3):
        crowd.mark("t0", mark(posts[0], "Valley of the Sun", "LOCATION", "Phoenix, Arizona"))
    for _ in range(3):
        crowd.mark("t1", mark(posts[1], "PHX", "LOCATION", "Phoenix"))
    visitor = await solo(site, visit, project)
    for number in range(8):
        await visitor.round(number)
        if await visitor.page.locator(".round.same").count():
            break
        await visitor.press("Pass")
        await visitor.onward()
    await visitor.sees(".profiles", "Phoenix, Arizona")
    await visitor.examine("same")
    await visitor.press("one and the same")
    await visitor.sees(".ledger .option:has(.yours)", "one and the same")
    await visitor.examine("reveal-same")


async def test_against_the_answer_each_difference_is_explained_and_no_partner_is_named(site, visit):
    project = site.project([BARD])
    site.serve()
    visitor = await visit(f"/p/{project.key}")
    await visitor.press("Play")
    await visitor.press("Cancel")
    await visitor.press(re.compile("daily set", re.IGNORECASE))
    known = {text.text: text for text in built_in_texts()}
    mistakes = ["Wrong edge", "Wrong type", "Missed"]
    for number in range(5):
        text = known[await visitor.round(number)]
        await visitor.sees("#scoreboard", "Daily set")
        if text.mentions and mistakes:
            mistake = mistakes.pop()
            await err(visitor, text, mistake)
            await visitor.press("Lock in")
            await visitor.sees(".ledger", re.compile("Missed.*Extra|Extra.*Missed") if mistake == "Missed" else mistake)
            await visitor.examine(f"reveal-key-{len(mistakes)}")
        else:
            await visitor.press("No names here")
            await visitor.page.locator(".reveal").wait_for()
        await expect(visitor.page.locator("main")).not_to_contain_text(re.compile("partner|pending", re.IGNORECASE))
        await visitor.onward()
    assert mistakes == []


async def err(visitor, text, mistake):
    """Gets the first name wrong in this way. To miss it, marks a word that is no name."""
    tokens = Tokens(text.text)
    names = [tokens.positions(label.start, label.end) for label in text.mentions]
    first, last = names[0]
    plain = next(n for n in range(len(tokens)) if not any(start <= n <= end for start, end in names))
    # A leading @ or # would be dropped again.
    before = first - 1 - (tokens.words()[first - 1] in "@#")
    wider = {before, last} if before >= 0 else {first, last + 1}
    for position in sorted({"Wrong edge": wider, "Wrong type": {first, last}, "Missed": {plain}}[mistake]):
        await visitor.page.locator(".round .board .word").nth(position).click()
    match = "has_not_text" if mistake == "Wrong type" else "has_text"
    await visitor.page.locator(".types button", **{match: text.mentions[0].type}).first.click()

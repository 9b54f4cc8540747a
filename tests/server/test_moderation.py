"""The moderators' pages and the player's, over HTTP."""

import asyncio
import html
import re

import aiohttp
import pytest
from sqlalchemy import func, select, update

from corpus.records import Text
from game.deal import Seat
from matchmaking.holding import set_held
from scoring.cheating.signs import Sign
from server.dataset.importing import import_texts
from server.moderation.queue import PAGE
from server.moderation.review import climbers
from store import accounts
from store.cases import file_report
from store.pseudonyms import pseudonym
from store.tables import cases, entities, members, players, rulings, texts
from tests.moderation import accuse, row_of, sign_in
from tests.players import Crowd, mark
from tests.site import mention

POST = "Monday in the Big Apple with Jordan"
SPEED = Sign("speed", 0.6, "They answer in 0.2 seconds.")


class Person:
    def __init__(self, site, project, name, role=None):
        self.site, self.project = site, project
        self.member_id, self.cookie = sign_in(site, project, name, role)
        self.seat = Seat(self.member_id, name, pseudonym(self.member_id))
        self.rulings = f"/p/{project.key}/rulings"

    async def ask(self, method, path, status=200, **form):
        """Paths are within the project's moderation pages unless they start with a slash."""
        url = self.site.url(path if path.startswith("/") else f"/moderation/{self.project.id}/{path}")
        async with (
            aiohttp.ClientSession(cookies={"byname": self.cookie}) as session,
            session.request(method, url, data=form or None) as response,
        ):
            page, self.at = html.unescape(await response.text()), response.url.path
            assert status in (None, response.status), page
            return page

    async def get(self, path="", status=200):
        return await self.ask("GET", path, status)

    async def post(self, path, status=200, **form):
        return await self.ask("POST", path, status, **form)

    async def rule(self, case_id, action, reason="Because", status=200, **more):
        form = {"version": row_of(self.site, cases, case_id).version, "action": action, "reason": reason}
        return await self.post(f"cases/{case_id}/rule", status, **form | more)

    async def undo(self, case_id, action, reason="My mistake", status=200):
        with self.site.engine.connect() as db:
            this = (rulings.c.case_id == case_id, rulings.c.action == action)
            ruling = db.scalar(select(func.max(rulings.c.id)).where(*this))
        version = row_of(self.site, cases, case_id).version
        return await self.post(f"cases/{case_id}/undo", status, version=version, ruling=ruling, reason=reason)

    async def queue(self, path=""):
        return [int(each) for each in re.findall(r'href="[^"]*/cases/(\d+)"', await self.get(path))]


def court(site):
    project = site.project([POST, "Nothing here"])
    site.serve()
    moderator, cheat = Person(site, project, "Mo Derator", "moderator"), Person(site, project, "Cheat")
    return project, moderator, cheat, accuse(site, project, cheat.member_id, SPEED)


def report(site, project, kind, suspect, by, about, quote=""):
    with site.engine.begin() as db:
        file_report(db, project.id, kind, suspect, by.member_id, about, "offensive", quote)
        return db.scalar(select(cases.c.id).where(cases.c[kind] == suspect))


async def test_only_the_projects_staff_get_in_and_nobody_works_their_own_case(site):
    project, moderator, cheat, case = court(site)
    outsider = Person(site, site.project(["A post"], name="other"), "Outsider", "moderator")
    researcher = Person(site, project, "Researcher", "researcher")
    here = f"/moderation/{project.id}/"
    for path in ("", "closed", "log", "boards", f"cases/{case}"):
        await cheat.get(here + path, 404)
        await outsider.get(here + path, 404)
        assert "/desk/" not in await moderator.get(path)
        assert "/desk/" in await researcher.get(path)
    await cheat.get("/moderation", 404)
    await outsider.get(f"cases/{case}", 404)
    await outsider.rule(case, "ban", status=404)
    await outsider.post("open", 404, member=cheat.member_id)
    await moderator.get(f"/desk/{project.id}/", 404)
    assert 'href="/moderation"' in await moderator.get("/")
    assert "Cheat" in await moderator.get("/moderation")

    with site.engine.begin() as db:
        twin = accounts.create_guest(db, "Twin", twin_of=row_of(site, members, moderator.member_id).player_id)
        twin_id = accounts.join(db, twin, project.id, "")
    for member_id in (moderator.member_id, twin_id):
        own = accuse(site, project, member_id, SPEED)
        assert own in await researcher.queue()
        assert own not in await moderator.queue()
        await moderator.rule(own, "dismiss", status=404)
        await moderator.post("open", 403, member=member_id)
        await researcher.rule(own, "warn")
        await moderator.undo(own, "warn", status=404)
    assert await moderator.queue("log") == []


async def test_the_queue_puts_the_worst_first_and_is_worked_one_claim_at_a_time(any_site):
    site = any_site
    project, moderator, cheat, middling = court(site)
    other = Person(site, project, "Other", "moderator")
    faint = Sign("kappa", 0.1, "Low.")
    slight = [accuse(site, project, sign_in(site, project, "Guest")[0], faint) for _ in range(PAGE)]
    worst = accuse(site, project, sign_in(site, project, "Worst")[0], SPEED, Sign("ring", 0.9, "A ring."))
    reported = report(site, project, "member_id", sign_in(site, project, "Rude")[0], cheat, "name", "<b>Rude</b>")
    assert await moderator.queue() + await moderator.queue("?page=2") == [worst, middling, reported, *slight]

    assert "A ring." in await moderator.post("next")
    assert SPEED.words in await other.post("next")
    assert "Take it over first" in await other.rule(worst, "ban", status=400)
    await other.post(f"cases/{worst}/claim", 409)
    await other.post(f"cases/{worst}/release")
    holder = row_of(site, cases, worst).claimed_by
    assert "Claimed by <bdi>you" in await other.post(f"cases/{worst}/claim", holder=holder)
    await other.post(f"cases/{worst}/release")
    assert "<b>Rude</b>" in await moderator.rule(worst, "dismiss", onward="")
    await moderator.post("next", after=reported)
    assert moderator.at.endswith(f"/cases/{slight[0]}")
    assert row_of(site, cases, reported).claimed_by is None

    assert await moderator.queue("closed") == [worst]
    assert row_of(site, cases, worst).reviewed == row_of(site, cases, worst).signs
    await moderator.undo(worst, "dismiss")
    assert (await moderator.queue())[0] == worst
    assert row_of(site, cases, worst).reviewed == b"[]"


async def test_each_action_is_separate_logged_and_reversible(any_site):
    site = any_site
    _, moderator, cheat, case = court(site)
    flags = {"mute": "muted", "unrank": "unranked", "exclude": "excluded", "ban": "banned"}

    def standing():
        return [flag for flag in flags.values() if getattr(row_of(site, members, cheat.member_id), flag)]

    assert "Give a reason" in await moderator.rule(case, "ban", "  ", 400)
    await moderator.rule(case, "ban", "x" * 501, 400)
    await moderator.rule(case, "remove", status=400)
    for action, flag in flags.items():
        await moderator.rule(case, action, f"Why {action}")
        assert standing() == [flag]
        await moderator.rule(case, action, status=400)
        await moderator.undo(case, action, "", 400)
        await moderator.undo(case, action, f"Why not {action}")
        await moderator.undo(case, action, status=400)
        assert standing() == []
        assert {f"Why {action}", f"Why not {action}"} <= set(re.findall("<bdi>(.*?)<", await moderator.get("log")))


async def test_a_form_sent_twice_at_once_acts_once(any_site):
    _, moderator, cheat, case = court(any_site)
    pages = await asyncio.gather(*(moderator.rule(case, "warn", status=None, version=0) for _ in range(4)))
    assert sum("nothing more was done" in page for page in pages) == 3
    assert await moderator.queue("log") == [case]
    await asyncio.gather(*(cheat.post(f"{cheat.rulings}/appeal", words="Not me") for _ in range(4)))
    assert row_of(any_site, cases, case).version == 2


async def test_a_renamed_player_keeps_their_login_and_can_get_their_name_back(site):
    _, moderator, cheat, case = court(site)
    player_id = row_of(site, members, cheat.member_id).player_id
    with site.engine.begin() as db:
        accounts.register(db, accounts.signed_in(db, cheat.cookie), "Cheat", "hash")
    await moderator.rule(case, "rename")
    with site.engine.connect() as db:
        found = accounts.player_by_name(db, "Cheat")
    assert found.id == player_id
    assert re.fullmatch(r"\w+ \w+ \d+", found.name)
    assert f"You are now <strong><bdi>{found.name}" in await cheat.get(cheat.rulings)
    await moderator.undo(case, "rename")
    assert row_of(site, players, player_id).name == "Cheat"


async def test_withdrawn_answers_cannot_be_brought_back(site):
    _, moderator, cheat, case = court(site)
    await moderator.rule(case, "exclude")
    with site.engine.begin() as db:
        db.execute(update(members).where(members.c.id == cheat.member_id).values(withdrawn=True))
    assert "withdrawn" in await moderator.undo(case, "exclude", status=400)


async def test_a_reported_post_is_kept_screened_or_removed(any_site):
    site = any_site
    project, moderator, player, _ = court(site)
    with site.engine.begin() as db:
        text_id = db.scalar(select(texts.c.id).where(texts.c.body == POST))
        set_held(db, project.id, text_id, True)
    case = report(site, project, "text_id", text_id, player, "post")

    def state():
        text = row_of(site, texts, text_id)
        return text.held, text.screened, row_of(site, cases, case).open

    assert POST in await moderator.get(f"cases/{case}")
    for action, held, screened in [("keep", False, False), ("screen", False, True), ("remove", True, False)]:
        await moderator.rule(case, action)
        assert state() == (held, screened, False)
        await moderator.undo(case, action)
        assert state() == (True, False, True)
    await moderator.rule(case, "keep")
    await moderator.rule(case, "remove")
    assert "later one back first" in await moderator.undo(case, "keep", status=400)
    await moderator.undo(case, "remove")
    assert state() == (False, False, False)


async def test_a_reported_entity_is_deleted_and_restored(site):
    project, moderator, player, _ = court(site)
    (site.folder / "kb.jsonl").write_text('{"entity_id": "e", "name": "Foo", "type": "OTHER", "description": "rude"}')
    site.run("kb", "import", "kb.jsonl")
    case = report(site, project, "entity_id", "e", player, "entity")
    assert "<bdi>rude" in await moderator.get(f"cases/{case}")
    await moderator.rule(case, "delete")
    assert not row_of(site, entities, "e").listed
    await moderator.undo(case, "delete")
    assert row_of(site, entities, "e").listed


@pytest.mark.parametrize("succeeds", [True, False])
async def test_a_player_reads_their_rulings_and_appeals_once(any_site, succeeds):
    site = any_site
    project, moderator, cheat, case = court(site)
    worse = accuse(site, project, sign_in(site, project, "Worse")[0], Sign("ring", 0.99, "A ring."))
    await moderator.rule(case, "dismiss", "For staff only")
    await cheat.post(f"{cheat.rulings}/appeal", 409, words="Against what?")
    await moderator.rule(case, "ban", "Random answers")
    page = await cheat.get(cheat.rulings)
    assert "You are banned" in page and "Random answers" in page
    assert not any(secret in page for secret in ("Mo Derator", SPEED.words, "For staff only"))
    assert "Random answers" not in await moderator.get(cheat.rulings)
    await Person(site, site.project(["A post"], name="other"), "Stranger").get(cheat.rulings, 404)

    through = re.search(r'name="through" value="(\d+)"', page)[1]
    await moderator.rule(case, "warn")
    assert "I have read this" in await cheat.post(f"{cheat.rulings}/seen", through=through)
    assert (await moderator.get("log")).count("read by the player") == 1

    await cheat.post(f"{cheat.rulings}/appeal", 400, words=" ")
    assert "will read it" in await cheat.post(f"{cheat.rulings}/appeal", words="My cat did it")
    assert await moderator.queue() == [case, worse]
    assert "My cat did it" in await moderator.get(f"cases/{case}")
    await moderator.undo(case, "warn")
    assert "will read it" in await cheat.get(cheat.rulings)
    if succeeds:
        await moderator.undo(case, "ban", "It was the cat")
    else:
        await moderator.rule(case, "uphold", "It was no cat")
    page = await cheat.get(cheat.rulings)
    assert ("succeeded" in page, "It was the cat" in page, "It was no cat" in page) == (
        succeeds,
        succeeds,
        not succeeds,
    )
    await cheat.post(f"{cheat.rulings}/appeal", 409, words="Again")
    assert await moderator.queue() == [worse]


async def test_a_case_shows_the_evidence_and_what_an_exclusion_would_change(any_site):
    site = any_site
    project = site.project([POST])
    moderator, crowd = Person(site, project, "Mo", "moderator"), Crowd(site.engine, project)
    ring = [Person(site, project, name) for name in ("Ann", "Bob", "Cy")]
    for each in ring:
        crowd.mark("t0", mark(POST, "Monday", new="Secret Code", note=f"{each.seat.name} says"), seat=each.seat)
    site.serve()
    ann, bob, cy = (each.member_id for each in ring)
    case = accuse(site, project, ann, Sign("ring", 0.9, "They share wrong answers.", {bob: 0.8, cy: 0.5}))
    bobs = accuse(site, project, bob, Sign("ring", 0.9, "So do they.", {ann: 0.8, cy: 0.4}))

    page = await moderator.get(f"cases/{case}")
    picture = re.search(r"<svg viewBox.*?</svg>", page, re.S)[0]
    assert (picture.count("<circle"), picture.count("<line")) == (3, 3)
    assert f"cases/{bobs}" in picture
    assert page.count(">Monday</mark>") == 2
    assert "Ann says" in page and "Bob says" not in page
    assert re.search(r"labels in 1 text, and [12] of the KB", page)
    assert "Not in the queue" in await moderator.post("look", member=cy)

    page = await moderator.get(f"cases/{case}/exclusion")
    assert "Secret Code" in page.split("Aliases that leave the KB")[1]
    assert not row_of(site, members, ann).excluded

    assert re.findall(r'value="(\d+)">Open a case', await moderator.get("boards?period=today")) == [str(cy)]
    assert "Claimed by <bdi>you" in await moderator.post("open", member=cy)
    await moderator.rule(bobs, "unrank")
    page = await moderator.get("boards?period=all")
    assert (page.count("In the queue"), page.count("Off the boards")) == (2, 1)


async def test_a_moderator_sees_a_reference_only_where_the_suspect_failed_it(site):
    posts = {"passed": "Ada wrote", "failed": "Bob sang"}
    known = [
        Text(name, post, mentions=[mention(post, post[:3], entity=f"Reference {name}")]) for name, post in posts.items()
    ]
    project = site.project([])
    import_texts(site.engine, project, known, reference=True)
    moderator, researcher = (Person(site, project, role, role) for role in ("moderator", "researcher"))
    player, crowd = Person(site, project, "Player"), Crowd(site.engine, project)
    crowd.mark("passed", mark(posts["passed"], "Ada"), seat=player.seat, check=True)
    crowd.mark("failed", seat=player.seat, check=True)
    site.serve()
    page = await moderator.post("look", member=player.member_id)
    assert "Reference failed" in page and "Reference passed" not in page
    assert "Reference passed" in await researcher.post("look", member=player.member_id)


def test_a_sudden_climber_is_far_ahead_of_both_the_others_and_their_own_past():
    usual = dict.fromkeys(range(5), 100)
    recent = usual | {"new": 900, "steady": 900}
    assert climbers(recent, usual | {"new": 1000, "steady": 9000}) == {"new"}
    assert climbers({0: 1, 1: 1, "new": 900}, {0: 1, 1: 1, "new": 900}) == set()

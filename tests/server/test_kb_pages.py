import asyncio
import html
import re

import aiohttp
import pytest
from sqlalchemy import select, update

from corpus.records import Alias, Entity, Text
from corpus.tokens import Tokens
from game.deal import Seat
from kb import duplicates
from kb.importing import import_entities
from matchmaking.dealer import Pick
from server.dataset.importing import import_texts
from store import accounts
from store.tables import entities, players, texts
from tests.players import PATIENCE, Crowd, mark
from tests.server.test_tagging import catch_up
from tests.site import mention

HOSTILE = '"><script>alert(1)</script>{{7*7}}'
KB = [
    Entity("New York City", "LOCATION", "nyc", "a city", "https://nyc.gov/", "Q60", [Alias("Big Apple", ["Racing"])]),
    Entity("Gotham", "LOCATION", "gotham", aliases=["Empire City"]),
    Entity("William Shakespeare", "PERSON", "bard", wikidata="Q692", aliases=["Bard"]),
    Entity("Dave Quimby", "PERSON", "dave", aliases=["Captain Chaos"]),
]


class Reader:
    def __init__(self, session, project):
        self.session, self.root = session, f"/kb/{project.id}/"

    async def get(self, page="", **query):
        async with self.session.get(self.root + page, params=query) as response:
            return response.status, await response.text()

    async def read(self, page="", **query):
        status, text = await self.get(page, **query)
        assert status == 200, text
        return text

    async def post(self, page, form=None, **query):
        async with self.session.post(self.root + page, params=query, data=form) as response:
            return response.status, await response.text()

    async def explain(self, post):
        status, text = await self.post("explain", {"post": post})
        assert status == 200, text
        return text


@pytest.fixture
async def reader():
    """Makes an "outsider", a "member", or someone with a staff role."""
    sessions = []

    def make(site, project, role, cookie=None):
        if role != "outsider" and not cookie:
            with site.engine.begin() as db:
                player = accounts.create_guest(db, f"The {role}")
                if role == "member":
                    accounts.join(db, player, project.id, "")
                else:
                    accounts.appoint(db, player, role, None if role == "admin" else project.id)
                cookie = accounts.sign_in(db, player)
        sessions.append(aiohttp.ClientSession(site.url(""), headers={"Cookie": f"byname={cookie}"} if cookie else {}))
        return Reader(sessions[-1], project)

    yield make
    for session in sessions:
        await session.close()


def stocked(site, posts=("A post",), kb=KB, **settings):
    project = site.project(posts, check_share=0, **settings)
    import_entities(site.engine, project.id, kb)
    return project


def finish(crowd, text_id, *marks):
    while stock := crowd.stock(text_id):
        tokens = Tokens(stock.passage.body)
        taboo = [tokens.positions(each.start, each.end) for each in stock.brief.taboo] if stock.brief else []
        crowd.mark(text_id, *(each for each in marks if (each.first, each.last) not in taboo))


def names(page):
    return [html.unescape(name) for name in re.findall(r'class="name"[^>]*><bdi>(.*?)</bdi>', page)]


def link(post, words, entity_id, type="LOCATION", **more):
    return mark(post, words, type, entity_id=entity_id, **more)


async def test_a_kb_is_closed_until_a_researcher_publishes_it(site, reader):
    project, other = stocked(site), site.project(["Another"], name="other")
    site.serve()
    outsider, member, moderator, researcher, admin = (
        reader(site, project, role) for role in ("outsider", "member", "moderator", "researcher", "admin")
    )
    neighbour = reader(site, other, "researcher")
    neighbour.root = outsider.root
    pages = ("", "?q=big", "entity?id=nyc", "explain")
    for page in pages:
        statuses = [(await each.get(page))[0] for each in (outsider, neighbour, member, moderator, researcher, admin)]
        assert statuses == [404, 404, 200, 200, 200, 200]
    assert [(await each.post("publish"))[0] for each in (member, moderator, admin)] == [404, 404, 200]
    for page in pages:
        assert project.key not in await outsider.read(page)
    assert project.key in await member.read()
    assert outsider.root in await (await member.session.get(f"/p/{project.key}/play")).text()
    for each in (neighbour, member):
        for page in ("edit", "merge", "duplicates", "history"):
            assert (await each.get(page, id="nyc"))[0] == 404
        for page in ("edit", "merge", "split", "delete", "restore", "approve", "duplicates/1/dismiss", "unpublish"):
            assert (await each.post(page, id="nyc"))[0] == 404
    await researcher.post("unpublish")
    assert (await outsider.get())[0] == 404


async def test_outsiders_find_a_person_by_no_route_until_staff_approve(any_site, reader):
    project = stocked(any_site, published=True)
    any_site.serve()
    outsider, member, moderator = (reader(any_site, project, role) for role in ("outsider", "member", "moderator"))

    async def routes(who):
        queries = ({}, {"type": "PERSON"}, {"order": "recent"}, {"q": "captain"}, {"q": "dave"})
        pages = [await who.read(**query) for query in queries]
        pages += [(await who.get("entity", id="dave"))[1], await who.explain("Captain Chaos met the Bard")]
        return {"Quimby" in page for page in pages}

    assert (await routes(outsider), await routes(member)) == ({False}, {True})
    assert await outsider.get("entity", id="dave") == await outsider.get("entity", id="nobody")
    assert "3 names" in await outsider.read()
    assert names(await outsider.read(type="PERSON")) == ["William Shakespeare"]
    await moderator.post("approve", id="dave")
    assert await routes(outsider) == {True}
    assert "4 names" in await outsider.read()
    await moderator.post("unapprove", id="dave")
    assert await routes(outsider) == {False}


async def test_outsiders_learn_no_private_name_from_another_entity(site, reader):
    posts = [
        "Lovely day in the Big Apple",
        "Captain Chaos hit the Big Apple",
        "Zelda left the Big Apple",
        "the Big Apple with #davequimby",
        "The Bard never saw the Big Apple",
    ]
    diner = Entity("Blue Diner", "LOCATION", "diner", "where Quimby's wife works")
    project = stocked(site, posts, [*KB, diner], published=True)
    crowd = Crowd(site.engine, project)
    people = {
        1: link(posts[1], "Captain Chaos", "dave", "PERSON"),
        2: mark(posts[2], "Zelda"),
        4: link(posts[4], "Bard", "bard", "PERSON"),
    }
    notes = ["quimby told me", "his home", "Zelda says so", "", "Jazz slang"]
    for number, post in enumerate(posts):
        marks = [people[number]] if number in people else []
        finish(crowd, f"t{number}", *marks, link(post, "Big Apple", "nyc", note=notes[number]))
    site.serve()
    outsider, member = reader(site, project, "outsider"), reader(site, project, "member")
    secrets = ("Captain Chaos", "Zelda", "quimby told", "davequimby", "his home")
    inside, outside = await member.read("entity", id="nyc"), await outsider.read("entity", id="nyc")
    assert [each for each in secrets if each not in inside or each in outside] == []
    assert all(each in outside for each in ("Lovely day", "never saw", "Jazz slang"))
    assert "Quimby" in await member.read("entity", id="diner")
    for page in (
        await outsider.read("entity", id="diner"),
        await outsider.read(),
        await outsider.explain("Blue Diner"),
    ):
        assert "Quimby" not in page


async def test_only_researchers_see_checks_and_texts_in_play(any_site, reader):
    posts = [f"{word} in the Windy City" for word in ("quotable", "reserved", "unfinished", "playing", "answerkey")]
    project = stocked(any_site, posts[:4], [Entity("Chicago", "LOCATION", "chi")], published=True)
    crowd = Crowd(any_site.engine, project)
    seat = crowd.seat()
    crowd.deal(Pick(crowd.stock("t3")), [seat])
    marks = [link(post, "Windy City", "chi", note=f"note-{post.split()[0]}") for post in posts]
    for number in (0, 1, 3):
        finish(crowd, f"t{number}", marks[number])
    crowd.mark("t2", marks[2])
    label = mention(posts[4], "Windy City", "LOCATION", "Chicago", note="note-answerkey")
    import_texts(any_site.engine, project, [Text("r", posts[4], mentions=[label])], reference=True)
    with any_site.engine.begin() as db:
        db.execute(update(texts).where(texts.c.source_id == "t1").values(reserved=True))
        db.execute(update(players).values(simulated=True))
    any_site.serve()
    hidden = ("reserved", "unfinished", "playing", "answerkey")
    for role in ("outsider", "member", "moderator"):
        page = await reader(any_site, project, role).read("entity", id="chi")
        assert re.search(r"quotable in the <mark[^>]*>Windy City</mark>", page)
        assert "note-quotable" in page
        assert "(simulated)" in page
        assert [word for word in hidden if word in page] == []
        assert re.search(r"First found by <strong><bdi>(.*?)<", page)[1].startswith(
            "player p" if role == "outsider" else "Guest"
        )
    page = await reader(any_site, project, "researcher").read("entity", id="chi")
    assert all(f"{word} in the" in page for word in ("reserved", "playing", "answerkey"))


async def test_a_post_is_explained_within_limits_but_not_to_whoever_is_playing_it(site, reader):
    post = "Off to the Big Apple to see a play by the Bard"
    namesakes = [Entity(f"Mercury {number}", "OTHER", aliases=["Mercury"]) for number in range(3)]
    project = stocked(site, [post], [*KB, *namesakes])
    site.serve()
    member = reader(site, project, "member")
    assert len(names(await member.explain("We all love Mercury"))) == 1
    page = await member.explain(post)
    assert names(page) == ["New York City", "William Shakespeare"]
    assert "Racing" in page
    assert (await member.post("explain", {"post": "x" * 2001}))[0] == 400
    assert 429 in [(await member.post("explain", {"post": "Bard"}))[0] for _ in range(45)]

    with site.engine.begin() as db:
        player = accounts.create_guest(db, "Peeker")
        member_id, cookie = accounts.join(db, player, project.id, ""), accounts.sign_in(db, player)
    crowd = Crowd(site.engine, project)
    crowd.deal(Pick(crowd.stock("t0")), [Seat(member_id, "Peeker", "voice")])
    peeker = reader(site, project, "member", cookie)
    assert (await peeker.post("explain", {"post": post[4:].upper()}))[0] == 409
    assert names(await peeker.explain("I love the Big Apple")) == ["New York City"]


async def test_a_post_is_explained_by_what_the_project_has_learned_of_its_aliases(site, reader):
    taught, untaught = stocked(site, tagger="builtin"), stocked(site, name="other")
    reference = [Text(f"r{number}", f"day {number}: the Bard rose", mentions=[]) for number in range(9)]
    reference += [Text("r", "the Big Apple", mentions=[mention("the Big Apple", "Big Apple", "LOCATION")])]
    import_texts(site.engine, taught, reference, reference=True)
    catch_up(site.engine, taught)
    site.serve()
    post = "In the Big Apple the Bard rose"
    assert names(await reader(site, untaught, "member").explain(post)) == ["New York City", "William Shakespeare"]
    assert names(await reader(site, taught, "member").explain(post)) == ["New York City"]


async def test_pages_follow_one_another_without_gaps_or_repeats(any_site, reader):
    project = stocked(any_site, kb=[Entity(f"Town {n // 2}", "LOCATION", f"e{n}") for n in range(70)])
    import_entities(any_site.engine, project.id, [Entity("Zion", "LOCATION", "a")])
    any_site.serve()
    member = reader(any_site, project, "member")
    for onward, place in (("", -1), ("?order=recent", 0)):
        ids = []
        while onward is not None:
            page = await member.read(onward)
            ids += re.findall(r'entity\?id=(\w+)"', page)
            found = re.search(r'rel="next" href="/kb/\d+/(.*?)"', page)
            onward = html.unescape(found[1]) if found else None
        assert (len(ids), len(set(ids)), ids[place]) == (71, 71, "a")
    for after, status in (("x", 400), ("9" * 40, 200)):
        assert (await member.get(order="recent", after=after, id="a"))[0] == status
    assert (await member.session.get(f"/kb/{'9' * 30}/")).status == 404


async def test_hostile_strings_stay_text(any_site, reader):
    post = f"{HOSTILE} Nasty \0"
    odd = Entity(HOSTILE, HOSTILE, "../?#", HOSTILE, "javascript:alert(1)", HOSTILE, [Alias("Nasty", [HOSTILE])])
    project = stocked(any_site, [post], [*KB, odd], name=HOSTILE)
    label = mention(post, "Nasty", "OTHER", HOSTILE, entity_id=odd.entity_id)
    import_texts(any_site.engine, project, [Text("t0", post, mentions=[label])], reference=True)
    with any_site.engine.begin() as db:
        duplicates.propose(db, project.id, [("nyc", odd.entity_id)])
    any_site.serve()
    admin = reader(any_site, project, "admin")
    await admin.post("edit", {"description": HOSTILE}, id="nyc")
    pages = [await admin.read(page, id=odd.entity_id) for page in ("entity", "edit", "merge")]
    pages += [await admin.read(page) for page in ("", "history", "duplicates")]
    pages += [await admin.read(q=post), await admin.read(type=post, after=post, id=post), await admin.explain(post)]
    for page in pages:
        assert "&lt;script&gt;" in page
        assert "<script>" not in page
        assert 'href="javascript' not in page
    assert '<a href="https://nyc.gov/" rel="nofollow noopener">' in await admin.read("entity", id="nyc")


async def test_staff_edit_delete_and_restore_with_a_history(any_site, reader):
    project = stocked(any_site)
    any_site.serve()
    moderator, member = reader(any_site, project, "moderator"), reader(any_site, project, "member")
    status, page = await moderator.post("edit", {"name": "Kept as typed", "url": "javascript:1"}, id="gotham")
    assert (status, "Kept as typed" in page) == (400, True)
    await moderator.post("edit", {"name": "Metropolis", "type": "OTHER"}, id="gotham")
    assert names(await member.read(type="OTHER")) == names(await member.read(q="metrop")) == ["Metropolis"]
    assert "Restore" in (await moderator.post("delete", id="gotham"))[1]
    assert ((await member.get("entity", id="gotham"))[0], names(await member.read(q="metrop"))) == (404, [])
    await moderator.post("restore", id="gotham")
    await member.read("entity", id="gotham")
    assert (await moderator.post("restore", id="gotham"))[0] == 400
    history = await moderator.read("history", id="gotham")
    assert re.findall(r'"verb">(\w+)', history) == ["Restore", "Delete", "Edit"]
    assert "The moderator" in history


async def test_a_merge_takes_aliases_and_posts_along_and_can_be_split_back(any_site, reader):
    post = "Snow in the Empire City"
    project = stocked(any_site, [post])
    finish(Crowd(any_site.engine, project), "t0", link(post, "Empire City", "gotham"))
    any_site.serve()
    moderator, member = reader(any_site, project, "moderator"), reader(any_site, project, "member")

    async def quoted_under(entity_id, name):
        async with asyncio.timeout(PATIENCE):
            while "Snow in the" not in (page := await member.read("entity", id=entity_id)):
                await asyncio.sleep(0.1)
        return f"<h1><bdi>{name}" in page

    assert names(await moderator.read("merge", id="gotham", q="big apple")) == ["New York City"]
    assert (await moderator.post("merge", {"into": "gotham"}, id="gotham"))[0] == 400
    assert "Split back" in (await moderator.post("merge", {"into": "nyc"}, id="gotham"))[1]
    assert await quoted_under("gotham", "New York City")
    await moderator.post("split", id="gotham")
    assert await quoted_under("gotham", "Gotham")


async def test_staff_merge_or_dismiss_proposed_duplicates(site, reader):
    project = stocked(site)
    with site.engine.begin() as db:
        duplicates.propose(db, project.id, [("bard", "dave"), ("gotham", "nyc")])
        people, cities = duplicates.open_pairs(db, project.id)
    site.serve()
    moderator = reader(site, project, "moderator")
    assert len(names(await moderator.read("duplicates"))) == 4
    assert names((await moderator.post(f"duplicates/{people.id}/dismiss"))[1]) == ["Gotham", "New York City"]
    assert "No pair" in (await moderator.post("merge", {"into": "nyc", "pair": cities.id}, id="gotham"))[1]
    with site.engine.connect() as db:
        assert db.scalars(select(entities.c.id).where(entities.c.merged_into == "nyc")).all() == ["gotham"]

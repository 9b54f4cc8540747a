"""The summary, the leaderboards and the profile."""

import asyncio
import html
import json
import re
import time

import aiohttp
import pytest
from sqlalchemy import insert, select, update

from game.deal import Seat
from game.entry import built_in_texts
from game.rows import new_match_id
from matchmaking.known import DAY
from scoring.grades import Grade
from server.labelling.refit import rebuild
from server.profiles.accuracy import chart_of, explain_trust
from server.profiles.boards import Board, Row
from server.profiles.keeping import Keeper
from store import accounts
from store.pseudonyms import pseudonym
from store.tables import grades, matches, moves, seats
from tests.players import Crowd, Tab, mark
from tests.server.test_modes import play_out

POSTS = [f"Post {number} is about the Bard" for number in range(12)]
HOSTILE = '"><script>alert(1)</script>{{7*7}}'


class Member:
    """Someone who reads the pages, and whose history a test can make up."""

    def __init__(self, site, project, cookie=None, name=None, **kind):
        self.site, self.project, self.cookie = site, project, cookie
        if name:
            with site.engine.begin() as db:
                self.player = accounts.create_guest(db, name, **kind)
                self.id = accounts.join(db, self.player, project.id, project.settings.notice_version)
                self.cookie = accounts.sign_in(db, self.player)
            self.seat = Seat(self.id, name, pseudonym(self.id))

    def won(self, points, days_ago=0, mode="ranked", graded=(), ended=True):
        at = time.time() - days_ago * DAY
        match = {"id": new_match_id(at), "project_id": self.project.id, "mode": mode, "started_at": at}
        seat = {"match_id": match["id"], "seat": 0, "member_id": self.id}
        with self.site.engine.begin() as db:
            db.execute(insert(matches), match | {"deal": b"", "text_ids": b"[]"})
            db.execute(insert(seats), seat | ({"points": points, "rounds": 8, "ended_at": at} if ended else {}))
            for round, grade in enumerate(graded):
                move = seat | {"round": round, "kind": "answer", "at": at, "live": False, "recorded": False}
                row = {"move_id": db.scalar(insert(moves).returning(moves.c.id), move), "member_id": self.id}
                db.execute(insert(grades), row | {"at": at, "digest": 0} | grade._asdict())
        return self

    async def ask(self, page, form=None):
        url = self.site.url(page if page.startswith("/") else f"/p/{self.project.key}/{page}")
        headers = {"Cookie": f"byname={self.cookie}"} if self.cookie else {}
        method = "GET" if form is None else "POST"
        async with aiohttp.request(method, url, data=form, headers=headers, allow_redirects=False) as response:
            return response.status, await response.text()

    async def read(self, page):
        status, text = await self.ask(page)
        assert status == 200, text
        return text

    async def summary(self, query=""):
        return json.loads(await self.read(f"summary{query}"))

    async def board(self, period="all"):
        lines = re.findall(r'<li value="(\d+)".*?<bdi>(.*?)</bdi>', await self.read(f"boards?period={period}"), re.S)
        return [(int(rank), html.unescape(name)) for rank, name in lines]


@pytest.fixture(autouse=True)
def _not_at_midnight():
    if (left := -time.time() % DAY) < 30:
        time.sleep(left)


async def test_a_newcomer_is_ranked_as_their_match_ends_and_the_entry_test_raises_no_level(any_site):
    project = any_site.project(POSTS, entry_test=True, rounds=2)
    any_site.serve()
    tab = await Tab(any_site, project).open()
    me = Member(any_site, project, tab.cookie)
    assert await me.summary() == {
        "points": 0,
        "level": {"number": 1, "name": "Stranger", "from": 0, "to": 150},
        "streak": {"days": 0, "today": False},
        "rank": {"today": None, "week": None, "all": None},
        "badges": [],
        "found_first": 0,
        "daily": {"number": 1, "played": False},
        "progress": {"texts": 12, "finished": 0, "aliases": 0, "players": 0},
    }
    await tab.play(solo=True)
    await play_out(tab, built_in_texts())
    tested = await me.summary()
    assert (tested["level"]["number"], tested["level"]["from"], tested["rank"]["all"]) == (1, tested["points"], None)
    await tab.play(solo=True)
    await play_out(tab)
    assert (await me.summary())["rank"] == {"today": 1, "week": 1, "all": 1}
    await tab.play(daily=True)
    await play_out(tab, built_in_texts())
    await asyncio.sleep(1)
    last = await me.summary()
    assert (last["daily"]["played"], last["streak"]) == (True, {"days": 1, "today": True})
    assert last["points"] == (await tab.open()).snapshot.me.points > 0


async def test_only_members_are_answered(site):
    project, other = site.project(POSTS), site.project(POSTS, name="other")
    member = Member(site, project, name="Ada")
    site.serve()
    for stranger in (Member(site, project), Member(site, project, Member(site, other, name="Bo").cookie)):
        assert [(await stranger.ask(page))[0] for page in ("summary", "boards", "me")] == [403, 303, 303]
        assert (await stranger.ask("boards", {"listed": "no"}))[0] == 303
    assert (await member.ask("summary?second"))[0] == 403
    assert (await member.ask("/p/nonsense/me"))[0] == (await member.ask("boards?period=year"))[0] == 404
    assert (await member.ask("boards", {"listed": "maybe"}))[0] == 400


async def test_boards_show_the_top_ten_and_my_neighbours_and_hide_me_at_once(any_site):
    project = any_site.project(POSTS)
    crowd = [Member(any_site, project, name=f"P{n}").won(1000 - 40 * n) for n in range(1, 21)]
    Member(any_site, project, name="Robot", simulated=True).won(9000)
    Member(any_site, project, name="Twin", twin_of=crowd[0].player.id).won(8000)
    Member(any_site, project, name="Friend").won(9000, mode="friendly")
    any_site.serve()
    me, leader = crowd[15], crowd[0]
    assert await me.board() == [(n, f"P{n}") for n in (*range(1, 11), *range(14, 19))]
    twin = await leader.summary("?second")
    assert (twin["points"], twin["rank"]["all"], twin["progress"]["players"]) == (8000, None, 21)

    assert (await leader.ask("boards", {"listed": "no"}))[0] == 303
    assert (await me.board())[0] == (1, "P2")
    assert (await me.summary())["rank"]["all"] == 15
    assert (await leader.board())[0] == (1, "P1")
    await leader.ask("boards", {"listed": "yes"})
    assert (await me.board())[0] == (1, "P1")


async def test_periods_and_streaks_follow_the_days_and_boards_soon_catch_up(any_site):
    project = any_site.project(POSTS)
    veteran = Member(any_site, project, name=HOSTILE)
    for days_ago in range(8, 15):
        veteran.won(1000, days_ago)
    regular = Member(any_site, project, name="Regular").won(100).won(100, 1).won(100, 3)
    any_site.serve()
    assert await regular.board() == [(1, HOSTILE), (2, "Regular")]
    assert await regular.board("week") == await regular.board("today") == [(1, "Regular")]
    assert (await regular.summary())["streak"] == {"days": 2, "today": True}
    old = await veteran.summary()
    assert (old["streak"]["days"], old["rank"]) == (0, {"today": None, "week": None, "all": 1})
    assert [badge["id"] for badge in old["badges"]] == ["regular"]
    assert "<script>alert" not in await veteran.read("me") + await veteran.read("boards?period=all")
    veteran.won(1000)
    async with asyncio.timeout(10):
        while (await regular.summary())["rank"]["today"] != 2:
            await asyncio.sleep(0.2)


@pytest.mark.parametrize("first_text", [0, 1])
async def test_the_earliest_answer_finds_an_alias_on_the_profile_and_in_the_kb(any_site, first_text):
    project = any_site.project(POSTS[:2])
    crowd, finder = Crowd(any_site.engine, project), Member(any_site, project, name="Finder")
    later = Member(any_site, project, name="Latecomer")

    def answer(number, seat=None):
        crowd.mark(f"t{number}", mark(POSTS[number], "Bard", new="William Shakespeare"), seat=seat)

    answer(first_text, finder.seat)
    answer(1 - first_text, later.seat)
    for number in (1 - first_text, first_text):
        while crowd.stock(f"t{number}"):
            answer(number)
    any_site.serve()
    for _ in range(2):
        mine = await finder.summary()
        assert (mine["found_first"], (await later.summary())["found_first"]) == (1, 0)
        assert [badge["id"] for badge in mine["badges"]] == ["finder", "pioneer"]
        [link] = re.findall(r'href="(/kb/\d+/entity[^"]*)"', await finder.read("me"))
        assert "Finder" in await later.read(link)
        rebuild(any_site.engine, project.id)


async def test_nothing_moves_during_a_match_that_would_show_a_round_to_be_a_check(any_site):
    project = any_site.project(POSTS)
    me = Member(any_site, project, name="Ada").won(900, graded=[Grade(2, 2, 2)] * 10)
    any_site.serve()
    before = [await me.read(page) for page in ("me", "boards")]
    assert "100% by" in before[0]
    me.won(0, graded=[Grade(0, 9, 9, checks=1, checks_failed=1)], ended=False)
    assert [await me.read(page) for page in ("me", "boards")] == before
    with any_site.engine.begin() as db:
        under_way = select(seats.c.match_id).where(seats.c.ended_at.is_(None))
        db.execute(
            update(seats).where(seats.c.match_id.in_(under_way)).values(points=0, rounds=1, ended_at=time.time())
        )
    assert await me.read("me") != before[0]
    assert await me.read("boards") != before[1]


def test_equal_points_share_a_rank_and_my_fresh_points_replace_my_old_ones():
    board = Board([Row(1, "A", 50), Row(2, "B", 30), Row(3, "Me", 90), Row(4, "C", 10)])
    me = Row(3, "Me", 30)
    assert [(line.rank, line.name) for line in board.lines(me, set())] == [(1, "A"), (2, "B"), (2, "Me"), (4, "C")]
    assert (board.rank(me, set()), board.rank(me, {1, 3, 99})) == (2, 1)


def test_the_chart_never_shows_fewer_than_five_answers_in_a_dot():
    right, wrong = (0, 1, 2), (DAY, 0, 2)
    assert chart_of([right] * 4) is None
    assert chart_of([right] * 5 + [wrong] * 5) == ([(100, "1 Jan"), (0, "2 Jan")], 50, 0)
    assert (len(chart_of([right] * 9).runs), len(chart_of([right] * 900).runs)) == (1, 12)


def test_the_tip_on_trust_names_the_weakness():
    good = Grade(200, 200, 200, 90, 90, 90, 50, 50, 0, 30)
    assert explain_trust(good) == (100, None)
    assert explain_trust(good._replace(decoys_taken=25)).lever == "decoys"
    assert explain_trust(good._replace(hits=110)).lever == "marks"
    assert explain_trust(Grade()).lever == "new"


@pytest.mark.parametrize(("cost", "fresh_for", "waits"), [(0.01, 0.9, True), (3, 25, False)])
async def test_a_value_is_kept_in_proportion_to_its_cost_and_made_once_at_a_time(cost, fresh_for, waits):
    now, made = 0, 0

    async def make():
        nonlocal now, made
        await asyncio.sleep(0)
        now, made = now + cost, made + 1
        return made

    keeper = Keeper(make, lambda: now)
    assert await asyncio.gather(keeper.get(), keeper.get()) == [1, 1]
    now += fresh_for
    assert await keeper.get() == 1
    now += fresh_for
    assert await asyncio.gather(keeper.get(), keeper.get()) == [2 if waits else 1] * 2
    await asyncio.sleep(0.01)
    assert await keeper.get() == 2
    now += 3600
    assert await keeper.get() == 3


async def test_a_failed_refresh_is_tried_again():
    outcomes = [0, 1]

    async def make():
        return 1 / outcomes.pop(0)

    keeper = Keeper(make)
    with pytest.raises(ZeroDivisionError):
        await keeper.get()
    assert await keeper.get() == 1

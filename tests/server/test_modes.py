"""The entry test, the daily set, friends, and what greets a returning player."""

import asyncio

from sqlalchemy import update

from corpus.records import Text
from game.entry import built_in_texts
from game.messages import News, Play, Snapshot
from matchmaking.known import DAY, read_daily_texts
from server.dataset.importing import import_texts
from server.profiles.standings import read_standings
from store.tables import moves
from tests.players import Crowd, Tab, mark, meet, play_out
from tests.site import mention

POSTS = [f"Post {number} is about the Bard" for number in range(12)]


async def test_answers_count_only_after_the_entry_test_and_a_miss_gets_other_texts(any_site):
    project = any_site.project(POSTS, entry_test=True)
    any_site.serve()
    tab = await Tab(any_site, project).open()
    assert (await tab.play(solo=True)).match.mode == "entry"
    missed = await play_out(tab)
    assert (tab.now.result.score, tab.now.result.passed) == (0, False)
    assert (await tab.play()).match.mode == "entry"
    passed = await play_out(tab, built_in_texts())
    assert tab.now.result.passed
    assert not set(missed) & set(passed)
    assert sum(len(text.mentions) for text in built_in_texts() if text.text in passed) >= 5
    assert any_site.export("--answers") == []
    assert (await tab.open()).snapshot.me.admitted
    assert (await tab.play(solo=True)).match.mode == "ranked"


async def test_reference_texts_shown_in_the_entry_test_are_never_dealt_as_checks(any_site):
    known = [
        Text(f"r{n}", text := f"Ada{n} met Bo", mentions=[mention(text, f"Ada{n}"), mention(text, "Bo")])
        for n in range(90)
    ]
    project = any_site.project([f"Plain post {n}" for n in range(300)], entry_test=True, rounds=4)
    import_texts(any_site.engine, project, known, reference=True)
    any_site.serve()
    tested = set()
    tab = await Tab(any_site, project).open()
    for _ in range(6):
        await tab.play()
        tested.update(await play_out(tab))
    assert tested < {text.text for text in known}
    await tab.play()
    await play_out(tab, known)
    checks = set()
    for _ in range(25):
        await tab.play(solo=True)
        checks.update(post for post in await play_out(tab) if "Ada" in post)
    assert len(checks) == 25
    assert not checks & tested


async def test_the_daily_set_is_the_same_for_all_played_once_and_unranked(any_site):
    project = any_site.project(POSTS[:3])
    crowd = Crowd(any_site.engine, project)
    while crowd.stock("t0"):
        crowd.mark("t0", mark(POSTS[0], "Bard"))
    with any_site.engine.begin() as db:
        db.execute(update(moves).values(at=moves.c.at - DAY))
    while crowd.stock("t2"):
        crowd.mark("t2", mark(POSTS[2], "Bard"))
    answers = len(any_site.export("--answers"))
    any_site.serve()
    one, other = await Tab(any_site, project).open(), await Tab(any_site, project).open()
    sets = []
    for tab in (one, other):
        assert (await tab.play(daily=True)).match.mode == "daily"
        sets.append(await play_out(tab, built_in_texts()))
    assert sets[0] == sets[1]
    # The text that was finished today is too fresh in its players' minds.
    assert (len(sets[0]), set(sets[0]) & set(POSTS)) == (5, {POSTS[0]})
    score = one.now.result.score
    await one.play(solo=True)
    await play_out(one)
    assert (await one.play(daily=True)).match.now.result.score == score
    assert len(any_site.export("--answers")) == answers + 1
    with any_site.engine.connect() as db:
        assert other.snapshot.me.name not in {standing.name for standing in read_standings(db, project.id)}


def test_the_daily_set_has_no_text_of_an_earlier_day(any_site):
    project = any_site.project(POSTS[:7])
    crowd = Crowd(any_site.engine, project)
    for number, post in enumerate(POSTS[:7]):
        while crowd.stock(f"t{number}"):
            crowd.mark(f"t{number}", mark(post, "Bard"))
    with any_site.engine.begin() as db:
        days = [{each.text for each in read_daily_texts(db, project.id, day)} & set(POSTS) for day in (1, 2, 3)]
    assert [*map(len, days)] == [5, 2, 0]
    assert set.union(*days) == set(POSTS[:7])


async def test_friends_meet_by_code_play_unranked_and_stay_one_voice(any_site):
    project = any_site.project(POSTS, rounds=1, lobby_seconds=0.1, public=True)
    any_site.serve()
    host, friend, stranger = [await Tab(any_site, project, address=f"198.18.0.{n}").open() for n in (1, 2, 3)]
    await host.client.call("play", Play(friend="code"))
    assert (await host.expect(Snapshot)).friend == "code"
    assert (await stranger.play()).match.now.partner is None
    assert (await friend.play(friend="code")).match.mode == "friendly"
    await host.expect(Snapshot)
    await asyncio.gather(play_out(host), play_out(friend))
    await friend.open()
    await friend.play(solo=True)
    await play_out(friend)
    assert len({answer["voice"] for answer in any_site.export("--answers")}) == 1


async def test_two_who_have_just_played_wait_for_someone_new(any_site):
    project = any_site.project(POSTS, rounds=1, lobby_seconds=60)
    any_site.serve()
    one, other = await meet(any_site, project)
    await asyncio.gather(play_out(one), play_out(other))
    for tab in (one, other):
        await tab.client.call("play", Play())
        assert (await tab.expect(Snapshot)).state == "waiting"
    newcomer = await Tab(any_site, project).open()
    assert (await newcomer.play()).match.now.partner.name == one.snapshot.me.name


async def test_points_that_arrived_while_i_was_away_are_told_once(any_site):
    project = any_site.project(POSTS[:1])
    any_site.serve()
    tab = await Tab(any_site, project).open()
    await tab.play(solo=True)
    await tab.send(tab.move(mark(POSTS[0], "Bard")))
    await tab.client.close()
    any_site.server.stop()
    Crowd(any_site.engine, project).mark("t0", mark(POSTS[0], "Bard"))
    any_site.serve()
    await tab.open()
    assert await tab.expect(News) == News(points=30, away=1)
    await tab.client.close()
    any_site.server.stop()
    any_site.serve()
    await tab.open()
    await tab.play(solo=True)
    assert "news" not in "".join(tab.client.frames)

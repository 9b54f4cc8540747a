"""Screened and held posts, reports, and rulings, as players meet them over real sockets."""

import asyncio
import time

import pytest
from sqlalchemy import insert, select, update

from corpus.records import Text
from game.messages import Play, Progress, Report, Search, Snapshot
from matchmaking.holding import Withheld, count_withheld, set_held, set_screened
from matchmaking.known import read_daily_texts, read_entry_texts
from server.dataset.contents import Contents
from server.dataset.data_card import data_card
from server.dataset.importing import import_texts
from server.knowledge.evidence import Archive
from server.knowledge.listing import listings_of
from server.knowledge.readers import Reader
from server.play.reporting import REPORTS_AN_HOUR
from server.play.sessions import hash_address
from server.simulation.client import Disconnected, Refused
from store.cases import case_of
from store.members import change_member
from store.projects import change_settings
from store.revisions import next_revision
from store.tables import cases, entities, members, moves, players, projects, reports, rulings, texts
from tests.players import Crowd, Tab, mark, meet, play_out, words_of
from tests.site import mention

BARD, SLUR = "The Bard wrote it", "Ann is a faggot"
THREAD = [Text("slur", SLUR), Text("reply", "Bob said no", reply_to="slur"), Text("bard", BARD)]


def rows(site, query):
    with site.engine.connect() as db:
        return db.execute(query).all()


def write(site, change, *arguments, **more):
    with site.engine.begin() as db:
        return change(db, *arguments, **more)


def member(site, tab):
    return rows(site, select(members.c.id).join(players).where(players.c.name == tab.snapshot.me.name))[0].id


def rule(db, project, kind, suspect, action):
    case_id = case_of(db, project.id, kind, suspect, reopen=False)
    db.execute(insert(rulings).values(case_id=case_id, action=action, reason="", undo=b"{}", at=time.time()))


def held(site):
    return [row.body for row in rows(site, select(texts.c.body).where(texts.c.held))]


def filed(site):
    query = select(reports.c.about, reports.c.quote, cases.c.member_id, cases.c.entity_id).join_from(reports, cases)
    return rows(site, query.order_by(reports.c.id))


async def report(tab, round=0, **more):
    return await tab.client.call("report", Report(round, "offensive", **more))


async def solo(site, project, screened=False):
    tab = await Tab(site, project).open()
    if screened:
        await opt_in(tab)
    await tab.play(solo=True)
    return tab


async def opt_in(tab):
    assert (await tab.client.call("play", Play(screened=True))).ok
    await tab.expect(Snapshot, lambda snapshot: snapshot.me.screened)


async def followed(site, tab):
    """Waits until the server has taken in all that is stored."""
    write(site, change_member, member(site, tab))
    await tab.expect(Snapshot)


async def closed(tab):
    with pytest.raises(Disconnected):
        await tab.expect(type(None))
    return next(frame for frame in tab.client.frames if '"closed"' in frame)


async def test_screened_posts_and_their_replies_go_only_to_tables_where_all_have_opted_in(any_site):
    site, project = any_site, any_site.project(THREAD, settle_voices=9)
    site.serve()
    one, other = await Tab(site, project).open(), await Tab(site, project).open()
    assert one.snapshot.me.screened is False
    await opt_in(one)
    await asyncio.gather(one.play(), other.play())
    assert (one.snapshot.match.rounds, words_of(one.view.post)) == (1, BARD)
    assert sorted(await play_out(await solo(site, project, screened=True))) == sorted(each.text for each in THREAD)
    assert await play_out(await solo(site, project)) == [BARD]
    await one.client.close()
    assert (await one.open()).snapshot.me.screened
    assert write(site, count_withheld, project) == Withheld(screened=2, screened_open=2)
    assert "| Screened | 2 | 2 |" in data_card(site.engine, project, Contents())


async def test_with_screening_off_everyone_gets_every_post_and_no_switch(site):
    project = site.project(THREAD, screen_posts=False)
    site.serve()
    tab = await solo(site, project)
    assert (tab.snapshot.me.screened, tab.snapshot.match.rounds) == (None, 3)


async def test_a_running_server_follows_holding_and_screening_also_in_threads(any_site):
    site, project = any_site, any_site.project([THREAD[2], Text("r", "So true", reply_to="bard")], settle_voices=9)
    site.serve()
    watcher = await solo(site, project)
    ((bard,),) = rows(site, select(texts.c.id).where(texts.c.body == BARD))

    async def dealt_after(change, value):
        write(site, change, project.id, bard, value)
        await followed(site, watcher)
        tab = await solo(site, project)
        posts = [] if tab.snapshot.state == "exhausted" else await play_out(tab)
        return sorted(posts), any(BARD in frame for frame in tab.client.frames)

    assert await dealt_after(set_held, True) == (["So true"], False)
    assert await dealt_after(set_held, False) == (["So true", BARD], True)
    assert await dealt_after(set_screened, True) == ([], False)
    assert await dealt_after(set_screened, False) == (["So true", BARD], True)


def test_screened_posts_stay_out_of_the_daily_set(site):
    project = site.project([SLUR, BARD])
    crowd = Crowd(site.engine, project)
    write(site, lambda db: db.execute(update(texts).values(screened=False)))
    for _ in range(4):
        for text_id, post, name in (("t0", SLUR, "Ann"), ("t1", BARD, "Bard")):
            if crowd.stock(text_id):
                crowd.mark(text_id, mark(post, name))
    assert {SLUR, BARD} <= {each.text for each in write(site, read_daily_texts, project.id, 1)}
    write(site, set_screened, project.id, rows(site, select(texts.c.id).where(texts.c.body == SLUR))[0].id, True)
    assert {SLUR, BARD} & {each.text for each in write(site, read_daily_texts, project.id, 1)} == {BARD}


async def test_the_entry_test_has_no_screened_post_and_loses_one_that_is_reported(site):
    project = site.project([BARD], entry_test=True)
    posts = [f"{post} {number}" for number in range(100) for post in ("Ann is here", SLUR)]
    known = [Text(post, post, mentions=[mention(post, "Ann")]) for post in posts]
    import_texts(site.engine, project, known, reference=True)
    site.serve()
    tab = await solo(site, project)
    assert (await report(tab)).ok
    assert held(site) == [post := words_of(tab.view.post)]
    assert not any(
        SLUR in each.text or each.text == post for each in write(site, read_entry_texts, project.id).values()
    )


async def test_a_reported_post_leaves_play_but_once_kept_it_takes_three_reports(any_site):
    site, project = any_site, any_site.project([BARD], settle_voices=9)
    site.serve()
    first, *others = [await solo(site, project) for _ in range(4)]
    assert (await report(first)).ok
    assert (await solo(site, project)).snapshot.state == "exhausted"
    ((text_id,),) = rows(site, select(texts.c.id))
    write(site, rule, project, "text_id", text_id, "dismiss")
    write(site, set_held, project.id, text_id, False)
    for tab in (first, *others):
        assert held(site) == []
        assert (await report(tab)).ok
    assert held(site) == [BARD]


async def test_one_player_can_hold_only_a_few_posts_and_send_only_so_many_reports(site):
    project = site.project([f"Post {number}" for number in range(30)], rounds=30)
    site.serve(clock_speed=100)
    tab = await solo(site, project)
    await play_out(tab)
    replies = [await report(tab, round) for round in range(REPORTS_AN_HOUR + 1)]
    assert [reply.ok for reply in replies] == [True] * REPORTS_AN_HOUR + [False]
    assert "this hour" in replies[-1].error
    assert len(held(site)) == 3


async def test_offensive_words_never_reach_a_partner_and_are_stored_as_typed(site):
    project = site.project([BARD])
    site.serve()
    rude, other = await meet(site, project)
    await rude.send(rude.move(mark(BARD, "Bard", new="F4ggot", note="see bit.ly/abc"), mark(BARD, "it", note="a play")))
    await other.send(other.move())
    theirs = (await other.reveal()).theirs.marks
    assert (theirs[0].entity.name, [each.note for each in theirs]) == ("(name hidden)", ["", "a play"])
    assert (await rude.reveal()).mine.marks[0].entity.name == "F4ggot"
    await followed(site, other)
    assert not any("F4ggot" in frame or "bit.ly" in frame for frame in other.client.frames)
    with site.engine.connect() as db:
        assert b"F4ggot" in b"".join(db.scalars(select(moves.c.answer)))


async def test_a_report_names_only_what_was_shown_and_hides_it_from_the_reporter(any_site):
    site, project = any_site, any_site.project([BARD, "Second"])
    site.serve()
    author, me = await meet(site, project)
    suspect, name, word = member(site, author), author.snapshot.me.name, author.view.post.words[0]
    await author.send(author.move(mark(author.view.post, word, new="Old Windbag", note="a bore")))
    assert not (await report(me, about="note", words="a bore")).ok
    assert not (await report(me, 1, about="post")).ok
    await me.send(me.move())
    assert not (await report(me, about="note", words="never said")).ok
    assert not (await report(me, about="entity", entity_id="none")).ok
    for more in ({"about": "note", "words": "a bore"}, {"about": "entity", "words": "Old Windbag"}):
        assert (await report(me, **more)).ok
    assert (await report(me, 1, about="name", live=True)).ok
    assert [row[:3] for row in filed(site)] == [
        ("note", "a bore", suspect),
        ("entity", "Old Windbag", suspect),
        ("name", name, suspect),
    ]
    await me.client.close()
    await me.open()
    assert not any(words in frame for frame in me.client.frames for words in ("a bore", "Windbag", name))


async def test_reports_find_a_recorded_partner_a_hints_author_and_a_kb_entity(site):
    later = "Ask the Bard"
    project = site.project([BARD], settle_voices=2)
    crowd = Crowd(site.engine, project)
    author, recorded = crowd.seat(), crowd.seat()
    crowd.mark("t0", mark(BARD, "Bard", new="William Shakespeare", note="of Avon"), seat=author)
    while crowd.stock("t0") and crowd.stock("t0").brief.marks:
        crowd.mark("t0", mark(BARD, "Bard", new="William Shakespeare"))
    while crowd.stock("t0"):
        crowd.choose("t0", lambda spot: spot.entity)
    import_texts(site.engine, project, [Text("t1", later)])
    crowd.mark("t1", mark(later, "Bard"), seat=recorded)
    site.serve()
    me = await solo(site, project)
    (hint,) = me.view.hints
    assert not (await report(me, about="partner")).ok
    assert (await report(me, about="note", words=hint.note)).ok
    assert (await report(me, about="entity", entity_id=hint.entity.id)).ok
    assert not (await me.client.call("search", Search("Shakespeare"))).entities
    await me.send(me.move())
    assert (await report(me, about="partner")).ok
    assert filed(site) == [
        ("note", "of Avon", author.member_id, None),
        ("entity", "William Shakespeare", None, hint.entity.id),
        ("partner", "Guest", recorded.member_id, None),
    ]


async def test_a_ban_closes_the_socket_lets_the_partner_go_on_and_can_be_undone(any_site):
    site, project = any_site, any_site.project([BARD])
    site.serve()
    cheat, partner = await meet(site, project)
    write(site, change_member, member(site, cheat), banned=True)
    assert "banned" in await closed(cheat)
    await partner.expect(Progress, lambda now: now.partner is None and now.clock is None)
    assert await play_out(partner) == [BARD]
    for elsewhere in ("refuse", "second-player"):
        with pytest.raises(Refused, match="banned"):
            await cheat.open(elsewhere=elsewhere)
    write(site, change_member, member(site, cheat), banned=False)
    await followed(site, await cheat.open())


async def test_a_rename_a_warning_and_muting_take_effect_in_a_running_match(site):
    project = site.project([BARD, "Second"])
    site.serve()
    one, other = await meet(site, project)
    suspect = member(site, one)
    with site.engine.begin() as db:
        db.execute(update(players).where(players.c.name == one.snapshot.me.name).values(name="Calm Otter"))
        rule(db, project, "member_id", suspect, "rename")
        change_member(db, suspect)
    me = (await one.expect(Snapshot)).me
    assert (me.name, me.rulings) == ("Calm Otter", True)
    seen = await other.expect(Snapshot)
    assert (seen.match.now.partner.name, seen.me.rulings) == ("Calm Otter", False)
    write(site, change_member, suspect, muted=True)
    await other.expect(Snapshot)
    await one.send(one.move(mark(one.view.post, one.view.post.words[0], note="psst")))
    await other.send(other.move())
    assert (await other.reveal()).theirs.marks[0].note == ""
    await Tab(site, project, one.cookie).open(tab="b", elsewhere="second-player")
    assert len(rows(site, select(members.c.id).where(members.c.muted))) == 2


async def test_a_new_link_or_participants_only_sends_away_those_who_may_no_longer_play(site):
    first, second = site.project([BARD]), site.project([BARD], name="second")
    site.serve()
    one, other = await Tab(site, first).open(), await Tab(site, second).open()
    write(site, change_settings, first.id, {"participants_only": True})
    assert "sign-in" in await closed(one)
    await followed(site, other)
    with site.engine.begin() as db:
        next_revision(db)
        db.execute(update(projects).where(projects.c.id == second.id).values(key="new"))
    assert "link" in await closed(other)


async def test_an_address_is_kept_as_a_keyed_hash_and_ipv6_by_its_network(site):
    project, elsewhere = site.project([BARD]), site.project([BARD], name="second")
    site.serve()
    await Tab(site, project).open()
    assert rows(site, select(members.c.address)) == [(hashed := hash_address(project, "127.0.0.1"),)]
    assert hash_address(project, "::ffff:127.0.0.1") == hashed != hash_address(elsewhere, "127.0.0.1")
    one, same, other = (hash_address(project, each) for each in ("2001:db8::1", "2001:db8::f:2", "2001:db8:0:1::1"))
    assert one == same != other


def test_kb_pages_quote_no_screened_or_held_post(site):
    posts = [BARD, "The Bard is a faggot", "Bard again"]
    project = site.project([])
    known = [Text(post, post, mentions=[mention(post, "Bard", entity="William Shakespeare")]) for post in posts]
    import_texts(site.engine, project, known, reference=True)
    write(site, set_held, project.id, rows(site, select(texts.c.id).where(texts.c.body == posts[2]))[0].id, True)
    with site.engine.connect() as db:
        reader = Reader(project, None, None, staff=True, researcher=True)
        (entity,) = listings_of(db, reader, list(db.scalars(select(entities.c.id))))
        quotes = [each for story in Archive(db, reader).stories(entity) for each in story.quotes]
    assert [each.before + each.words + each.after for each in quotes] == [BARD]

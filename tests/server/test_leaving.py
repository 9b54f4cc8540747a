"""Downloading my data, and deleting my account."""

import asyncio
import json
import time

import pytest
from sqlalchemy import func, insert, select, update
from sqlalchemy.exc import IntegrityError

from corpus.names import key
from game.rows import read_match
from server.accounts.deletion import delete_account
from server.accounts.upkeep import tidy
from server.labelling.labeller import Labeller
from store import accounts
from store.cases import case_of, file_report
from store.tables import appeals, matches, members, moves, participants, players, rulings
from store.tables.base import metadata
from tests.players import Crowd, Tab, mark
from tests.server.test_own_account import FORM, assert_signed_out, call

POST = "Ada wrote the first program"
WORDS = ("my own note", "my own comment")


def tables_with(site, words):
    with site.engine.connect() as db:
        return {
            name for name, table in metadata.tables.items() if words in repr([*map(tuple, db.execute(select(table)))])
        }


async def answered(site, project):
    """A registered participant who has answered, been reported, been warned and appealed; and a later player."""
    cookie = (await call(site, f"/p/{project.key}", form={})).cookie
    await call(site, "/account", cookie, FORM)
    me = await Tab(site, project, cookie).open()
    await me.play()
    await me.send(me.move(mark(POST, "Ada", new="Ada Lovelace", note=WORDS[0]), comment=WORDS[1]))
    await asyncio.to_thread(Labeller(site.engine).catch_up)
    # The dealer follows the briefs five times a second.
    await asyncio.sleep(1)
    other = await Tab(site, project).open()
    await other.play()
    with site.engine.begin() as db:
        player = accounts.signed_in(db, cookie)
        mine, theirs = db.scalars(select(members.c.id).order_by(members.c.id))
        db.execute(insert(participants), {"project_id": project.id, "player_id": player.id, "prolific_id": "PID123"})
        file_report(db, project.id, "member_id", mine, theirs, "name", "spam", FORM["name"])
        file_report(db, project.id, "member_id", mine, theirs, "note", "spam", WORDS[0])
        file_report(db, project.id, "member_id", theirs, mine, "note", "offensive", "their words")
        case = {"case_id": case_of(db, project.id, "member_id", mine, reopen=False), "at": 1}
        undo = json.dumps({"old_name": FORM["name"], "new_name": "Calm Otter 12"}).encode()
        db.execute(insert(rulings), case | {"action": "rename", "reason": "an advert", "undo": undo})
        db.execute(insert(appeals), case | {"words": "my appeal"})
    return me, other


@pytest.mark.parametrize("answers", ["keep", "withdraw"])
async def test_deleting_leaves_my_name_in_no_table_and_loses_no_move(any_site, answers):
    site, project = any_site, any_site.project([POST], rounds=1, lobby_seconds=0)
    site.serve()
    me, other = await answered(site, project)
    second = await Tab(site, project, me.cookie).open(elsewhere="second-player")
    with site.engine.connect() as db:
        assert read_match(db, other.now.match).deal.rounds[0].recording.name == FORM["name"]
    with site.engine.begin() as db:
        db.execute(update(members).where(members.c.id != 2).values(address="addresshash"))
    personal = (FORM["name"], key(FORM["name"]), "argon2", "addresshash", "PID123", "my appeal")
    assert [words for words in personal if not tables_with(site, words)] == []

    assert (await call(site, "/account/delete", me.cookie, {"answers": answers, "sure": "true"})).status == 400
    assert (await call(site, "/account/delete", me.cookie, FORM | {"answers": answers})).status == 303
    await assert_signed_out(site, me)
    await assert_signed_out(site, second)
    assert (await call(site, "/signin", form=FORM)).status == 400
    gone = personal + WORDS * (answers == "withdraw")
    await asyncio.to_thread(Labeller(site.engine).catch_up)
    assert {words: found for words in gone if (found := tables_with(site, words))} == {}
    with site.engine.connect() as db:
        assert db.scalar(select(func.count()).select_from(moves)) == 1
        assert list(db.scalars(select(members.c.on_boards).order_by(members.c.id))) == [False, True, False]
    exported = site.run("export", "--answers").stdout
    assert [words in exported for words in ("Ada Lovelace", WORDS[0])] == [answers == "keep"] * 2
    await other.send(other.move(mark(POST, "Ada", new="Ada Lovelace")))
    assert await other.reveal()
    assert (await call(site, "/account", other.cookie, FORM)).status == 303


async def test_a_guest_must_confirm(site):
    project = site.project([POST])
    site.serve()
    guest = await Tab(site, project).open()
    assert (await call(site, "/account/delete", guest.cookie, {"answers": "keep"})).status == 400
    assert (await call(site, "/account/delete", guest.cookie, {"answers": "keep", "sure": "true"})).status == 303
    await assert_signed_out(site, guest)


def test_a_deletion_that_was_cut_short_is_finished_and_a_withdrawal_is_final(any_site):
    crowd = Crowd(any_site.engine, any_site.project([POST]))
    crowd.mark("t0", mark(POST, "Ada", note=WORDS[0]))
    with any_site.engine.begin() as db:
        delete_account(db, accounts.player_by_id(db, db.scalar(select(players.c.id))), withdraw=True)
    assert "moves" in tables_with(any_site, WORDS[0])
    tidy(any_site.engine, time.time() + 3600)
    crowd.labeller.catch_up()
    assert tables_with(any_site, WORDS[0]) | tables_with(any_site, "Guest") == set()
    with any_site.engine.connect() as db:
        assert not db.scalar(select(players.c.erasing))
        assert db.scalar(select(func.count()).select_from(matches)) == 1
        with pytest.raises(IntegrityError):
            db.execute(update(members).values(excluded=False))


def test_a_withdrawn_note_leaves_the_hints_of_texts_that_its_author_never_saw(any_site):
    crowd = Crowd(any_site.engine, any_site.project([POST, "A song about Ada"]))
    for note in ('my own note, "\N{EM DASH}" and all', "", ""):
        crowd.mark("t0", mark(POST, "Ada", new="Ada Lovelace", note=note))
    later = crowd.mark("t1")
    assert WORDS[0] in later.deal.rounds[0].machine[0].note
    with any_site.engine.begin() as db:
        delete_account(db, accounts.player_by_id(db, db.scalar(select(func.min(players.c.id)))), withdraw=True)
    tidy(any_site.engine, time.time() + 3600)
    crowd.labeller.catch_up()
    assert tables_with(any_site, WORDS[0]) == set()


async def test_my_data_has_all_of_mine_and_nothing_of_others(any_site):
    site, project = any_site, any_site.project([POST], rounds=1, lobby_seconds=0)
    site.serve()
    me, other = await answered(site, project)
    await other.send(other.move(mark(POST, "Ada", new="Countess", note="their words")))
    await Tab(site, project, me.cookie).open(elsewhere="second-player")
    file = await call(site, "/account/data", me.cookie)
    assert "attachment" in file.headers["Content-Disposition"]
    data = json.loads(file.said)
    mine, second = data["memberships"]
    [answer] = mine["answers"]
    assert (data["account"]["name"], data["studies"][0]["prolific_id"]) == (FORM["name"], "PID123")
    assert (answer["mentions"][0]["words"], answer["mentions"][0]["note"], answer["comment"]) == ("Ada", *WORDS)
    assert (mine["reports"][0]["reason"], mine["rulings"][0]["reason"]) == ("offensive", "an advert")
    assert (mine["appeals"][0]["words"], len(mine["matches"]), second["second_tab"]) == ("my appeal", 1, True)
    assert [words for words in ("argon2", "Countess", "their words", "spam", project.key) if words in file.said] == []


async def test_my_data_tells_no_check_and_no_match_under_way(site):
    label = {"start": 0, "end": 3, "type": "PERSON", "entity": "Rob"}
    (site.folder / "known.jsonl").write_text(json.dumps({"id": "known", "text": "Ada wrote it", "mentions": [label]}))
    project = site.project([POST, "Cy wrote one", "Di wrote one"], rounds=2, lobby_seconds=0)
    site.run("import", "known.jsonl", "--reference")
    crowd = Crowd(site.engine, project)
    crowd.labeller.catch_up()
    seat = crowd.seat()
    crowd.mark("t0", mark(POST, "Ada"), seat=seat)
    crowd.mark("known", mark(POST, "Ada"), seat=seat, check=True)
    with site.engine.begin() as db:
        cookie = accounts.sign_in(db, accounts.player_by_id(db, db.scalar(select(players.c.id))))
        db.execute(update(members).values(notice_version=project.settings.notice_version))
    site.serve()
    tab = await Tab(site, project, cookie).open()
    await tab.play()
    await tab.send(tab.move(comment="under way"))
    said = (await call(site, "/account/data", cookie)).said
    answers = json.loads(said)["memberships"][0]["answers"]
    plain, check = ({name: each[name] for name in each.keys() - {"match", "at", "seconds"}} for each in answers)
    assert plain == check
    assert [words for words in ("Rob", "under way", tab.now.match, "decoy", "hint") if words in said] == []

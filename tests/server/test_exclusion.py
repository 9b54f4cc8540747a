import asyncio
import time

import msgspec
import pytest
from sqlalchemy import func, select

from corpus.errors import Refusal
from game.messages import ChooseMove, MarkMove, NewEntity
from game.rounds import ChooseRound
from kb import curation
from kb.search import search
from matchmaking.dealer import Pick
from matchmaking.pairs import Pairs
from server.exclusion import preview, resting_on, set_excluded, set_muted
from server.labelling import refit as refitting
from server.labelling.refit import projects_due, rebuild, refit
from server.profiles.records import read_hidden
from server.settings import Settings
from server.statistics import read_statistics
from store import accounts
from store.members import change_member
from store.projects import project_by_id
from store.pseudonyms import pseudonym
from store.tables import amends, duplicates, entities, evidence, moves, payouts, seats, texts
from tests.cheated import BANANA, BARD, ORDINARY, PHX, VALLEY, Game
from tests.players import mark
from tests.site import Site, mention


@pytest.fixture(scope="module")
def without_ring(tmp_path_factory):
    """What another database holds, in which the ring only ever passed."""
    folder = tmp_path_factory.mktemp("independent")
    with Site(folder, f"sqlite:///{folder / 'byname.db'}") as site:
        game = Game(site, cheating=False).play_all()
        rebuild(game.engine, game.project.id)
        ring = {seat.member_id for seat in game.ring}
        return game.state() | {"boards": [each for each in game.boards() if each.member_id not in ring]}


def played(site):
    game = Game(site).play_all()
    rebuild(game.engine, game.project.id)
    return game


def rule(game, ruling, seats, value=True):
    with game.engine.begin() as db:
        for seat in seats:
            ruling(db, game.project.id, seat.member_id, value)


def run_job(game):
    """What the labelling process does."""
    game.labeller.catch_up()
    with game.engine.connect() as db:
        due = projects_due(db, time.time())
    for project_id in due:
        refit(game.engine, project_id)
    game.labeller.catch_up()


def names(game, query):
    return [entry.name for entry in search(game.catalog(), query)]


def rows(game, query):
    with game.engine.connect() as db:
        return db.execute(query).all()


def all_that_players_see(game):
    briefs, sightings = rows(game, select(texts.c.brief)), rows(game, select(evidence.c.sighting))
    return repr((briefs, sightings, game.kb(), rows(game, select(entities))))


def bard(name="William Shakespeare", description="", **more):
    return msgspec.structs.replace(mark(BARD, "Bard", **more), new=NewEntity(name, description))


def test_excluding_gives_what_a_rebuild_without_those_answers_gives_and_undoing_restores_all(any_site, without_ring):
    game = played(any_site)
    before, given = game.state(), rows(game, select(moves).order_by(moves.c.id))
    assert (names(game, "banana"), names(game, "phx")) == (["Lord Zorg"], ["Phoenix, Arizona"])
    assert all(before[part] != without_ring[part] for part in before)

    rule(game, set_excluded, game.ring)
    run_job(game)
    assert (names(game, "banana"), names(game, "zorg"), names(game, "phx")) == ([], [], ["Phoenix"])
    assert game.state() == without_ring

    rule(game, set_excluded, game.ring, False)
    run_job(game)
    assert game.state() == before
    assert rows(game, select(moves).order_by(moves.c.id)) == given
    assert rows(game, select(amends)) == []


@pytest.mark.parametrize("command", [["rebuild"], ["export"], ["export", "--answers"]], ids=" ".join)
def test_commands_complete_an_exclusion_with_no_server(site, without_ring, command):
    game = played(site)
    rule(game, set_excluded, game.ring)
    assert "Zorg" not in site.run(*command).stdout
    assert game.state() == without_ring


async def test_a_running_server_completes_an_exclusion(any_site, without_ring):
    game = played(any_site)
    any_site.serve()
    rule(game, set_excluded, game.ring)
    async with asyncio.timeout(90):
        while rows(game, select(amends)):
            await asyncio.sleep(0.2)
    assert game.state() == without_ring


@pytest.mark.parametrize("step", ["_recount_pairs", "_rescore_matches"])
def test_a_crash_halfway_loses_nothing(site, without_ring, monkeypatch, step):
    game = played(site)
    rule(game, set_excluded, game.ring)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(refitting, step, lambda *_: 1 / 0)
        run_job(game)
    run_job(game)
    assert game.state() == without_ring


def test_answers_given_after_the_exclusion_count_for_nothing_either(site, without_ring):
    game = Game(site)
    rule(game, set_excluded, game.ring)
    assert rows(game, select(amends)) == []
    game.play_all()
    assert names(game, "banana") == []
    points = rows(game, select(seats.c.member_id, func.sum(seats.c.points)).group_by(seats.c.member_id))
    assert [total for member_id, total in points if member_id == game.ring[0].member_id] == [0]
    rebuild(game.engine, game.project.id)
    assert game.state() == without_ring


async def test_the_preview_changes_nothing_and_foretells_what_happens(any_site):
    game = played(any_site)
    cheat, before, labelled = game.ring[1], game.state(), game.readings()
    with game.engine.connect() as db:
        resting = resting_on(db, game.project.id, cheat.member_id)
    assert (resting.aliases, resting.texts) == ([("banana", "Lord Zorg")], 5)

    settings = Settings(database_url=any_site.database_url)
    effect = await preview(settings, game.project, cheat.member_id)
    assert game.state() == before
    assert (effect.answers, effect.texts, effect.estimated) == (6, 5, False)
    assert effect.aliases_lost == [("banana", "Lord Zorg")]
    assert effect.merges_undone == [("Phoenix", "Phoenix, Arizona")]

    def ledger():
        return {*rows(game, select(seats.c.member_id, seats.c.match_id, seats.c.points))} | {
            *rows(game, select(payouts.c.member_id, payouts.c.move_id, payouts.c.points))
        }

    paid = ledger()
    rule(game, set_excluded, [cheat])
    run_job(game)
    after = game.labels()
    assert names(game, "banana") == []
    assert effect.reopened == sum(v[0] == "finished" and after[id][0] == "open" for id, v in before["labels"].items())
    assert effect.reopened > 0
    assert effect.partners == len({row[0] for row in ledger() - paid} - {cheat.member_id}) > 0
    lost, gained = ({(c.text, c.words, c.type) for c in each} for each in (effect.labels_lost, effect.labels_gained))
    lost |= {(c.text, c.words, c.type) for c in effect.labels_changed}
    gained |= {(c.text, c.words, c.becomes[0]) for c in effect.labels_changed}
    assert (labelled - lost) | gained == game.readings()
    with pytest.raises(Refusal, match="no such player"):
        await preview(settings, game.project, 999)


async def test_the_preview_lists_a_label_that_only_the_member_gave(site):
    game = Game(site)
    game.solo(game.ring[0], BANANA, mark(BANANA, "banana"))
    effect = await preview(Settings(database_url=site.database_url), game.project, game.ring[0].member_id)
    assert [(each.text, each.words, each.type) for each in effect.labels_lost] == [(BANANA, "banana", "PERSON")]
    assert (effect.lost, effect.gained) == (1, 0)


def test_the_excluded_are_no_recorded_partners_and_in_no_figure(site):
    game = played(site)
    rule(game, set_excluded, [game.honest[4], game.ring[1]])
    run_job(game)
    gone = {pseudonym(seat.member_id) for seat in (game.honest[4], game.ring[1])}
    pairs = Pairs()
    with game.engine.connect() as db:
        pairs.read(db, game.project.id)
        statistics = read_statistics(db, project_by_id(db, game.project.id))
    assert pairs.pick(set(), 0).recording.answer.player == pseudonym(game.ring[2].member_id)
    assert not any(f'"{player}"' in all_that_players_see(game) for player in gone)
    everyone = {pseudonym(seat.member_id) for seat in game.ring + game.honest}
    assert {each.player for each in statistics.players} == everyone - gone
    answers = site.export("--answers")
    assert {each["player"] for each in answers} == everyone - gone
    assert statistics.effort.answers == len(answers)


def test_a_merge_that_staff_made_stands(site):
    game = played(site)
    [(lesser, greater)] = rows(game, select(entities.c.id, entities.c.merged_into).where(entities.c.edited))
    with game.engine.begin() as db:
        staff = accounts.create_guest(db, "Researcher")
        curation.split(db, game.project.id, lesser, staff.id)
        curation.merge(db, game.project.id, lesser, greater, staff.id)
    rule(game, set_excluded, game.ring)
    run_job(game)
    assert names(game, "phx") == ["Phoenix, Arizona"]


def test_undoing_restores_a_merge_whose_voters_the_model_has_since_come_to_doubt(site):
    game = Game(site).play_all()
    for seat, posts in ((game.ring[1], ORDINARY[8:]), (game.ring[2], ORDINARY[4:8])):
        posts = [VALLEY, PHX, BARD, *ORDINARY[:4], *posts]
        wrong = [[mark(post, word, "OTHER") for word in post.split()[:2]] for post in posts]
        game.play([game.round(post) for post in posts], (seat, wrong))
    for value, expected in ((True, "Phoenix"), (False, "Phoenix, Arizona")):
        rule(game, set_excluded, game.ring, value)
        run_job(game)
        assert names(game, "phx") == [expected]
    assert rows(game, select(duplicates.c.status, duplicates.c.same < 3)) == [("same", True)]


def test_an_excluded_seat_still_hides_a_half_answered_round(site):
    game = Game(site)
    for seat in game.honest[:2]:
        game.solo(seat, BARD, bard())
    rule(game, set_excluded, game.ring)
    match = game.deal(Pick(game.stock("t1")), [game.honest[2], game.ring[0]])
    match = game.move(match, 0, MarkMove([bard()], match="", round=0))
    assert names(game, "bard") == []
    game.move(match, 1, MarkMove([], match="", round=0))
    assert names(game, "bard") == ["William Shakespeare"]


@pytest.mark.parametrize("ruling", ["unranked", "excluded", "banned"])
def test_a_ruling_takes_a_member_off_the_boards_at_once(site, ruling):
    game = Game(site)
    game.solo(cheat := game.ring[0], BARD, bard())
    for value in (True, False):
        with game.engine.begin() as db:
            change_member(db, cheat.member_id, **{ruling: value})
            assert (cheat.member_id in read_hidden(db, game.project.id)) == value
        assert len(game.boards()) == (not value)


def test_a_muted_members_words_leave_briefs_and_the_kb_and_can_come_back(any_site):
    game = Game(any_site)
    rude, *others = game.honest
    game.solo(rude, BARD, bard(description="overrated scribbler", note="dull stuff"))
    game.solo(others[0], BARD, bard(note="of Avon"))
    # This vote's options quote the description.
    vote = game.choose("t1", lambda spot: spot.entity).moves[0, 0].answer.vote
    assert "scribbler" in repr(vote)
    game.solo(others[1], BARD, bard())
    rebuild(game.engine, game.project.id)
    before = game.state()
    [entity], _ = before["kb"]
    assert (entity.description, entity.aliases[-1].notes) == ("overrated scribbler", ["dull stuff", "of Avon"])

    rule(game, set_muted, [rude])
    run_job(game)
    shown = all_that_players_see(game)
    assert "scribbler" not in shown and "dull" not in shown and "of Avon" in shown
    assert (game.labels(), game.boards()) == (before["labels"], before["boards"])

    rule(game, set_muted, [rude], False)
    run_job(game)
    assert game.state() == before


def test_a_muted_description_does_not_return_through_votes_that_quoted_the_kb(site):
    game = Game(site)
    for seat in game.honest[:3]:
        game.solo(seat, BARD, bard(description="overrated scribbler" if seat is game.honest[0] else ""))
    [entry] = search(game.catalog(), "bard")
    option = mention(BANANA, "banana", entity=entry.name, entity_id=entry.id, description=entry.description)
    round = ChooseRound(None, game.round(BANANA).passage, [option], [[0]])
    game.solo(game.ring[0], BANANA, mark(BANANA, "banana"))
    for seat in game.honest[1:]:
        game.move(game.deal(round, [seat]), 0, ChooseMove(0, match="", round=0))
    assert "scribbler" in repr(rows(game, select(evidence.c.sighting).join(texts).where(texts.c.body == BANANA)))
    rule(game, set_muted, game.honest[:1])
    run_job(game)
    assert "scribbler" not in all_that_players_see(game)


def test_muting_waits_for_a_half_answered_round(site):
    game = Game(site)
    for seat in game.honest[:3]:
        game.solo(seat, BARD, bard(description="overrated scribbler" if seat is game.honest[0] else ""))
    match = game.deal(game.round(BARD), game.honest[3:])
    match = game.move(match, 0, MarkMove([], match="", round=0))
    rule(game, set_muted, game.honest[:1])
    run_job(game)
    game.move(match, 1, MarkMove([], match="", round=0))
    with game.engine.connect() as db:
        assert projects_due(db, time.time()) == []
        assert projects_due(db, time.time() + 60) == [game.project.id]
    site.export()
    assert "scribbler" not in all_that_players_see(game)


def test_offensive_words_reach_nobody_and_such_a_name_counts_as_a_type(site):
    game, spam = Game(site), "visit www.spam.example"
    for seat in game.ring:
        game.solo(seat, BANANA, mark(BANANA, "banana", "OTHER", spam))
        game.solo(seat, BARD, bard(description=spam, note=spam))
        assert "spam" not in all_that_players_see(game)
    assert (BANANA, "banana", "OTHER") in game.readings()
    assert (names(game, "banana"), names(game, "bard")) == ([], ["William Shakespeare"])

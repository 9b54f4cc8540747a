"""From stored answers and rulings to cases."""

import time

import msgspec
from sqlalchemy import select, update

from corpus.records import Text
from game import actions
from game.messages import MarkMove
from game.rows import move_writes
from matchmaking.dealer import Pick
from scoring.cheating.signs import Sign
from server.dataset.importing import import_texts
from server.moderation.watch.schedule import Schedule
from server.moderation.watch.watcher import Watcher
from store.counts import matches_until_flagged
from store.members import change_member
from store.tables import cases, members, players, projects
from tests.players import Crowd, mark
from tests.site import mention

TEXT = "Another long evening with Ann and Bob and Eve in Oslo"
NAMES = ("Ann", "Bob", "Eve")
RIGHT = [mark(TEXT, name) for name in NAMES]
CODE = [mark(TEXT, "evening", "OTHER"), mark(TEXT, "long", "LOCATION")]


class Watched(Crowd):
    def __init__(self, site, texts=26):
        super().__init__(site.engine, site.project([], decoy_share=0))
        known = [Text(f"r{n}", f"{TEXT} {n}", mentions=[mention(TEXT, name) for name in NAMES]) for n in range(texts)]
        import_texts(site.engine, self.project, known, reference=True)
        self.labeller.catch_up()
        self.stocks = list(filter(None, (self.stock(text.id, check=True) for text in known)))
        self.watcher = Watcher(site.engine)
        self.change(update(projects).values(public=True))

    def play(self, marks, seat=None, texts=slice(10), seconds=20):
        seat = seat or self.seat()
        for stock in self.stocks[texts]:
            match = self.deal(Pick(stock), [seat])
            match.deal.rounds[0].taboo.clear()
            moves = actions.play(match, 0, MarkMove(marks, match="", round=0), {}, time.time() + seconds)
            self._write(move_writes(match, moves, actions.after(match, moves)))
        self.labeller.catch_up()
        return seat

    def change(self, statement):
        self._write([(statement, {})])

    def rule(self, seat, **columns):
        with self.engine.begin() as db:
            change_member(db, seat.member_id, **columns)

    def suspects(self):
        """The kinds of sign in each open case, once the watcher has caught up."""
        while self.watcher.step():
            pass
        with self.engine.connect() as db:
            rows = db.execute(select(cases.c.member_id, cases.c.signs).where(cases.c.open)).all()
        return {member: {sign.kind for sign in msgspec.json.decode(signs, type=list[Sign])} for member, signs in rows}


def test_a_cheat_gets_a_case_and_no_punishment(any_site):
    crowd = Watched(any_site)
    for _ in range(3):
        crowd.play(RIGHT)
    cheat = crowd.play([])
    found = crowd.suspects()
    assert found.keys() == {cheat.member_id}
    assert found[cheat.member_id] >= {"checks", "constant", "kappa"}
    with crowd.engine.connect() as db:
        assert not db.execute(select(members).where(members.c.banned | members.c.excluded | members.c.unranked)).all()
        assert matches_until_flagged(db, crowd.project.id).keys() == {cheat.member_id}


def test_an_open_case_keeps_its_reasons_when_the_player_starts_to_behave(site):
    crowd = Watched(site)
    hasty = crowd.play(RIGHT, seconds=0)
    crowd.suspects()
    crowd.play(RIGHT, hasty, slice(10, None))
    crowd.watcher = Watcher(crowd.engine)
    assert crowd.suspects() == {hasty.member_id: {"speed"}}
    with crowd.engine.connect() as db:
        assert b"10 of 10 answers" in db.scalar(select(cases.c.signs))


def test_the_demos_simulated_players_get_no_case(site):
    crowd = Watched(site)
    crowd.play([], seconds=0)
    crowd.change(update(players).values(simulated=True))
    assert crowd.suspects() == {}


def test_a_dismissed_case_opens_again_on_new_evidence_only(any_site):
    # Enough that the twelve good answers do not outweigh what follows.
    crowd = Watched(any_site, texts=44)
    hasty = crowd.play(RIGHT, seconds=0)
    assert crowd.suspects() == {hasty.member_id: {"speed"}}
    crowd.change(update(cases).values(open=False, reviewed=cases.c.signs))
    crowd.play(RIGHT, hasty, slice(10, 12), seconds=0)
    # As after a restart, which looks at everyone again.
    crowd.watcher = Watcher(crowd.engine)
    assert crowd.suspects() == {}
    crowd.play(RIGHT, texts=slice(12, None))
    crowd.play([], hasty, slice(12, None), seconds=0)
    crowd.watcher = Watcher(crowd.engine)
    assert "constant" in crowd.suspects()[hasty.member_id]


def test_a_ban_brings_up_a_ring_that_was_too_new_to_notice_and_its_reversal_takes_the_sign_back(any_site):
    crowd = Watched(any_site)
    crowd.play(RIGHT)
    first, *rest = (crowd.play([*RIGHT, *CODE], texts=slice(8)) for _ in range(3))
    assert crowd.suspects() == {}
    crowd.rule(first, banned=True)
    assert crowd.suspects() == {seat.member_id: {"spread"} for seat in rest}
    crowd.rule(first, banned=False)
    assert not any(crowd.suspects().values())


def test_a_banned_players_new_account_is_noticed_in_a_public_project_only(any_site):
    crowd = Watched(any_site)
    banned, again = crowd.seat(), crowd.play(RIGHT)
    crowd.change(update(members).values(address="one hash"))
    crowd.rule(banned, banned=True)
    crowd.change(update(projects).values(public=False))
    assert crowd.suspects() == {}
    crowd.change(update(projects).values(public=True))
    crowd.watcher = Watcher(crowd.engine)
    assert crowd.suspects() == {again.member_id: {"address"}}


def test_looks_grow_rare_unless_there_is_doubt():
    def looks(suspicion, decided=False):
        schedule, at = Schedule(), []
        for answers in range(1, 1001):
            schedule.heard(1, 1)
            if schedule.due(1):
                at.append(answers)
                schedule.looked(1, suspicion, decided=decided)
        return at

    assert looks(0, decided=True) == [8, 32, 128, 512, 912]
    assert looks(0)[:5] == [8, 15, 22, 33, 49]
    assert looks(0.05)[:8] == [8, 11, 14, 17, 20, 23, 34, 51]
    assert looks(0.3)[:16] == [*range(8, 23), 27]
    assert len(looks(0.3)) < 40

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import Refusal
from corpus.records import DEFAULT_TYPES, Answer, Mention
from game import actions
from game.clock import closes_at, overdue_at
from game.deal import Deal, Seat
from game.match import fold
from game.messages import ChooseMove, MarkMove, PassMove
from game.rounds import ChooseRound, MarkRound, Passage, Recording
from game.views import match_state, progress
from tests.players import mark
from tests.site import mention

TEXT = "The Bard saw Oslo"
PASSAGE = Passage(1, "t", TEXT, [])
BARD, OSLO = mention(TEXT, "Bard", entity="William Shakespeare"), mention(TEXT, "Oslo", "LOCATION")


def marking(recording=None, hints=(), taboo=(), passage=PASSAGE):
    return MarkRound(recording, passage, [list(hints)] * 2, list(taboo), list(hints))


def start(*rounds, seats=2):
    return fold(Deal("m", 1, 0, 1, DEFAULT_TYPES, [Seat(n, f"Seat {n}", f"v{n}") for n in range(seats)], list(rounds)))


def play(match, seat, *marks, now=1, **more):
    message = MarkMove(list(marks), match="m", round=match.round, **more)
    return actions.after(match, actions.play(match, seat, message, {}, now))


def paid(mine, theirs, **round):
    [reveal] = play(play(start(marking(**round)), 0, *mine), 1, *theirs).reveals[0]
    return {award.reason: award.points for award in reveal.awards}


def test_what_the_machine_had_not_suggested_pays_double():
    marks = [mark(TEXT, "Bard", new="William Shakespeare")]
    assert paid(marks, marks) == {"span": 20, "type": 10, "link": 30}
    assert paid(marks, marks, hints=[BARD]) == {"span": 10, "type": 5, "link": 15}
    assert paid(marks, marks, hints=[mention(TEXT, "Bard")]) == {"span": 10, "type": 5, "link": 30}


def test_an_unchanged_name_pays_only_as_a_type():
    marks = [mark(TEXT, "Bard", new="bard")]
    assert paid(marks, marks) == {"span": 20, "type": 10}


def test_only_agreement_pays():
    assert paid([mark(TEXT, "Bard")], [mark(TEXT, "The Bard")]) == {}
    assert paid([mark(TEXT, "Bard")], [mark(TEXT, "Bard", "OTHER")]) == {"span": 20}
    assert paid([], [mark(TEXT, "Bard")]) == {}
    assert paid([], []) == {"no-names": 15}


def test_a_taboo_mention_cannot_be_marked():
    with pytest.raises(Refusal, match="taboo"):
        play(start(marking(taboo=[OSLO])), 0, mark(TEXT, "saw Oslo"))


def test_each_seat_has_its_own_order_of_options():
    def choose(*choices):
        match = start(ChooseRound(None, PASSAGE, [BARD, mention(TEXT, "Bard")], [[0, 1], [1, 0]]))
        for seat, choice in enumerate(choices):
            match = actions.after(match, actions.play(match, seat, ChooseMove(choice, match="m", round=0), {}, 1))
        return match.reveals[0][0]

    assert (choose(0, 0).points, choose(0, 0).theirs.choice) == (0, 1)
    assert choose(0, 1).points == choose(None, None).points == 20


def test_a_recording_stands_in_for_a_partner_who_passes():
    match = play(start(marking(Recording("Earlier", Answer("t", "p9", [OSLO])))), 0, mark(TEXT, "Oslo", "LOCATION"))
    [reveal] = actions.after(match, actions.play(match, 1, PassMove(match="m", round=0), {}, 2)).reveals[0]
    assert (reveal.partner.kind, reveal.points) == ("recorded", 30)


def test_the_limit_grows_with_the_text_and_solo_play_has_none():
    assert closes_at(start(marking(passage=Passage(1, "t", TEXT * 9, [])))) > closes_at(start(marking()))
    assert closes_at(start(marking(), seats=1)) is None


def test_time_spent_leaves_out_the_last_reveal():
    match = play(play(start(marking(), marking(), seats=1), 0, now=10), 0, now=40, lingered=8)
    assert [move.answer.seconds for move in match.moves.values()] == [10, 22]


def test_a_second_time_out_in_a_row_is_leaving():
    match = start(marking(), marking(), marking())
    for _ in range(2):
        match = play(match, 0)
        assert actions.time_outs(match, overdue_at(match) - 1) == []
        match = actions.after(match, actions.time_outs(match, overdue_at(match)))
    assert [match.moves[round, 1].kind for round in range(3)] == ["timeout", "left", "skipped"]
    assert (match.round, match.is_over(0), match.is_over(1), closes_at(match)) == (2, False, True, None)


@given(st.lists(st.tuples(st.sampled_from([0, 1]), st.sampled_from(["mark", "mark", "pass", "leave", "wait"]))))
def test_any_history_folds_the_same_from_storage_and_progress_adds_up_to_the_snapshot(steps):
    secret = Mention(0, 3, "PERSON", note="recorded secret")
    match = start(*(marking(Recording("Earlier", Answer("t", "p9", [secret]))) for _ in range(3)))
    history, heard = [], []
    for now, (seat, step) in enumerate(steps):
        if match.is_over(seat):
            continue
        note = f"secret {seat} {match.round}"
        if step in ("leave", "wait"):
            moves = actions.leave(match, seat, now) if step == "leave" else actions.time_outs(match, 1e9 * now)
        elif match.has_moved(seat):
            continue
        else:
            marks = MarkMove([mark(TEXT, "Bard", note=note)], match="m", round=match.round)
            moves = actions.play(
                match, seat, marks if step == "mark" else PassMove(match="m", round=match.round), {}, now
            )
        before, match = match, actions.after(match, moves)
        history += moves
        if not before.is_over(0) and (reveal := progress(match, 0, now, news_since=before.round).reveal):
            heard.append(reveal)
        state = match_state(match, 0, now)
        assert [past.reveal for past in state.past] == heard
        assert f"secret 1 {len(heard)}".encode() not in msgspec.json.encode(state)
        assert b"recorded secret" not in msgspec.json.encode(state.now)
    stored = msgspec.json.decode(msgspec.json.encode(match.deal), type=Deal)
    assert fold(stored, history + history) == match

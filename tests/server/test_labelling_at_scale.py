import time
from itertools import count

import pytest
from sqlalchemy import event, select, update

from server.jobs.labelling import TICK, pause
from server.labelling import labeller
from server.labelling import refit as refitting
from server.labelling.labeller import Labeller
from server.labelling.models import read_model
from server.labelling.sampling import sample_texts
from server.runtime.metering import CpuMeter
from store.members import change_member
from store.tables import grades, models, moves, payouts, projects, stale, texts
from tests.players import Crowd, mark

POSTS = [f"Day {number} of rain in Oslo" for number in range(70)]


@pytest.fixture
def crowd(any_site):
    return Crowd(any_site.engine, any_site.project(POSTS, blind_share=0, check_share=0))


def answer(crowd, number, type="LOCATION", seat=None, **more):
    crowd.mark(f"t{number}", mark(POSTS[number], "Oslo", type, **more), seat=seat)


def finish(crowd, number):
    while crowd.stock(f"t{number}"):
        answer(crowd, number)


def derived(crowd):
    queries = (
        select(*texts.c["id", "status", "labels", "brief", "answers"]),
        select(*grades.c["move_id", "digest"]),
        select(*payouts.c["move_id", "points"]),
    )
    with crowd.engine.connect() as db:
        return [sorted(db.execute(query).all()) for query in queries]


def relabelled_afresh(crowd):
    with crowd.engine.begin() as db:
        refitting.next_revision(db)
        refitting.mark_stale(db, set(db.scalars(select(moves.c.text_id))))
    Labeller(crowd.engine).catch_up()
    return derived(crowd)


def test_remembered_moves_give_what_reading_them_afresh_gives(crowd):
    for type in ("LOCATION", "OTHER", "PERSON"):
        answer(crowd, 0, type)
    finish(crowd, 1)
    answer(crowd, 2)
    assert derived(crowd) == relabelled_afresh(crowd)


def answer_unlabelled(crowd, numbers):
    """Stores two answers on each text, as if the labeller had been away."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crowd.labeller, "catch_up", lambda: None)
        for number in [*numbers, *numbers]:
            answer(crowd, number)


def heard(crowd):
    with crowd.engine.connect() as db:
        return db.scalar(select(projects.c.heard))


def test_many_texts_are_saved_in_several_commits_and_their_answers_counted_once(crowd, monkeypatch):
    monkeypatch.setattr(labeller, "_MOST_TEXTS", 2)
    answer_unlabelled(crowd, range(5))
    commits = []
    event.listen(crowd.engine, "commit", commits.append)
    assert not crowd.labeller.step()
    assert (len(commits), heard(crowd)) == (3, 10)
    assert derived(crowd) == relabelled_afresh(crowd)


def test_a_step_that_loses_its_revision_halfway_is_made_up_for(crowd, monkeypatch):
    monkeypatch.setattr(labeller, "_MOST_TEXTS", 2)
    answer_unlabelled(crowd, range(5))
    runs = count()

    def interrupted(work, *arguments):
        if next(runs) == 1:
            with crowd.engine.begin() as db:
                refitting.next_revision(db)
        return work(*arguments)

    monkeypatch.setattr(labeller, "yielding", interrupted)
    assert crowd.labeller.step()
    assert heard(crowd) == 0
    crowd.labeller.step()
    assert heard(crowd) == 10
    assert derived(crowd) == relabelled_afresh(crowd)


def test_a_remembered_note_is_dropped_once_its_writer_is_muted(crowd):
    seat = crowd.seat()
    answer(crowd, 0, seat=seat, new="Oslo, Norway", note="buy my book")
    assert crowd.stock("t0").brief.recording.answer.mentions[0].note == "buy my book"
    with crowd.engine.begin() as db:
        change_member(db, seat.member_id, muted=True)
    answer(crowd, 0, "OTHER")
    assert b"buy my book" not in derived(crowd)[0][0].brief


def test_a_big_projects_refit_queues_open_texts_and_the_finished_follow(crowd, monkeypatch):
    monkeypatch.setattr(refitting, "_MATURE", 0)
    for number in range(3):
        finish(crowd, number)
    answer(crowd, 3)
    before = derived(crowd)
    refitting.refit(crowd.engine, crowd.project.id)
    with crowd.engine.connect() as db:
        assert db.scalars(select(texts.c.source_id).join(stale)).all() == ["t3"]
    crowd.labeller.catch_up()
    assert before != derived(crowd) == relabelled_afresh(crowd)


def test_a_big_project_is_fitted_to_a_sample_that_has_every_players_latest_answer(crowd, monkeypatch):
    busy, early = crowd.seat(), crowd.seat()
    answer(crowd, 0, seat=early)
    for number in range(1, 50):
        answer(crowd, number, seat=busy)
    with crowd.engine.connect() as db:
        sample = sample_texts(db, crowd.project.id, 40)
        names = set(db.scalars(select(texts.c.source_id).where(texts.c.id.in_(sample))))
    assert {"t0", "t49"} <= names
    assert len(names) <= 40
    monkeypatch.setattr(refitting, "MOST_ANSWERS", 40)
    refitting.rebuild(crowd.engine, crowd.project.id)
    with crowd.engine.connect() as db:
        assert len(read_model(db, crowd.project.id).players) == 2


def test_only_a_small_project_is_refitted_for_a_few_answers_at_its_end(crowd):
    def is_due(fitted, now):
        with crowd.engine.begin() as db:
            db.execute(update(models).values(heard=fitted))
            db.execute(update(projects).values(heard=now))
            return bool(refitting.projects_due(db, time.time()))

    for number in range(10):
        finish(crowd, number)
    refitting.rebuild(crowd.engine, crowd.project.id)
    assert [is_due(20_000, 20_100), is_due(200_000, 201_000), is_due(200_000, 225_000)] == [True, False, True]


def test_a_long_fit_books_its_cpu_as_it_runs_and_only_once(crowd):
    finish(crowd, 0)
    refitting.rebuild(crowd.engine, crowd.project.id)

    def booked():
        with crowd.engine.connect() as db:
            return db.scalar(select(models.c.cpu_seconds))

    before, since = booked(), time.process_time() - 100
    meter = CpuMeter(crowd.engine, models, crowd.project.id, since)
    with meter.running():
        while booked() == before:
            time.sleep(0.05)
    assert booked() - before >= 100
    assert booked() - before + meter.unbooked() <= time.process_time() - since


def test_the_wait_between_batches_grows_only_with_a_crowd_and_to_a_second():
    assert pause(0, 0) == pause(100, 0) == TICK < pause(300, 0) < pause(400, 0) == pause(5000, 0) == 1
    assert pause(0, 0, speed=200) < pause(0, 0, speed=5) == TICK / 5

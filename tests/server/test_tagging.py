import asyncio
import json
import os
import subprocess
import sys
from random import Random

import msgspec
from sqlalchemy import func, select, update

from corpus.records import Text
from matchmaking.dealer import Pick
from matchmaking.dealing import make_rounds
from server.dataset.importing import import_texts
from server.play.library import Library
from server.runtime.database import Database
from server.tagging import tutor
from server.tagging.tutor import Bases, Tutor
from store.counts import count_project
from store.projects import project_by_id
from store.revisions import next_revision, read_head
from store.tables import guesses, lessons, texts
from tests.players import Tab
from tests.site import mention

POST = "thanks @maria_lopez for the lift"


def dishes(count, first=0):
    """Texts whose mentions no untaught tagger finds."""
    random, made = Random(first), []
    for number in range(first, first + count):
        dish = "".join(random.choices("bdgklmnprst", k=3)) + "oni"
        text = f"{random.choice(['today', 'again', 'so'])} we cooked {dish} for {random.choice(['lunch', 'dinner'])}"
        made.append(Text(f"d{number}", text, mentions=[mention(text, dish, "OTHER")]))
    return made


def catch_up(engine, project, teacher=None):
    teacher = teacher or Tutor(engine, Bases())
    with engine.connect() as db:
        project, (revision, _) = project_by_id(db, project.id), read_head(db)
    while teacher.step(project, revision):
        pass


def stored(engine, column):
    with engine.connect() as db:
        return dict(db.execute(select(texts.c.source_id, column).join_from(texts, guesses)).all())


def trainings(engine):
    with engine.connect() as db:
        return db.execute(select(lessons.c.base, lessons.c.examples, lessons.c.trained_at)).all()


def tag(site, posts, *options):
    (site.folder / "posts.jsonl").write_bytes(b"".join(msgspec.json.encode(post) + b"\n" for post in posts))
    return [json.loads(line) for line in site.run("tag", "posts.jsonl", *options).stdout.splitlines()]


def words(text):
    return [text["text"][each["start"] : each["end"]] for each in text["mentions"]]


async def test_a_worker_picks_up_guesses_and_usage_for_texts_that_it_already_holds(any_site):
    project = any_site.project([f"{POST} to the Mercury"], tagger="builtin")
    reference = [Text("r", "on Mercury", mentions=[mention("on Mercury", "Mercury", "LOCATION", "Mercury (planet)")])]
    reference += [Text(f"r{number}", f"day {number}: the Mercury rose", mentions=[]) for number in range(9)]
    import_texts(any_site.engine, project, reference, reference=True)
    database = Database(any_site.engine)
    library = Library(database, project)

    async def hints():
        await library.follow()
        await library.stock_up(1)
        [stock] = library.dealer.fresh.values()
        [round] = make_rounds([Pick(stock)], 1, library.catalog, project.settings, Random(1))
        return [stock.passage.body[hint.start : hint.end] for hint in round.machine]

    assert await hints() == ["Mercury"]
    with any_site.engine.connect() as db:
        head = read_head(db)
    catch_up(any_site.engine, project)
    assert "maria_lopez" in await hints()
    assert library.dealer.usage.mentions["^mercury"].wrong == 9
    with any_site.engine.connect() as db:
        assert read_head(db) == head
    await database.close()


def test_only_the_next_stretch_of_the_seeded_order_is_tagged(site, monkeypatch):
    monkeypatch.setattr(tutor, "AHEAD", 5)
    catch_up(site.engine, site.project([f"{POST} {number}" for number in range(20)], tagger="builtin"))
    with site.engine.connect() as db:
        first = db.scalars(select(texts.c.source_id).order_by(texts.c.draw).limit(5)).all()
    assert stored(site.engine, guesses.c.made_by).keys() == set(first)


def test_a_lesson_reaches_new_texts_but_not_the_checks_that_it_was_trained_on(site):
    project = site.project(["so we cooked zzzoni for lunch", "so we cooked vvvoni for lunch"], tagger="builtin")
    import_texts(site.engine, project, dishes(150), reference=True)
    with site.engine.begin() as db:
        labels = msgspec.json.encode([mention("so we cooked vvvoni", "vvvoni", "OTHER")])
        finish = update(texts).values(status="finished", reserved=True, labels=labels, revision=next_revision(db))
        db.execute(finish.where(texts.c.source_id == "t1"))
    catch_up(site.engine, project)
    found = stored(site.engine, guesses.c.mentions)
    assert len(found) == 152
    assert [text_id for text_id, mentions in found.items() if json.loads(mentions)] == ["t0"]
    assert count_project(site.engine, project.id).fitting_seconds > 0


def test_training_waits_until_the_labels_have_grown(site):
    project, teacher = site.project([], tagger="builtin"), Tutor(site.engine, Bases())
    sizes = []
    for first, count in ((0, 40), (40, 10), (50, 40)):
        import_texts(site.engine, project, dishes(count, first), reference=True)
        catch_up(site.engine, project, teacher)
        sizes += [each.examples for each in trainings(site.engine)]
    assert sizes == [40, 40, 90]


def test_a_tagger_that_cannot_be_had_is_reported_once_and_builtin_stands_in(site, caplog, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (site.folder / "empty").mkdir()
    project = site.project([POST], tagger="transformer", transformer=str(site.folder / "empty"))
    teacher = Tutor(site.engine, Bases())
    for _ in range(2):
        catch_up(site.engine, project, teacher)
    assert caplog.text.count("builtin tagger") == 1
    assert stored(site.engine, guesses.c.made_by) == {"t0": "builtin"}


async def test_the_server_tags_in_the_background(site):
    project = site.project([POST], tagger="builtin")
    site.serve()
    async with asyncio.timeout(60):
        while not stored(site.engine, guesses.c.made_by):
            await asyncio.sleep(0.1)
    tab = await Tab(site, project).open()
    await tab.play(solo=True)
    # Hints are drawn at random from the machine's guess, which a pioneer is shown whole.
    await tab.send(tab.move())
    assert [tab.view.post.words[spot.first] for spot in (await tab.reveal()).theirs.marks] == ["maria_lopez"]


def test_the_job_ends_when_its_input_closes(site):
    env = {**os.environ, "DATABASE_URL": site.database_url}
    subprocess.run([sys.executable, "-P", "-m", "server.jobs.tagging"], input=b"", env=env, timeout=60, check=True)


def test_tag_works_with_no_database_and_makes_none(site):
    site.database_url = f"sqlite:///{site.folder / 'absent.db'}"
    [text] = tag(site, [Text("1", POST, mentions=[mention(POST, "lift")], meta={"lang": "en"})])
    assert (text["id"], text["meta"], words(text)) == ("1", {"lang": "en"}, ["maria_lopez"])
    assert "no database at" in site.run("tag", "posts.jsonl", "--project", "other", check=False).stderr
    assert not (site.folder / "absent.db").exists()


def test_tag_uses_all_that_the_project_has_learned_and_trains_only_on_news(any_site):
    project, text = any_site.project([]), "quoting the Bard"
    bard = mention(text, "Bard", entity="William Shakespeare", wikidata="Q692")
    import_texts(any_site.engine, project, [Text("b", text, mentions=[bard])], reference=True)
    posts = [Text("1", "quoting the Bard again"), Text("2", "so we cooked zzzoni for lunch")]
    linked, plain = tag(any_site, posts)
    [found] = linked["mentions"]
    assert (found["entity"], found["wikidata"], words(plain)) == ("William Shakespeare", "Q692", [])
    assert found["entity_id"] and 0.5 < found["confidence"] <= 1
    first = trainings(any_site.engine)
    assert tag(any_site, posts) == [linked, plain]
    assert trainings(any_site.engine) == first

    import_texts(any_site.engine, project, dishes(150), reference=True)
    assert [*map(words, tag(any_site, posts))] == [["Bard"], ["zzzoni"]]
    with any_site.engine.connect() as db:
        assert db.scalar(select(func.count()).select_from(texts)) == 151

import asyncio

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import (
    Column,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    bindparam,
    event,
    func,
    insert,
    select,
    text,
    update,
)
from sqlalchemy.exc import IntegrityError

from corpus.errors import Refusal
from store.bulk import execute_many
from store.columns import Words
from store.database import MIGRATIONS, connect, open_database, overwrite, take_turns
from store.tables import metadata, players, texts
from store.writer import Writer

ADD = insert(players)
_PAIRS = Table(
    "pairs", MetaData(), Column("id", Integer, primary_key=True), Column("a", Words), Column("b", LargeBinary)
)


def player(login):
    return ADD, {"name": login, "login": login, "created_at": 0}


def test_the_migrations_give_the_tables(engine):
    with engine.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_a_database_from_a_newer_version_is_refused(engine, database_url):
    with engine.begin() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="newer"):
        open_database(database_url)


def test_herokus_url_is_understood_and_others_are_refused(tmp_path):
    assert connect("postgres://user:secret@127.0.0.1/name?sslmode=require").dialect.name == "postgresql"
    for url in ("mysql://127.0.0.1/name", "nonsense", "sqlite://", f"sqlite:///{tmp_path}/missing/byname.db"):
        with pytest.raises(Refusal, match="DATABASE_URL"):
            open_database(url)


async def test_writes_share_a_commit(engine):
    commits = []
    event.listen(engine, "commit", commits.append)
    writer = Writer(engine)
    await asyncio.gather(*(writer.commit([player(str(number))]) for number in range(200)))
    with engine.connect() as db:
        assert db.scalar(select(func.count()).select_from(players)) == 200
    assert len(commits) == 1
    await writer.close()


async def test_a_conflict_fails_all_of_its_own_writes_and_no_others(engine):
    writer = Writer(engine)
    batch = [[player("a")], [player("b"), player("a")], [player("c")]]
    outcomes = await asyncio.gather(*map(writer.commit, batch), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [type(None), IntegrityError, type(None)]
    with engine.connect() as db:
        assert set(db.scalars(select(players.c.login))) == {"a", "c"}
    await writer.close()


async def test_a_write_waits_for_another_writers_lock(engine):
    writer = Writer(engine)
    with engine.begin() as db:
        take_turns(db)
        db.execute(*player("a"))
        stored = writer.commit([player("b")])
        await asyncio.sleep(0.1)
        assert not stored.done()
    await stored
    await writer.close()
    with engine.connect() as db:
        assert set(db.scalars(select(players.c.login))) == {"a", "b"}


async def test_closing_stores_what_was_handed_in(engine):
    writer = Writer(engine)
    stored = writer.commit([player("a")])
    await writer.close()
    assert stored.result() is None


@pytest.mark.parametrize("count", [1, 32, 33, 100])
def test_many_rows_are_added_changed_and_overwritten_as_single_ones_are(engine, count):
    change = update(_PAIRS).where(_PAIRS.c.id == bindparam("which"))
    with engine.begin() as db:
        _PAIRS.create(db)
        execute_many(db, insert(_PAIRS), [{"b": b"\0", "a": f"it's ?\0{n}", "id": n} for n in range(count)])
        assert db.execute(select(_PAIRS).order_by("id")).all() == [(n, f"it's ?\0{n}", b"\0") for n in range(count)]
        execute_many(db, change, [{"a": str(n), "which": n} for n in range(count)])
        execute_many(db, overwrite(db, _PAIRS, "b"), [{"id": n, "a": "new", "b": None} for n in range(1, count + 1)])
        execute_many(db, change.values(a="first"), [{"which": 0}])
        expected = [(0, "first", b"\0"), *((n, str(n), None) for n in range(1, count)), (count, "new", None)]
        assert db.execute(select(_PAIRS).order_by("id")).all() == expected


def test_a_database_of_the_first_version_is_upgraded_with_its_texts(tmp_path):
    url = f"sqlite:///{tmp_path}/old.db"
    with connect(url).begin() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        db.execute(text("INSERT INTO projects VALUES (1, 'main', 'key', 'salt', 0, '{}', 0, 0, 0)"))
        columns = "project_id, source_id, body, status, draw, blind, reserved"
        db.execute(text(f"INSERT INTO texts ({columns}) VALUES (1, 't0', 'A post', 'open', 0, 0, 0)"))
    with open_database(url).connect() as db:
        assert db.execute(select(texts.c.body, texts.c.adjudicated)).all() == [("A post", False)]

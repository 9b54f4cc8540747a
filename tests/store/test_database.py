import asyncio

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import event, func, insert, select, text
from sqlalchemy.exc import IntegrityError

from corpus.errors import Refusal
from store.database import MIGRATIONS, connect, open_database
from store.tables import metadata, players, texts
from store.writer import Writer

ADD = insert(players)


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

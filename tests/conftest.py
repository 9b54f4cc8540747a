"""Real parts for tests: a database of each kind, the command line, and the server as its own process."""

import os
import secrets
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import settings
from sqlalchemy import make_url

from store.database import connect, open_database
from tests.daemons import RedisServer
from tests.site import Site

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@contextmanager
def postgres_database(template="template1"):
    server = os.environ.get("BYNAME_TEST_POSTGRES")
    if not server:
        pytest.skip("set BYNAME_TEST_POSTGRES to the URL of a PostgreSQL server on which tests may create databases")
    name = f"byname_test_{secrets.token_hex(6)}"
    engine = connect(server)
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
        admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def postgres_template():
    """Copying a migrated database is quicker than migrating."""
    with postgres_database() as url:
        open_database(url).dispose()
        yield make_url(url).database


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "byname.db"
    open_database(f"sqlite:///{path}").dispose()
    return path


@pytest.fixture
def blank_postgres():
    """The URL of a database without even tables."""
    with postgres_database() as url:
        yield url


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path)}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """A database of each kind, with empty tables."""
    if request.param == "sqlite":
        yield request.getfixturevalue("sqlite_url")
    else:
        with postgres_database(request.getfixturevalue("postgres_template")) as url:
            yield url


@pytest.fixture
def engine(database_url):
    engine = open_database(database_url)
    yield engine
    engine.dispose()


@pytest.fixture
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture
def site(tmp_path, sqlite_url):
    """An installation on SQLite, for tests that are not about storage."""
    with Site(tmp_path, sqlite_url) as site:
        yield site


@pytest.fixture
def any_site(tmp_path, database_url):
    """An installation on each kind of database."""
    with Site(tmp_path, database_url) as site:
        yield site

import pytest

from tests.daemons import PostgresServer
from tests.site import Site


@pytest.fixture
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def cluster(tmp_path, postgres, redis):
    """An installation on which several workers can run."""
    with Site(tmp_path, postgres.url) as site:
        yield site

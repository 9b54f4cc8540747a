import pytest

from corpus.records import Entity
from kb.catalog import Catalog, read_changes
from kb.importing import import_entities
from kb.search import search

ENTITIES = [
    *(Entity(f"Mercury {number}", "OTHER") for number in range(60)),
    Entity("Mercury", "LOCATION"),
    Entity("Café de Flore", "LOCATION", aliases=["Café"]),
    Entity("New York City", "LOCATION", aliases=["New York"]),
    Entity("The New York Times", "ORGANIZATION", aliases=["New York Times"]),
    Entity("United States", "LOCATION", aliases=["US"]),
]


@pytest.fixture
def catalog(site):
    project, catalog = site.project([]), Catalog()
    import_entities(site.engine, project.id, ENTITIES)
    with site.engine.connect() as db:
        catalog.apply(read_changes(db, project.id, 0))
    return catalog


def test_search_puts_exact_before_prefix_before_fuzzy(catalog):
    first = {"mercury": "Mercury", "CAFE": "Café de Flore", "flor": "Café de Flore", "Untied States": "United States"}
    assert {query: search(catalog, query)[0].name for query in first} == first
    assert search(catalog, " ") == search(catalog, "xyzzy") == []

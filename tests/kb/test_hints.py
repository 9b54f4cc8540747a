import pytest

from corpus.records import Entity, Mention
from corpus.tokens import Tokens
from kb.catalog import Catalog, read_changes
from kb.hints import suggest
from kb.importing import import_entities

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


def test_hints_are_the_longest_aliases_on_token_edges(catalog):
    text = "The US, not us: New York Times on #NewYork, New Yorkers and a Cafe\u0301."
    found = [(text[hint.start : hint.end], hint.entity) for hint in suggest(catalog, Tokens(text))]
    assert found == [
        ("US", "United States"),
        ("New York Times", "The New York Times"),
        ("NewYork", "New York City"),
        ("Cafe\u0301", "Café de Flore"),
    ]


def test_a_files_mentions_are_hints_that_the_kb_links(catalog):
    given = [Mention(0, 8, "LOCATION"), Mention(16, 20, "LOCATION")]
    hints = suggest(catalog, Tokens("New York, then #Oslo2030"), given)
    assert [(hint.start, hint.end, hint.entity) for hint in hints] == [(0, 8, "New York City"), (16, 24, None)]

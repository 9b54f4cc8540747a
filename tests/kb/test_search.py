import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.names import key
from corpus.records import Alias, Entity
from kb import catalog as catalog_module
from kb import curation, lookup
from kb.catalog import Catalog, Changes, Entry, Sense, read_changes
from kb.importing import import_entities
from kb.phrases import phrase_words
from kb.ranking import rank_senses
from kb.search import search
from store.revisions import read_head

ENTITIES = [
    *(Entity(f"Mercury {number}", "OTHER") for number in range(60)),
    Entity("Mercury", "LOCATION"),
    Entity("Café de Flore", "LOCATION", aliases=["Café"]),
    Entity("New York City", "LOCATION", aliases=["New York"]),
    Entity("United States", "LOCATION", aliases=["US"]),
    Entity("Michigan State University", "ORGANIZATION"),
    Entity("The Lord of the Rings", "OTHER"),
    Entity("Barack Obama", "PERSON", "obama"),
    Entity("William Shakespeare", "PERSON", "bard", aliases=["the Bard"]),
    Entity("Ronald McDonald", "PERSON"),
    Entity("北京大学", "ORGANIZATION"),
    Entity("Q90", "OTHER"),
    Entity("Paris", "LOCATION", "paris", wikidata="Q90"),
    Entity("Manchester United", "ORGANIZATION", description="football club", aliases=[Alias("United", [], ["1", "2"])]),
    Entity("United Airlines", "ORGANIZATION", description="flights from Chicago", aliases=["United"]),
    *(Entity(f"John Smithson {number}", "PERSON") for number in range(30)),
    Entity("Jon Smith", "PERSON"),
]


@pytest.fixture
def project(site):
    project = site.project([])
    import_entities(site.engine, project.id, ENTITIES)
    return project


@pytest.fixture
def catalog(site, project):
    catalog = Catalog()
    with site.engine.connect() as db:
        catalog.apply(read_changes(db, project.id, 0))
    return catalog


def names(catalog, query, **options):
    return [entry.name for entry in search(catalog, query, **options)]


FIRST = {
    "Mercury": ["mercury"],
    "Café de Flore": ["CAFE", "Cafe\u0301", "flor"],
    "United States": ["Untied States", "u.s.", "untiedstates", "states, united"],
    "New York City": ["#NewYork", "new yo", "NYC", "#NewYorkMarathon"],
    "Michigan State University": ["MSU", "michigan univ", "Michgan Sta"],
    "The Lord of the Rings": ["LOTR", "lord of the ring"],
    "Barack Obama": ["Obama", "Obama’s", "Karack Obama", "President Obama", "B. Obama", "Pbama"],
    "William Shakespeare": ["Shakespear", "Shakspere", "wiliam sh", "willaim", "the bards", "bard"],
    "Ronald McDonald": ["McDonald", "mcdonalds"],
    "北京大学": ["北", "北京"],
    "Paris": ["Q90", "q90", "https://www.wikidata.org/wiki/Q90", "http://www.wikidata.org/entity/Q90", "paris"],
}
WANTED = {query: [name] for name, queries in FIRST.items() for query in queries}


def test_the_entity_meant_comes_first(catalog):
    assert {query: names(catalog, query)[:1] for query in WANTED} == WANTED
    assert names(catalog, " ") == names(catalog, "xyzzy") == names(catalog, "https://wikidata.org/wiki/Q91") == []


def test_one_search_of_a_big_kb_reads_only_a_part(site, project, monkeypatch):
    monkeypatch.setattr(lookup, "MOST_CHANGES", 10)
    with site.engine.connect() as db:
        assert {query: names(lookup.catalog_for(db, project.id, query), query)[:1] for query in WANTED} == WANTED
        assert len(lookup.catalog_for(db, project.id, "Obama").entries) < 10


def test_a_near_duplicate_shows_among_many_prefixes(catalog):
    found = names(catalog, "John Smith")
    assert (len(found), found[0][:13], found[-1]) == (6, "John Smithson", "Jon Smith")


def test_use_decides_until_the_post_says_otherwise(catalog):
    post = "United lost my bag on a flight to Chicago"
    assert names(catalog, "United")[:3] == ["Manchester United", "United Airlines", "United States"]
    assert names(catalog, "United", context=post)[0] == "United Airlines"
    (best, high), (_, low) = rank_senses(catalog, catalog.senses("united"), post)
    assert catalog.entries[best.entity_id].name == "United Airlines"
    assert 0 < low < high < 1 - low


def test_a_query_asked_again_finds_what_has_entered_meanwhile(catalog):
    assert names(catalog, "Zanzibbar") == []
    catalog.take([], [Entry("z", "Zanzibar", "LOCATION", "", None, True)])
    assert names(catalog, "Zanzibbar") == ["Zanzibar"]


def test_a_big_import_does_not_crowd_out_what_posts_use():
    catalog = Catalog()
    entries = [Entry(str(number), f"Ann Lee {number:04}", "PERSON", "", None, True) for number in range(2000)]
    catalog.apply(Changes(entries, [Sense("1999", "annlee1999", "Ann Lee 1999", uses=3)]))
    assert names(catalog, "an")[0] == names(catalog, "lee")[0] == "Ann Lee 1999"


@pytest.mark.parametrize("most_changes", [1, 1000])
def test_the_catalog_follows_staff_decisions(site, project, catalog, monkeypatch, most_changes):
    monkeypatch.setattr(catalog_module, "MOST_CHANGES", most_changes)

    def follow(decide, *arguments, **options):
        with site.engine.begin() as db:
            before, _ = read_head(db)
            decide(db, project.id, *arguments, None, **options)
            catalog.apply(read_changes(db, project.id, before))

    follow(curation.delete, "paris")
    assert catalog.senses("paris") == search(catalog, "paris") == search(catalog, "https://wikidata.org/wiki/Q90") == []
    follow(curation.restore, "paris")
    follow(curation.edit, "paris", name="Lutetia", type="LOCATION")
    assert names(catalog, "lutet") == names(catalog, "Paris") == ["Lutetia"]
    follow(curation.edit, "paris", name="Paname", type="LOCATION")
    assert names(catalog, "lutet") == []
    follow(curation.merge, "bard", "obama")
    assert names(catalog, "the Bard") == ["Barack Obama"]
    follow(curation.split, "bard")
    assert names(catalog, "the Bard") == ["William Shakespeare"]


@given(st.text(), st.text())
def test_any_name_finds_itself_and_any_query_is_safe(name, query):
    catalog = Catalog()
    catalog.apply(Changes([Entry("e", name, "OTHER", "", None, True)], []))
    assert "".join(phrase_words(name)) == key(name)
    assert not key(name) or names(catalog, name) == [name]
    search(catalog, query, context=query)

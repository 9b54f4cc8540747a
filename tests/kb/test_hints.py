import pytest

from corpus.records import Alias, Entity, Mention
from corpus.tokens import Tokens
from kb.catalog import Catalog, read_changes
from kb.hints import suggest
from kb.importing import import_entities
from kb.usage import UNTAUGHT
from kb.usage_learning import learn_usage
from tests.site import mention

ENTITIES = [
    Entity("Donald Trump", "PERSON", aliases=[Alias("45", ["the 45th president"])]),
    Entity("Manchester United F.C.", "ORGANIZATION", "e-united", "football club", aliases=["United"]),
    Entity("Daenerys Targaryen", "PERSON", aliases=["The Unburnt Queen of the Andals", "Unburnt"]),
    Entity("Andals", "OTHER"),
    Entity("Café de Flore", "LOCATION", aliases=["Café"]),
    Entity("New York City", "LOCATION", aliases=["New York"]),
    Entity("The New York Times", "ORGANIZATION", aliases=["New York Times"]),
    Entity("United States of America", "LOCATION", aliases=["US", "USA"]),
    Entity("Gary Harris", "PERSON", "e-gary", aliases=["Harris"]),
    Entity("Springfield, Illinois", "LOCATION", aliases=["Springfield"]),
    Entity("Springfield, Oregon", "LOCATION", aliases=["Springfield"]),
    Entity("Mercury Records", "ORGANIZATION", aliases=["Mercury"]),
    Entity("Barack Obama", "PERSON", "e-obama", aliases=["Obama"]),
    Entity("Beijing", "LOCATION", aliases=["北京"]),
]


@pytest.fixture
def catalog(site):
    project, catalog = site.project([]), Catalog()
    import_entities(site.engine, project.id, ENTITIES)
    with site.engine.connect() as db:
        catalog.apply(read_changes(db, project.id, 0))
    return catalog


def hinted(catalog, text, guessed=(), usage=UNTAUGHT):
    return {text[each.start : each.end]: each.entity for each in suggest(catalog, Tokens(text), (), guessed, usage)}


def test_hints_are_the_longest_aliases_on_token_edges(catalog):
    text = "The US, not us: New York Times on #NewYork, New Yorkers and a Cafe\u0301. 我在北京工作"
    assert hinted(catalog, text) == {
        "US": "United States of America",
        "New York Times": "The New York Times",
        "NewYork": "New York City",
        "Cafe\u0301": "Café de Flore",
        "北京": "Beijing",
    }
    title = "The Unburnt Queen of the Andals"
    assert hinted(catalog, f"{title}, Queen of Meereen") == {title: "Daenerys Targaryen"}


def test_a_doubtful_alias_is_hinted_only_where_context_supports_it(catalog):
    supported = {
        "45 threatens to shut down the government": "45",
        "45 tweeted again": "45",
        "Did you see what 45 said?": "45",
        "United won again": "United",
        "Come on United!": "United",
        "What a night for United and their fans": "United",
    }
    assert {text: [*hinted(catalog, text)] for text in supported} == {text: [it] for text, it in supported.items()}
    accidents = [
        "45 minutes to go",
        "It costs $45",
        "I bought 45 oranges",
        "up 45% this year",
        "She turned 45 today",
        "United we stand",
        "we are united in grief",
        "at the United Nations",
        "Newcastle United won",
        "a song by Emmylou Harris",
        "give us a break",
    ]
    assert [text for text in accidents if hinted(catalog, text)] == []


def test_a_hint_carries_its_note(catalog):
    assert [hint.note for hint in suggest(catalog, Tokens("45 said so"))] == ["the 45th president"]


def test_namesakes_get_the_type_alone_unless_the_post_tells_them_apart(catalog):
    assert hinted(catalog, "off to Springfield") == {"Springfield": None}
    assert hinted(catalog, "off to Springfield in Oregon") == {"Springfield": "Springfield, Oregon"}


def test_a_files_mentions_are_hints_that_the_kb_links(catalog):
    given = [Mention(0, 8, "LOCATION"), Mention(16, 20, "LOCATION")]
    hints = suggest(catalog, Tokens("New York, then #Oslo2030"), given)
    assert [(hint.start, hint.end, hint.entity) for hint in hints] == [(0, 8, "New York City"), (16, 24, None)]


def test_likely_guesses_fill_what_the_kb_leaves_and_only_exact_aliases_link_them(catalog):
    text = "obama and Obamma read the New York Times in Lima or Quito"
    sure = [mention(text, words, confidence=0.9) for words in ("obama", "Obamma", "York", "Lima")]
    assert hinted(catalog, text, [*sure, mention(text, "Quito", confidence=0.4)]) == {
        "obama": "Barack Obama",
        "Obamma": None,
        "New York Times": "The New York Times",
        "Lima": None,
    }


def test_labels_teach_which_aliases_are_mentions_and_which_links_to_trust(catalog):
    examples = []
    for number in range(12):
        text = f"{number} days: the Mercury rose, and obama met Harris"
        labels = [
            mention(text, "obama", entity="Barack Obama", entity_id="e-obama"),
            mention(text, "Harris", entity="Another Harris", entity_id=f"e-{number}"),
        ]
        examples.append((Tokens(text), labels))
    text = "ask obama or Harris about Mercury, and about New York"
    before = {"Harris": "Gary Harris", "Mercury": "Mercury Records", "New York": "New York City"}
    assert hinted(catalog, text) == before
    after = {"obama": "Barack Obama", "Harris": None, "New York": "New York City"}
    assert hinted(catalog, text, usage=learn_usage(catalog, examples)) == after

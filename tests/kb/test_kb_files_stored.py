import json

import pytest

from corpus.records import Alias, Entity, Text
from kb import curation, importing
from kb.exporting import export_entities
from kb.importing import import_entities
from server.dataset.importing import import_texts
from store.projects import find_project
from store.revisions import read_head
from tests.site import mention


def names(site, project):
    found = export_entities(site.engine, project.id)
    return {entity.name: [alias.alias for alias in entity.aliases] for entity in found}


def revision(site):
    with site.engine.connect() as db:
        return read_head(db)[0]


def test_import_makes_the_project_and_its_types_once(site):
    (site.folder / "kb.csv").write_text("name,type,aliases\nAda Lovelace,PER,Ada\nDune,Book,\n")
    assert "Added 2 entities and 3 aliases" in site.run("kb", "import", "kb.csv").stderr
    assert find_project(site.engine, "main").settings.types[4:] == ("Book",)
    before = revision(site)
    assert "Added 0 entities and 0 aliases" in site.run("kb", "import", "kb.csv").stderr
    assert revision(site) == before
    [found] = json.loads(site.run("kb", "search", "lovelace", "--json").stdout)
    assert (found["name"], found["type"]) == ("Ada Lovelace", "PERSON")


def test_a_bad_last_line_adds_nothing(site):
    (site.folder / "kb.jsonl").write_text('{"name": "Ada"}\n' * 3000 + "{")
    assert "kb.jsonl, line 3001" in site.run("kb", "import", "kb.jsonl", check=False).stderr
    assert find_project(site.engine, None) is None


def test_an_interrupted_import_is_taken_back(any_site, monkeypatch):
    project = any_site.project([])
    import_entities(any_site.engine, project.id, [Entity("Ada", "PERSON", "a")])
    before, save = list(export_entities(any_site.engine, project.id)), importing._Step.save
    given = [Entity("Ada", "PERSON", "a", "countess", aliases=["AAL"])]
    given += [Entity(f"Book {number}", "Book") for number in range(2100)]

    def save_only_the_first(step, db):
        if not step.joined:
            raise KeyboardInterrupt
        save(step, db)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing._Step, "save", save_only_the_first)
        import_entities(any_site.engine, project.id, given)
    assert list(export_entities(any_site.engine, project.id)) == before
    assert find_project(any_site.engine, None).settings.types == project.settings.types
    assert import_entities(any_site.engine, project.id, given).entities == 2100


def test_an_entity_joins_by_either_id_and_staff_decisions_stand(any_site):
    project = any_site.project([])

    def given():
        return [Entity("Paris", "LOC", "a", wikidata="Q90"), Entity("Paname", "LOC", "b"), Entity("Spam", "MISC", "c")]

    import_entities(any_site.engine, project.id, given())
    with any_site.engine.begin() as db:
        curation.merge(db, project.id, "b", "a", None)
        curation.delete(db, project.id, "c", None)
    more = [Entity("Lutetia", "LOC", wikidata="Q90"), Entity("Pantruche", "LOC", "b")]
    counts = import_entities(any_site.engine, project.id, given() + more)
    assert (counts.entities, counts.aliases, counts.deleted) == (0, 2, 1)
    assert names(any_site, project) == {"Paris": ["Lutetia", "Paname", "Pantruche"]}


@pytest.mark.parametrize("format_name", ["native", "csv"])
def test_an_export_has_the_evidence_and_imports_back(any_site, format_name):
    project, post = any_site.project([]), "Go Hoosiers!"
    label = mention(post, "Hoosiers", "ORGANIZATION", "Indiana Hoosiers", note="A native of Indiana")
    import_texts(any_site.engine, project, [Text("7", post, mentions=[label])], reference=True)
    namesakes = [Entity("=Mercury", "OTHER", id, "a, b", "https://example.org", "Q1", ["@hg"]) for id in "ab"]
    import_entities(any_site.engine, project.id, namesakes)
    any_site.run("kb", "export", "--format", format_name, "-o", "out")
    any_site.run("kb", "import", "out", "--project", "copy")
    first = list(export_entities(any_site.engine, project.id))
    assert first[2].aliases == [Alias("Hoosiers", ["A native of Indiana"], ["7"])]
    first[2].aliases[0].texts = []
    assert list(export_entities(any_site.engine, find_project(any_site.engine, "copy").id)) == first

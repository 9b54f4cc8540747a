from sqlalchemy import insert, update

from corpus.records import Entity
from kb import curation
from kb.importing import import_entities
from server.knowledge.private_names import PrivateNames, private_names
from store import accounts
from store.projects import create_project
from store.revisions import next_revision
from store.tables import aliases, entities


def test_following_changes_gives_the_names_that_reading_afresh_does(engine):
    project = create_project(engine, "main").id

    def names():
        with engine.connect() as db:
            followed, fresh = private_names(db, project), PrivateNames(engine, project)
            fresh.follow(db)
        assert (followed.wordings, followed.words) == (fresh.wordings, fresh.words)
        return followed

    first = names()
    people = [
        Entity("Ada Quill", "PERSON", "ada", aliases=["Inky"]),
        Entity("Bo Reed", "OTHER", "bo", aliases=["Oboe"]),
    ]
    import_entities(engine, project, people)
    assert names().wordings == {"adaquill", "inky"}

    with engine.begin() as db:
        row = {"project_id": project, "entity_id": "ada", "key": "nib", "wording": "Nib", "uses": 1, "note": ""}
        db.execute(insert(aliases), row | {"imported": False, "promoted": True, "revision": next_revision(db)})
    assert "nib" in names().wordings

    with engine.begin() as db:
        db.execute(update(entities).where(entities.c.id == "bo").values(type="PERSON", revision=next_revision(db)))
    assert {"boreed", "oboe"} <= names().wordings
    assert names() is first

    with engine.begin() as db:
        curation.approve(db, project, "ada", accounts.create_guest(db, "Staff").id, approved=True)
    assert names().words == {"reed"}

import json
from unittest.mock import ANY

import pytest
from sqlalchemy import func, select

from corpus.records import Text
from server.dataset.importing import import_texts
from store.projects import find_project
from store.tables import texts


def test_a_preview_stores_nothing_and_survives_an_unclear_column(site):
    (site.folder / "in.csv").write_text("who,words\n" + "".join(f"{n},post {n}\n" for n in range(20)))
    unclear = json.loads(site.run("import", "in.csv", "--preview").stdout)
    assert "--text-column" in unclear.pop("problem")
    assert unclear == {
        "format": "csv",
        "columns": ["who", "words"],
        "text_column": None,
        "id_column": None,
        "texts": [],
    }
    shown = json.loads(site.run("import", "in.csv", "--preview", "--text-column=words", "--id-column=who").stdout)
    assert shown["texts"] == [{"id": str(n), "text": f"post {n}"} for n in range(8)]
    assert find_project(site.engine, None) is None


def test_progress_and_skipped_rows_are_reported(site):
    (site.folder / "in.csv").write_text("id,text\n1,Oslo\n2,\n1,Oslo\n")
    done = site.run("import", "in.csv", "--json")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"stage": "checking", "texts": 2},
        {"stage": "storing", "texts": 1},
        {"to_play": 1, "reference": 0, "known": 1, "skipped": 1, "player_hours": 0.1, "remarks": [ANY]},
    ]
    assert "skipped 1 with no text (first at line 3)" in done.stderr


def test_an_import_stopped_while_storing_is_taken_back(any_site):
    project = any_site.project(["Already here"])

    def stop(stage, count):
        if stage == "storing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_texts(any_site.engine, project, (Text(f"new{n}", "post") for n in range(50)), progress=stop)
    with any_site.engine.connect() as db:
        assert db.scalar(select(func.count()).select_from(texts)) == 1

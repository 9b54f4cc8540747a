import json
import time

import pytest
from sqlalchemy import select

from server.labelling.labeller import Labeller
from server.labelling.refit import projects_due, refit
from store.projects import find_project
from store.tables import texts
from tests.players import Crowd, mark

ROWS = [
    {"id": "1", "text": "  Kyiv today\r\n🎉 ", "mentions": [{"start": 2, "end": 6, "type": "LOCATION"}]},
    {"id": "2", "text": "nul \0 \uffff0 \u2028 AT&amp;T", "reply_to": "1", "mentions": [], "meta": {"lang": "en"}},
    {"id": "3", "text": "#Oslo2030", "mentions": [{"start": 1, "end": 5, "type": "LOCATION"}]},
]


def write(site, rows, name="in.jsonl"):
    (site.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return name


def test_reference_texts_come_back_exactly_and_a_second_import_adds_nothing(any_site):
    assert "3 as reference" in any_site.run("import", write(any_site, ROWS), "--reference").stderr
    assert any_site.export() == [row | {"status": "reference"} for row in ROWS]
    any_site.run("export", "-o", "out.jsonl")
    for name in ("in.jsonl", "out.jsonl"):
        assert "Added 0 texts" in any_site.run("import", name, "--reference").stderr
    any_site.run("import", "out.jsonl", "--reference", "--project", "copy")
    assert any_site.export("--project", "copy") == any_site.export("--project", "main")
    assert "--project" in any_site.run("export", check=False).stderr


def test_ids_are_strings_unknown_keys_are_meta_and_usual_types_are_mapped(site):
    mentions = [{"start": 3, "end": 8, "type": "per"}, {"start": 8, "end": 13, "type": "Date"}]
    row = {"id": 1234567890123456789, "text": "met Ada today", "likes": 3, "mentions": mentions}
    site.run("import", write(site, [row]), "--reference")
    [text] = site.export()
    assert (text["id"], text["meta"]) == ("1234567890123456789", {"likes": 3})
    assert text["mentions"] == [{"start": 4, "end": 7, "type": "PERSON"}, {"start": 8, "end": 13, "type": "Date"}]
    assert find_project(site.engine, None).settings.types[-1] == "Date"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "0", "text": "another"}', "different texts have the id '0'"),
        ('{"text": "x", "mentions": [{"start": 0, "end": 9, "type": "A"}]}', "in.jsonl, line 3001: the mention [0, 9)"),
        ('{"body": "x"}', 'no "text" string among the keys body'),
        ("{oops", "line 3001"),
        ('{"text": "x", "deep": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=["id", "span", "key", "json", "depth"],
)
def test_a_failed_import_names_the_cause_and_adds_nothing(site, line, cause):
    with (site.folder / write(site, ({"id": n, "text": f"post {n}"} for n in range(3000)))).open("a") as file:
        file.write(line)
    done = site.run("import", "in.jsonl", check=False)
    assert done.returncode == 1
    assert cause in done.stderr
    assert find_project(site.engine, None) is None


def test_forty_thousand_texts_go_in_and_come_out(site):
    site.run("import", write(site, ({"text": f"post {number}"} for number in range(40_000))))
    assert [text["text"] for text in site.export("--all")] == [f"post {number}" for number in range(40_000)]
    assert "Left out 40,000" in site.run("export").stderr


def test_a_sample_depends_only_on_its_seed(site):
    write(site, ({"text": f"post {number}"} for number in range(100)))
    for project, seed in (("a", 1), ("b", 1), ("c", 2)):
        site.run("import", "in.jsonl", "--sample", 10, "--seed", seed, "--project", project)
    a, b, c = (site.export("--all", "--project", project) for project in "abc")
    assert len(a) == 10
    assert a == b != c


@pytest.mark.parametrize("person", ["PERSON", "Per"])
def test_no_text_leaves_out_words_notes_and_private_names(site, person):
    text = "Auntie flew to the Big Apple"
    crowd = Crowd(site.engine, site.project([text], types=(person, "LOCATION"), settle_confidence=0.8))
    aunt, city = (
        mark(text, "Auntie", person, "Private Name", note="my aunt"),
        mark(text, "Big Apple", "LOCATION", "NYC"),
    )
    for marks in ([aunt], [aunt, city], [aunt, city]):
        crowd.mark("t0", *marks)
    Labeller(site.engine).catch_up()
    crowd.mark("t0", aunt, city, challenges=[0])
    [whole] = site.export()
    assert site.export("--answers")[-1]["challenged"][0]["entity"] == "Private Name"
    assert [label["entity"] for label in whole["mentions"]] == ["Private Name", "NYC"]
    for options in (["--no-text"], ["--no-text", "--answers"]):
        out = site.run("export", *options).stdout
        assert "NYC" in out
        assert not any(secret in out for secret in ("Private", "aunt", "flew", whole["mentions"][0]["entity_id"]))


def test_a_changed_threshold_applies_to_earlier_answers_too(site):
    text = "Off to the Big Apple"
    crowd = Crowd(site.engine, site.project([text]))
    for _ in range(3):
        crowd.mark("t0", mark(text, "Big Apple", "LOCATION", "NYC"))
    Labeller(site.engine).catch_up()
    for voices, promoted in ((3, True), (4, False), (3, True)):
        site.run("project", f"promote_voices={voices}")
        with site.engine.connect() as db:
            due = projects_due(db, time.time())
        for project_id in due:
            refit(site.engine, project_id)
        assert ("NYC" in site.run("kb", "export").stdout) == promoted


def test_only_its_owner_can_read_a_new_database(site):
    site.project(["A post"])
    assert {path.stat().st_mode & 0o77 for path in site.folder.glob("*.db*")} == {0}


def test_settings_are_changed_by_name_and_checked(site):
    site.project(["A post"])
    shown = json.loads(site.run("project", "tagger=nltk", "public=yes", 'types=["A"]').stdout)
    assert (shown["tagger"], shown["public"], shown["types"]) == ("nltk", True, ["A"])
    causes = {
        "rounds=0": "rounds",
        "colour=red": "no setting 'colour'",
        "tagger=best": "'best'",
        "types=A": "JSON list",
    }
    for change, cause in causes.items():
        assert cause in site.run("project", change, "seed=7", check=False).stderr
    assert json.loads(site.run("project").stdout) == shown


def test_settings_can_come_before_the_first_import_which_draws_by_them(site):
    assert site.run("project", "blind_share=2", check=False).returncode == 1
    assert find_project(site.engine, None) is None
    assert "no texts yet" in site.run("project", "blind_share=1").stderr
    site.run("import", write(site, ({"text": f"post {number}"} for number in range(20))))
    with site.engine.connect() as db:
        assert db.scalars(select(texts.c.blind)).all() == [True] * 20
    assert "not the 20 texts here already" in site.run("project", "blind_share=0").stderr


def test_a_command_neither_overwrites_what_matters_nor_leaves_the_database_in_pieces(site):
    site.engine.dispose()
    assert "the new project main" in site.run("import", write(site, ROWS), "--reference").stderr
    assert [path.name for path in site.folder.glob("byname.db*")] == ["byname.db"]
    for arguments, cause in (
        (["export", "-o", "byname.db"], "overwrite the database"),
        (["tag", "in.jsonl", "-o", "./in.jsonl"], "which this command reads"),
        (["export", "-o", "labels.xlsx"], "No format is written as .xlsx"),
    ):
        assert cause in site.run(*arguments, check=False).stderr
    assert len(site.export()) == len((site.folder / "in.jsonl").read_text().splitlines()) == len(ROWS)
    site.database_url = f"sqlite:///{site.folder / 'absent.db'}"
    assert "no database at" in site.run("export", check=False).stderr
    assert not (site.folder / "absent.db").exists()

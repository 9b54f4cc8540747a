import json
from pathlib import Path

import pytest
from sqlalchemy import delete, select, update

import server.demo
from store.tables import aliases, entities, evidence, models, payouts, texts
from tests.site import Site

POSTS = Path(server.demo.__file__).parent / "posts.jsonl"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """An installation in which simulated players have played, with hints, taboo, votes and reference."""
    folder = tmp_path_factory.mktemp("played")
    (folder / "truth.jsonl").write_bytes(b"".join(POSTS.read_bytes().splitlines(keepends=True)[:60]))
    with Site(folder, f"sqlite:///{folder / 'unused.db'}") as site:
        site.run("simulate", "truth.jsonl", "--players", 12, "--reference-share", 0.1, "--json", "--keep", "kept")
    with Site(folder, f"sqlite:///{folder / 'kept' / 'byname.db'}") as site:
        yield site


def without(rows, key):
    return [[{k: v for k, v in label.items() if k != key} for label in row.get("mentions", [])] for row in rows]


def aggregate(site, *arguments):
    return [json.loads(line) for line in site.run("aggregate", *arguments).stdout.splitlines()]


def write(site, name, *rows):
    (site.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def test_our_own_exported_answers_give_back_the_exported_labels(played):
    played.run("export", "--all", "-o", "texts.jsonl")
    played.run("export", "--answers", "-o", "answers.jsonl")
    assert {"vote", "hints"} <= {key for answer in played.export("--answers") for key in answer}
    exported = played.export("--all")
    assert sum(len(text.get("mentions", [])) for text in exported) > 40
    # Only the KB knows the id of an entity that players have just proposed.
    assert without(aggregate(played, "texts.jsonl", "answers.jsonl"), "entity_id") == without(exported, "entity_id")


def test_labels_promotions_and_points_are_rebuilt_from_the_answers_alone(played):
    def state():
        labels = played.export("--all")
        with played.engine.connect() as db:
            promoted = set(db.execute(select(aliases.c.entity_id, aliases.c.key).where(aliases.c.promoted)).all())
            paid = set(db.execute(select(payouts.c.move_id, payouts.c.points).where(payouts.c.points > 0)).all())
        return labels, promoted, paid

    before = state()
    assert len(before[1]) > 20
    with played.engine.begin() as db:
        for table in (evidence, models, payouts):
            db.execute(delete(table))
        # What a merge decided is kept, like any other decision.
        db.execute(delete(aliases).where(~aliases.c.imported))
        db.execute(update(entities).values(listed=False))
        db.execute(update(texts).values(labels=None, brief=None, voices=None, revision=None))
        db.execute(update(texts).where(texts.c.status != "reference").values(status="open"))
    played.run("rebuild")
    assert state() == before


def test_another_tools_answers_keep_their_types_and_a_repeat_counts_once(site):
    oslo, rain = {"start": 8, "end": 12, "type": "Place"}, {"start": 0, "end": 4, "type": "Place"}
    write(site, "texts", {"id": 1, "text": "Rain in Oslo", "source": "x"}, {"id": 2, "text": "Unanswered"})
    lines = [{"text_id": 1, "player": n, "mentions": [oslo | {"type": "PLACE"} if n else oslo]} for n in range(4)]
    lines += [{"Text_ID": "1", "Player": "keen", "Mentions": [rain, oslo]}] * 9
    answered, unanswered = aggregate(site, "texts", write(site, "answers", *lines))
    assert without([answered], "confidence") == [[oslo]]
    assert answered["meta"] == {"source": "x"}
    assert unanswered == {"id": "2", "text": "Unanswered"}

    write(site, "gold", {"id": "1", "text": "Rain in Oslo", "mentions": [rain]})
    answered, _ = aggregate(site, "texts", "answers", "--reference", "gold")
    assert (answered["status"], answered["mentions"]) == ("reference", [rain])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"text_id": "9", "player": "a", "mentions": []}, "line 1: no text has the id '9'"),
        ({"text_id": "1", "mentions": []}, "`player`"),
        ({"text_id": "1", "player": "a", "mentions": [{"start": 0, "end": 99, "type": "A"}]}, "[0, 99)"),
        ({"text_id": "1", "player": "a", "mentions": [], "vote": {"options": [], "choice": 0}}, "a vote needs"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(site, answer, cause):
    files = write(site, "texts", {"id": "1", "text": "Oslo"}), write(site, "answers", answer)
    done = site.run("aggregate", *files, "-o", "out", check=False)
    assert cause in done.stderr
    assert not (site.folder / "out").exists()

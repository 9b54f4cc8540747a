import json
import re

import pytest
from sqlalchemy import update

from corpus.formats.writers import WRITERS
from server.cli.exporting import FORMATS
from store.tables import players
from tests.players import Crowd, mark

POSTS = [f"Ada flew to Lima on day {number}" for number in range(13)]


def play(site, texts, **settings):
    crowd = Crowd(site.engine, site.project(POSTS, **settings))
    for number, post in enumerate(POSTS[:texts]):
        for voice in range(3):
            place = [mark(post, "Lima", "LOCATION")] if voice or number % 3 else []
            crowd.mark(f"t{number}", mark(post, "Ada"), *place)


def row(card, name):
    [line] = [line for line in card.splitlines() if line.startswith(f"| {name}")]
    return line.strip("| ").split(" | ")[1:]


def reference(site, *mentions):
    text = {"id": "1", "text": "Bank of Lima", "mentions": [{"start": s, "end": e, "type": t} for s, e, t in mentions]}
    (site.folder / "in.jsonl").write_text(json.dumps(text))
    site.run("import", "in.jsonl", "--reference")


def test_the_card_counts_the_export_and_gives_the_blind_samples_agreement(any_site):
    site = any_site
    play(site, 12, blind_share=1, seed=7)
    card = site.run("export", "--card").stdout
    assert row(card, "Texts |") == ["12"]
    assert row(card, "Mentions |") == [str(sum(len(text["mentions"]) for text in site.export()))]
    assert row(card, "Not known to be simulated")[1] == "36"
    assert row(card, "`blind_voices`") == ["3"]
    for fact in ("answered: 1 of 13", "Size: 12 texts", "36 answers", "too few texts", "Seed: 7", "## Method"):
        assert fact in card
    assert re.search(r"Byname \d+\.\d+", card)
    assert not any(word in card for word in ("Ada", "flew", "Guest", "took part"))

    site.run("export", "--all", "-o", "texts.jsonl")
    site.run("export", "--answers", "-o", "answers.jsonl")
    kappa = json.loads(site.run("agreement", "texts.jsonl", "answers.jsonl", "--json").stdout)["blind"]["kappa"]
    value, interval = row(card, "Kappa")
    low, high = map(float, interval.split(" to "))
    assert value == f"{kappa['value']:.3f}"
    assert low < float(value) < high
    assert row((site.folder / "texts.jsonl.card.md").read_text("utf-8"), "Texts not labelled") == ["1"]
    assert "Answers: 36." in (site.folder / "answers.jsonl.card.md").read_text("utf-8")


def test_without_a_blind_sample_agreement_is_undefined_and_simulated_players_are_declared(site):
    play(site, 1, settle_voices=3)
    with site.engine.begin() as db:
        db.execute(update(players).values(simulated=True))
    card = site.run("export", "--card", "--no-text").stdout
    for fact in ("agreement is undefined", "Simulated players took part", "The texts' words"):
        assert fact in card


def test_a_figure_with_nothing_to_compare_is_undefined(site):
    play(site, 1, blind_share=1)
    assert row(site.run("export", "--card").stdout, "Same link") == ["undefined", "undefined"]


def test_markup_stays_text(site):
    site.project(POSTS, name="<img src=x>", guidelines=("a | b\n# c\x1b",))
    card = site.run("export", "--card").stdout
    assert card.startswith("# Data card: \\<img src=x\\>\n")
    assert "- a \\| b \\# c\n" in card


def test_the_name_gives_the_format_and_lost_mentions_are_counted(site):
    reference(site, (0, 12, "ORG"), (8, 12, "LOC"))
    assert "Left out 1 overlapping mention" in site.run("export", "-o", "out.conll").stderr
    assert (site.folder / "out.conll").read_text().startswith("# id = 1\nBank\tB-ORGANIZATION\n")
    assert "overlap one that was kept: 1" in (site.folder / "out.conll.card.md").read_text("utf-8")


@pytest.mark.parametrize(("name", "option"), [("conll", "--no-text"), ("csv", "--answers")])
def test_a_format_refuses_what_it_cannot_hold(site, name, option):
    done = site.run("export", "--format", name, option, "-o", "out", check=False)
    assert done.returncode == 1
    assert f"drop {option}" in done.stderr
    assert not (site.folder / "out").exists()


def test_the_command_offers_every_writer():
    assert tuple(WRITERS) == FORMATS

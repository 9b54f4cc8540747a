"""The built-in tagger, and learning from labels."""

import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers import Lesson, Tagger, learn, learning, load_base
from kb.taggers.crf import Crf, Weights
from kb.taggers.features import describe
from kb.taggers.layering import layer
from kb.taggers.reading import Reading

BUILTIN = load_base("builtin", "")
DRUGS = [a + b for a, b in product(("zor", "quel", "vim", "dax", "plo", "tru", "bex", "nul"), ("pam", "zil", "tex"))]


def names(tagger: Tagger, text: str, known: tuple[Mention, ...] = ()) -> list[tuple[str, str]]:
    return [(text[m.start : m.end], m.type) for m in tagger.tag([Tokens(text)], [known])[0]]


def example(before: str, name: str, after: str, kind: str = "DRUG") -> tuple[Tokens, list[Mention]]:
    return Tokens(before + name + after), [Mention(len(before), len(before + name), kind)]


def prescriptions() -> list[tuple[Tokens, list[Mention]]]:
    return [
        *(example("she takes ", drug, " every day") for drug in DRUGS),
        *(example("a dose of ", f"{drug} forte", " helped") for drug in DRUGS),
        *((Tokens(f"we waited {n} hours in Paris"), []) for n in range(20)),
    ]


@pytest.fixture(scope="module")
def lesson() -> Lesson:
    return learn(BUILTIN, prescriptions())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🎉 Maria Okonkwo flew to new york", [("Maria Okonkwo", "PERSON"), ("new york", "LOCATION")]),
        ("thanks @jane_quill and @HarbourNews", [("jane_quill", "PERSON"), ("HarbourNews", "ORGANIZATION")]),
        ("off to #NewZealand #blessed", [("NewZealand", "LOCATION")]),
        ("she left the University of Leeds", [("University of Leeds", "ORGANIZATION")]),
        ("a walk on Tarrow Beach with Dr. Velm", [("Tarrow Beach", "LOCATION"), ("Velm", "PERSON")]),
        ("ask John F. Quill about it", [("John F. Quill", "PERSON")]),
        ("the US gave us turkey", [("US", "LOCATION")]),
        ("write to me@example.org or meet @ home @ 5", []),
        ("Will You Mark This Big Day", []),
        ("@张三你好", []),
        ("", []),
    ],
)
def test_builtin_works_in_an_empty_project(text: str, expected: list[tuple[str, str]]) -> None:
    assert names(BUILTIN, text) == expected


def test_known_mentions_are_masked(lesson: Lesson) -> None:
    assert names(BUILTIN, "Paris or Rome", (Mention(0, 5, "PERSON"),)) == [("Rome", "LOCATION")]
    assert names(lesson.over(BUILTIN), "she takes mibzil every day", (Mention(4, 16, "OTHER"),)) == []


PIECES = ["@", "#", " ", " ", "\n", "Paris", "John", "de", "of", "Bank", "takes ", "zorpam", ".", "'s", "_", "é", "東"]


@settings(deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join), max_size=4))
def test_mentions_keep_the_promises(lesson: Lesson, texts: list[str]) -> None:
    batch = list(map(Tokens, texts))
    for tagger in (BUILTIN, lesson.over(BUILTIN)):
        for tokens, found in zip(batch, tagger.tag(batch, [()] * len(batch)), strict=True):
            assert all(a.end <= b.start for a, b in pairwise(found))
            assert all(m.start in tokens.starts and m.end in tokens.ends and 0.36 < m.confidence <= 1 for m in found)
            assert found == tagger.tag([tokens], [()])[0]


def test_a_lesson_finds_unseen_names_of_the_projects_own_types(lesson: Lesson) -> None:
    tagger = Lesson.from_bytes(lesson.to_bytes()).over(BUILTIN)
    assert names(tagger, "a dose of mibzil forte helped") == [("mibzil forte", "DRUG")]
    assert names(tagger, "we waited 99 hours in Paris") == []
    assert "held-out" in lesson.summary


def test_order_and_repeats_change_nothing(lesson: Lesson) -> None:
    assert learn(BUILTIN, prescriptions()[::-1] * 2).to_bytes() == lesson.to_bytes()


def test_a_base_that_cannot_be_beaten_is_kept() -> None:
    examples = [example(f"day {n} in ", "Paris", "", "LOCATION") for n in range(30)]
    lesson = learn(BUILTIN, examples)
    assert lesson.over(BUILTIN) is BUILTIN
    assert lesson.summary.startswith("Kept the base tagger: F1 100.0")


def test_too_few_labels_teach_nothing() -> None:
    for examples in ([], prescriptions()[:5], [(Tokens(f"nothing {n}"), []) for n in range(50)]):
        assert learn(BUILTIN, examples).over(BUILTIN) is BUILTIN


def test_labels_may_overlap_or_miss_token_edges() -> None:
    odd = [Mention(1, 3, "A --> B"), Mention(0, 9, "DRUG"), Mention(3, 4, "DRUG"), Mention(90, 99, "DRUG")]
    assert learn(BUILTIN, [*prescriptions(), (Tokens("odd words here"), odd)]).weights


def test_a_large_project_is_sampled(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(learning, "_MOST_TOKENS", 200)
    examples = [example(f"{n} takes ", DRUGS[n % len(DRUGS)], " daily") for n in range(1000)]
    assert "learnt from 50 texts" in learn(BUILTIN, examples).summary


@pytest.mark.parametrize("data", [b"", b"not a lesson", Lesson("old", version=0).to_bytes()])
def test_an_unreadable_lesson_counts_as_none(data: bytes) -> None:
    assert Lesson.from_bytes(data) == Lesson.none()


def test_each_layering_takes_its_own_share() -> None:
    reading = Reading(Tokens("@a b c"))
    below = reading.mentions([(0, 0, "BASE", 0.6), (1, 1, "BASE", 0.8)])
    candidates = [(0, 0, "CRF", 0.9), (1, 1, "BASE", 0.3), (2, 2, "CRF", 0.7)]
    found = {
        how: [(m.start, m.type) for m in layer(how, reading, below, candidates)]
        for how in ("alone", "handles", "gaps", "blended")
    }
    assert found["alone"] == [(1, "CRF"), (5, "CRF")]
    assert found["handles"] == [(1, "CRF"), (3, "BASE")]
    assert found["gaps"] == found["blended"] == [(1, "CRF"), (3, "BASE"), (5, "CRF")]


def test_the_crfs_chances_equal_a_sum_over_all_labellings() -> None:
    random = np.random.default_rng(1)
    scores, steps = random.normal(size=(3, 3)), random.normal(size=(3, 3))
    features = {f"word={w}": [(0, label, scores[at, label]) for label in range(3)] for at, w in enumerate("abc")}
    odds = {
        path: np.exp(sum(scores[range(3), path]) + sum(steps[step] for step in pairwise(path)))
        for path in product(range(3), repeat=3)
        if (0, 2) not in pairwise((0, *path))
    }
    [runs] = Crf(Weights(["T"], steps.tolist(), features)).find([describe(Reading(Tokens("a b c")))])
    assert runs
    for first, last, _, chance in runs:
        labels = (1, *[2] * (last - first))
        paths = [path for path in odds if path[first : last + 1] == labels and path[last + 1 : last + 2] != (2,)]
        assert chance == pytest.approx(sum(map(odds.get, paths)) / sum(odds.values()), abs=1e-3)


def test_importing_loads_no_heavy_library() -> None:
    code = "import sys, kb.taggers; assert not {'nltk', 'torch', 'transformers', 'pycrfsuite'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])

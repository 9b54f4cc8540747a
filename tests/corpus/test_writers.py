import csv
import io
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings

from corpus.formats.writers import WRITERS
from corpus.records import Mention, Text
from corpus.tokens import Tokens
from tests.corpus.test_writers_texts import labelled_texts, spans, written

CASES = [
    ("🎉🎉 Oslo wins", [(3, 7)], ["Oslo"]),
    ("👩\u200d🚀 at NASA", [(7, 11)], ["NASA"]),
    ("Cafe\u0301 in Lyon", [(9, 13)], ["Lyon"]),
    ("Hi\r\nfrom Lima", [(9, 13)], ["Lima"]),
    ("  Kyiv today ", [(2, 6)], ["Kyiv"]),
    ("אני גר בחיפה עם Dana", [(16, 20)], ["Dana"]),
    ("我在北京工作", [(2, 4)], ["北", "京"]),
    ("Go,  Leeds! Beat York.", [(5, 10), (17, 21)], ["Leeds", "York"]),
    ("Paris-Berlin", [(0, 5), (6, 12)], ["Paris", "Berlin"]),
    ("#Purdue's", [(1, 7)], ["Purdue"]),
    ("#Oslo2030", [(1, 5)], ["Oslo"]),
]
NESTED = Text("1", "Bank of Lima", mentions=[Mention(0, 4, "A"), Mention(0, 12, "ORG"), Mention(8, 12, "LOC")])


def rows(name, *texts):
    return [json.loads(line) for line in written(name, texts).split(b"\n") if line]


def conll(text):
    head, *lines = written("conll", [text]).decode().removesuffix("\n\n").split("\n")
    assert head.startswith("# id = ")
    return [tuple(line.split("\t")) for line in lines]


@pytest.mark.parametrize(("body", "places", "tagged"), CASES)
def test_hard_texts_keep_their_spans(body, places, tagged):
    text = Text("1234567890123456789", body, mentions=[Mention(*place, "LOC") for place in places])
    assert [word for word, tag in conll(text) if tag != "O"] == tagged
    assert [tag for _, tag in conll(text)].count("B-LOC") == len(places)
    for name, key in (("native", "mentions"), ("huggingface", "mentions"), ("prodigy", "spans"), ("spacy", "ents")):
        [row] = rows(name, text)
        assert (row["id"], row["text"]) == (text.id, body)
        assert [(span["start"], span["end"]) for span in row[key]] == places
    [task] = json.loads(written("label-studio", [text]))
    assert [(each["value"]["start"], each["value"]["end"]) for each in task["annotations"][0]["result"]] == places


def test_words_are_the_games_tokens():
    body = "👩\u200d🚀 @NASA's U.S.A. 3.5 #tag1 a_b https://t.co/x1, O'Hare... 北京 1\ufe0f\u20e3"
    assert [word for word, _ in conll(Text("1", body, mentions=[]))] == Tokens(body).words()


def test_doccano_counts_utf16_units():
    assert rows("doccano", Text("1", "🎉🎉 Oslo", mentions=[Mention(3, 7, "LOC")]))[0]["label"] == [[5, 9, "LOC"]]


def test_one_layer_of_tags_keeps_the_longest_and_then_the_most_confident():
    assert conll(NESTED) == [("Bank", "B-ORG"), ("of", "I-ORG"), ("Lima", "I-ORG")]
    rivals = [Mention(0, 4, "LOC", confidence=0.4), Mention(0, 4, "ORG", confidence=0.6)]
    assert conll(Text("1", "Lima", mentions=rivals)) == [("Lima", "B-ORG")]
    [doc], [row] = rows("spacy", NESTED), rows("huggingface", NESTED)
    assert (len(doc["ents"]), len(doc["spans"]["sc"]), len(row["mentions"])) == (1, 3, 3)


def test_an_id_or_a_type_cannot_break_conlls_lines():
    assert written("conll", [Text("a\nb", "x", mentions=[Mention(0, 1, "A\tB")])]) == b"# id = a b\nx\tB-A B\n\n"


@pytest.mark.parametrize("name", WRITERS)
def test_an_unlabelled_text_differs_from_one_with_no_names(name):
    assert written(name, [Text("1", "hi")]) != written(name, [Text("1", "hi", mentions=[])])


def test_no_texts_still_make_a_whole_file():
    assert json.loads(written("label-studio", [])) == []
    assert written("csv", []) == b"id,text,reply_to,status,mentions,meta\r\n"


def test_no_cell_is_a_formula():
    _, row = csv.reader(io.StringIO(written("csv", [Text("=1+1", "@ada", "-6")]).decode()))
    assert row == ["'=1+1", "'@ada", "'-6", "", "", ""]


@pytest.mark.parametrize(("before", "place"), [(10, 10), (3000, 0)])
def test_datasets_sees_a_mention_early_enough_to_learn_its_type(before, place):
    blanks = [Text(f"b{number}", "x" * 300) for number in range(before)]
    lines = rows("huggingface", *blanks, NESTED, Text("last", "x", "1", mentions=[], meta={"a": 1}))
    assert len({tuple(line) for line in lines}) == 1
    assert lines.pop(place)["id"] == "1"
    assert [line["id"] for line in lines] == [*(text.id for text in blanks), "last"]


@settings(deadline=None)
@given(labelled_texts())
def test_every_span_is_a_run_of_whole_tokens(text):
    body, [task], [row], [doc] = text.text, rows("prodigy", text), rows("huggingface", text), rows("spacy", text)
    tokens = task["tokens"]
    assert [body[token["start"] : token["end"]] for token in tokens] == row["tokens"]
    assert "".join(row["tokens"]) == "".join(body.split())
    found = [(tokens[s["token_start"]]["start"], tokens[s["token_end"]]["end"], s["label"]) for s in task["spans"]]
    assert found == spans(text)
    for mention in row["mentions"]:
        words = row["tokens"][mention["token_start"] : mention["token_end"]]
        assert "".join(words) == "".join(body[mention["start"] : mention["end"]].split())

    # spaCy rebuilds the text from its tokens, each with at most one space after it.
    edges = [(token["start"], token["end"]) for token in doc["tokens"]]
    assert edges[0][0] == 0
    assert {body[one[1] : other[0]] for one, other in pairwise([*edges, (len(body), 0)])} <= {"", " "}
    starts, ends = zip(*edges, strict=True)
    assert all(start in starts and end in ends for start, end, _ in spans(text))

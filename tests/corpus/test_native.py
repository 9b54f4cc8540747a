import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import Refusal
from corpus.formats import read_texts, write_texts
from corpus.records import Mention, Text

LINES = '{"id": "1", "text": "Café"}\n\n{"id": "2", "text": "Lyon"}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_ends_change_nothing(tmp_path, encoding, line_end):
    (tmp_path / "in").write_bytes(LINES.replace("\n", line_end).encode(encoding))
    assert list(read_texts(tmp_path / "in")) == [Text("1", "Café"), Text("2", "Lyon")]


def test_another_encoding_is_never_garbled(tmp_path):
    (tmp_path / "in").write_bytes(LINES.encode("cp1252"))
    with pytest.raises(Refusal, match=r"line 1.*--encoding"):
        list(read_texts(tmp_path / "in"))
    assert next(read_texts(tmp_path / "in", "windows-1252")).text == "Café"


@given(st.text(), st.text(min_size=1).filter(lambda words: words == words.strip()), st.text())
def test_any_text_and_span_survive_a_round_trip(tmp_path_factory, before, words, after):
    path = tmp_path_factory.getbasetemp() / "round-trip.jsonl"
    text = Text("1", before + words + after, mentions=[Mention(len(before), len(before + words), "PERSON")])
    with path.open("wb") as out:
        write_texts([text], out)
    assert list(read_texts(path)) == [text]

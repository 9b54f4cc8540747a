"""Arbitrary texts, and what comes back when an export is read again."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from corpus.checks import checked_text
from corpus.formats import read_texts
from corpus.formats.writers import WRITERS
from corpus.formats.writers.words import outermost
from corpus.records import Mention, Text

AWKWARD = [*" \t\r\n\0\x1c\x85\xa0\u2028\ufeff\u200d\u0301\"',;=@#-_北🎉", "  ", "Ada", "&amp;", "👩\u200d🚀"]
BODIES = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=25).map("".join).filter(str.strip)
TYPES = st.sampled_from(["PERSON", "LOCATION", "Work of art", "B-side", "地名"])


@st.composite
def labelled_texts(draw):
    body = draw(BODIES)
    edges = st.sampled_from([place for place, letter in enumerate(body) if not letter.isspace()])
    places = draw(
        st.lists(st.tuples(edges, edges).map(lambda pair: (min(pair), max(pair) + 1)), max_size=4, unique=True)
    )
    return checked_text(Text("1", body, mentions=[Mention(*place, draw(TYPES)) for place in places]))


@st.composite
def files(draw):
    texts = draw(st.lists(labelled_texts() | st.builds(Text, st.just(""), BODIES), min_size=1, max_size=4))
    for number, text in enumerate(texts):
        text.id = str(1234567890123456789 + number)
        text.reply_to = texts[0].id if number % 2 else None
    return texts


def written(name, texts):
    out = io.BytesIO()
    assert WRITERS[name].write(iter(texts), out) == len(texts)
    return out.getvalue()


def spans(text):
    return None if text.mentions is None else [(each.start, each.end, each.type) for each in text.mentions]


def read_back(folder, name, texts):
    path = folder / f"export{WRITERS[name].suffix}"
    path.write_bytes(written(name, texts))
    return list(read_texts(path))


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "conll"])
@settings(deadline=None)
@given(texts=files())
def test_texts_ids_threads_and_spans_come_back(tmp_path_factory, name, texts):
    if name == "spacy":
        # Import reads `ents`, which has no overlaps.
        texts = [replace(text, mentions=text.mentions and outermost(text.mentions)) for text in texts]

    def kept(text):
        return text.id, text.text, text.reply_to, spans(text)

    assert list(map(kept, read_back(tmp_path_factory.getbasetemp(), name, texts))) == list(map(kept, texts))


@settings(deadline=None)
@given(texts=files())
def test_conll_keeps_mentions_words_and_types(tmp_path_factory, texts):
    def kept(text):
        mentions = text.mentions and [
            ("".join(text.text[each.start : each.end].split()), each.type) for each in outermost(text.mentions)
        ]
        return text.id, "".join(text.text.split()), mentions

    assert list(map(kept, read_back(tmp_path_factory.getbasetemp(), "conll", texts))) == list(map(kept, texts))


def test_spacy_keeps_links(tmp_path):
    mentions = [Mention(0, 1, "A", "Ada Lovelace"), Mention(2, 3, "B", wikidata="Q60"), Mention(4, 5, "C")]
    [text] = read_back(tmp_path, "spacy", [Text("1", "a b c", mentions=mentions)])
    assert text.mentions == mentions

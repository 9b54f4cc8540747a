"""The NLTK and transformer taggers, with small fakes in place of their models."""

import re
import sys
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import nltk
import numpy as np
import pytest

from corpus.errors import Refusal
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers import Tagger, load_base
from kb.taggers.chunker import ChunkTagger

LABELS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-MISC", "B-drug"]
# Pieces of up to four letters. The "or" that ends "Okafor" must not decide its label.
PIECES = {"Ada": "B-PER", "Okaf": "I-PER", "Lago": "B-LOC", "Yule": "B-MISC", "zorp": "B-drug"}


def names(tagger: Tagger, text: str, known: tuple[Mention, ...] = ()) -> list[tuple[str, str]]:
    return [(text[m.start : m.end], m.type) for m in tagger.tag([Tokens(text)], [known])[0]]


class Tokenizer:
    is_fast, model_max_length, pad_token_id = True, 16, 0

    def __call__(self, texts: list[str], max_length: int, stride: int, **_: bool) -> dict[str, list[Any]]:
        self.seen = texts
        windows: dict[str, list[Any]] = {"input_ids": [], "offset_mapping": [], "overflow_to_sample_mapping": []}
        for number, text in enumerate(texts):
            pieces = list(re.finditer(r"\w{1,4}|\S", text))
            for at in range(0, max(len(pieces) - stride, 1), max_length - 2 - stride):
                window = pieces[at : at + max_length - 2]
                windows["input_ids"].append([0, *(LABELS.index(PIECES.get(p[0], "O")) for p in window), 0])
                windows["offset_mapping"].append([(0, 0), *(p.span() for p in window), (0, 0)])
                windows["overflow_to_sample_mapping"].append(number)
        return windows


class Model:
    config = SimpleNamespace(id2label=dict(enumerate(LABELS)))
    certainty = 10

    def eval(self) -> "Model":
        return self

    def __call__(self, input_ids: Any, attention_mask: Any) -> SimpleNamespace:
        assert input_ids.shape[1] <= Tokenizer.model_max_length
        return SimpleNamespace(logits=np.eye(len(LABELS))[input_ids] * self.certainty)


@pytest.fixture
def hub(monkeypatch: pytest.MonkeyPatch) -> SimpleNamespace:
    hub = SimpleNamespace(tokenizer=Tokenizer(), model=Model(), cached=True, online=True, missing=[])

    def model(name: str, local_files_only: bool = False, **_: bool) -> tuple[Model, dict[str, list[str]]]:
        if not (hub.cached if local_files_only else hub.online):
            raise OSError("No connection.\nMore advice.")
        return hub.model, {"missing_keys": hub.missing}

    transformers = SimpleNamespace(
        AutoModelForTokenClassification=SimpleNamespace(from_pretrained=model),
        AutoTokenizer=SimpleNamespace(from_pretrained=lambda name, **_: hub.tokenizer),
        logging=SimpleNamespace(set_verbosity_error=lambda: None),
    )
    monkeypatch.setitem(sys.modules, "transformers", transformers)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(inference_mode=nullcontext, from_numpy=np.asarray))
    return hub


def test_transformer_labels_become_whole_words_of_the_projects_types(hub: SimpleNamespace) -> None:
    tagger = load_base("transformer", "a/model")
    assert names(tagger, "🎉 Ada Okafor's Lagos Lagos Yule zorpam") == [
        ("Ada Okafor", "PERSON"),
        ("Lagos", "LOCATION"),
        ("Lagos", "LOCATION"),
        ("Yule", "OTHER"),
        ("zorpam", "DRUG"),
    ]
    assert names(tagger, "Ada in Lagos", (Mention(0, 3, "OTHER"),)) == [("Lagos", "LOCATION")]
    assert names(tagger, "") == []


def test_transformer_reads_a_post_respelt(hub: SimpleNamespace) -> None:
    found = names(load_base("transformer", "a/model"), "@AdaOkafor_9, @zq LOVES #Lagos! https://t.co/Ada")
    assert hub.tokenizer.seen == ["Ada Okafor, zq Loves Lagos!"]
    assert found == [("AdaOkafor_9", "PERSON"), ("zq", "PERSON"), ("Lagos", "LOCATION")]


def test_transformer_reads_long_texts_in_windows(hub: SimpleNamespace) -> None:
    assert names(load_base("transformer", "a/model"), "so Ada Okafor left " * 40) == [("Ada Okafor", "PERSON")] * 40


def test_transformer_drops_its_doubtful_mentions(hub: SimpleNamespace) -> None:
    hub.model.certainty = 2
    assert names(load_base("transformer", "a/model"), "Ada in Lagos") == []


def test_transformer_says_when_it_fetches(hub: SimpleNamespace, capsys: pytest.CaptureFixture[str]) -> None:
    load_base("transformer", "a/model")
    assert not capsys.readouterr().err
    hub.cached = False
    load_base("transformer", "a/model")
    assert "Fetching the model a/model" in capsys.readouterr().err


def test_transformer_says_what_is_missing(hub: SimpleNamespace, monkeypatch: pytest.MonkeyPatch) -> None:
    hub.tokenizer.is_fast = False
    with pytest.raises(Refusal, match="gives no offsets"):
        load_base("transformer", "a/model")
    hub.missing = ["classifier.weight"]
    with pytest.raises(Refusal, match="not trained to classify tokens"):
        load_base("transformer", "a/model")
    hub.cached = hub.online = False
    with pytest.raises(Refusal, match=r"a/model cannot be loaded \(No connection\)"):
        load_base("transformer", "a/model")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(Refusal, match=r'needs torch: run pip install "\.\[transformer\]"'):
        load_base("transformer", "a/model")


def test_nltk_says_what_is_missing(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", lambda package: False)
    with pytest.raises(Refusal, match=r"averaged_perceptron_tagger_eng is missing.*nltk\.downloader.*NLTK_DATA"):
        load_base("nltk", "")


def test_nltk_chunks_are_placed_and_vetted() -> None:
    def parse(words: list[tuple[str, str]]) -> nltk.Tree:
        chunks = [("GPE", 0, 1), ("PERSON", 2, 4), ("GPE", 6, 7)]
        happy, maria, lagos = (nltk.Tree(label, words[first:end]) for label, first, end in chunks)
        return nltk.Tree("S", [happy, words[1], maria, *words[4:6], lagos, *words[7:]])

    parts_of_speech = SimpleNamespace(tag=lambda words: [(word, "NN") for word in words])
    tagger = ChunkTagger(parts_of_speech, SimpleNamespace(parse=parse))
    assert names(tagger, 'Happy "Maria  Okafor" in #Lagos @zq') == [
        ("Maria  Okafor", "PERSON"),
        ("Lagos", "LOCATION"),
        ("zq", "PERSON"),
    ]
    assert names(tagger, " ") == []

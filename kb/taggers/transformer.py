"""Any Hugging Face token-classification model as a tagger."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.errors import Refusal
from corpus.records import Mention
from corpus.tokens import Tokens
from kb.taggers.handles import with_handles
from kb.taggers.protocol import LIKELY, beside, project_type
from kb.taggers.reading import Reading, Run
from kb.taggers.respelling import Respelling

_LONGEST_WINDOW = 512
_BATCH_PIECES = 2048
_CHUNK_TEXTS = 512
# Such models are overconfident on posts: a mention is right half the time at the first chance, and at best this often.
_EVEN_ODDS = 0.75
_CEILING = 0.85


def load_transformer(name: str) -> "TransformerTagger":
    try:
        import torch
        from transformers import AutoModelForTokenClassification, AutoTokenizer, logging
    except ImportError as error:
        raise Refusal(
            f"The transformer tagger needs {error.name or 'torch and transformers'}: "
            'run pip install ".[transformer]" in your clone of Byname.'
        ) from None

    # Its report on unused weights means nothing to a user.
    logging.set_verbosity_error()

    def load(**options: bool) -> tuple[Any, Any, Any]:
        model, report = AutoModelForTokenClassification.from_pretrained(name, output_loading_info=True, **options)
        return AutoTokenizer.from_pretrained(name, **options), model, report

    try:
        try:
            tokenizer, model, report = load(local_files_only=True)
        except (OSError, ValueError):
            print(f"Fetching the model {name}, once.", file=sys.stderr)
            tokenizer, model, report = load()
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Refusal(
            f"The model {name} cannot be loaded ({cause}): check its name and the connection to huggingface.co, "
            "or set the project's transformer to a folder that holds the model."
        ) from None
    if any("classifier" in weight for weight in report["missing_keys"]):
        raise Refusal(f"{name} is not trained to classify tokens: choose a model such as dslim/bert-base-NER.")
    if not tokenizer.is_fast:
        raise Refusal(f"The tokenizer of {name} gives no offsets: choose a model that has a tokenizer.json.")
    return TransformerTagger(tokenizer, model.eval(), torch)


class TransformerTagger:
    def __init__(self, tokenizer: Any, model: Any, torch: Any) -> None:
        self._tokenizer, self._model, self._torch = tokenizer, model, torch
        self._window = min(
            _LONGEST_WINDOW, tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", sys.maxsize)
        )
        labels = [_read_label(label) for _, label in sorted(model.config.id2label.items())]
        self._types = ["", *sorted({kind for _, kind in labels} - {""})]
        # Sums the model's labels by type, since it is often sure of a type and unsure between B- and I-.
        self._by_type = np.array([[kind == column for column in self._types] for _, kind in labels], dtype=float)
        self._opens = np.array([opens for opens, _ in labels])

    def tag(self, texts: Sequence[Tokens], known: Sequence[Sequence[Mention]]) -> list[list[Mention]]:
        found: list[list[Mention]] = []
        for at in range(0, len(texts), _CHUNK_TEXTS):
            readings = list(map(Reading, texts[at : at + _CHUNK_TEXTS]))
            found += map(self._mentions, readings, self._chances(list(map(Respelling, readings))))
        return list(map(beside, known, found))

    def _chances(self, texts: list[Respelling]) -> list[dict[int, list[NDArray[Any]]]]:
        """By word, each part's chances of each label: at its first piece, in the window where that is most central."""
        windows = self._tokenizer(
            [text.text for text in texts],
            truncation=True,
            max_length=self._window,
            stride=self._window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        best: list[dict[int, tuple[tuple[int, int], NDArray[Any]]]] = [{} for _ in texts]
        for window, rows in self._run(windows["input_ids"]):
            number, offsets = windows["overflow_to_sample_mapping"][window], windows["offset_mapping"][window]
            for piece, (start, end) in enumerate(offsets):
                rank = (-end, min(piece, len(offsets) - piece))
                for part in texts[number].touched(start, end):
                    if part not in best[number] or rank > best[number][part][0]:
                        best[number][part] = (rank, rows[piece])
        chances: list[dict[int, list[NDArray[Any]]]] = [{} for _ in texts]
        for text, parts, words in zip(texts, best, chances, strict=True):
            for part in sorted(parts):
                words.setdefault(text.owners[part], []).append(parts[part][1])
        return chances

    def _run(self, windows: list[list[int]]) -> Iterator[tuple[int, NDArray[Any]]]:
        # Windows of like length share a batch, so that little is spent on padding.
        waiting = sorted(range(len(windows)), key=lambda window: len(windows[window]), reverse=True)
        while waiting:
            width = max(len(windows[waiting[0]]), 1)
            batch, waiting = waiting[: _BATCH_PIECES // width], waiting[_BATCH_PIECES // width :]
            ids = np.full((len(batch), width), self._tokenizer.pad_token_id or 0, dtype=np.int64)
            mask = np.zeros_like(ids)
            for row, window in enumerate(batch):
                ids[row, : len(windows[window])] = windows[window]
                mask[row, : len(windows[window])] = 1
            with self._torch.inference_mode():
                output = self._model(input_ids=self._torch.from_numpy(ids), attention_mask=self._torch.from_numpy(mask))
            logits = np.array(output.logits.tolist())
            odds = np.exp(logits - logits.max(axis=2, keepdims=True))
            yield from zip(batch, odds / odds.sum(axis=2, keepdims=True), strict=True)

    def _mentions(self, reading: Reading, chances: dict[int, list[NDArray[Any]]]) -> list[Mention]:
        runs: list[Run] = []
        for at, rows in chances.items():
            by_type = sum(rows[1:], rows[0]) @ self._by_type / len(rows)
            kind, chance = self._types[by_type.argmax()], float(by_type.max())
            if not kind:
                continue
            first = at
            handles = "@" in (reading.words[at].sigil, reading.words[at - 1].sigil)
            if runs and runs[-1][1:3] == (at - 1, kind) and not self._opens[rows[0].argmax()] and not handles:
                first, _, _, so_far = runs.pop()
                chance = min(chance, so_far)
            runs.append((first, at, kind, chance))
        likely = (
            (first, last, kind, round(LIKELY + (_CEILING - LIKELY) * (chance - _EVEN_ODDS) / (1 - _EVEN_ODDS), 3))
            for first, last, kind, chance in runs
            if round(chance, 2) > _EVEN_ODDS and any(word.text[0].isalnum() for word in reading.words[first : last + 1])
        )
        return with_handles(reading, reading.mentions(likely))


def _read_label(label: str) -> tuple[bool, str]:
    """Whether the label opens a mention, and its type, which is empty outside mentions."""
    if label[1:2] in ("-", "_") and label[0] in "BIESLU":
        return label[0] in "BSU", project_type(label[2:])
    return False, "" if label == "O" else project_type(label)

"""The consensus over files from any tool, with no database."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats import read_texts
from corpus.formats.native import read_answers
from corpus.names import key
from corpus.records import Answer, Text
from scoring.consensus import fit, infer
from scoring.verdicts import Case

_BATCH = 2000


def read_cases(texts_path: Path, answers_path: Path, encoding: str = "utf-8") -> list[Case]:
    return _cases(_by_id(texts_path, encoding), answers_path, encoding)


def aggregate(texts_path: Path, answers_path: Path, reference_path: Path | None, encoding: str) -> Iterator[Text]:
    """Every text, with its labels if it has any answers."""
    texts = _by_id(texts_path, encoding)
    cases = _cases(texts, answers_path, encoding)
    extra = _add_reference(cases, reference_path, encoding) if reference_path else []
    _unify_types(cases + extra)
    model = fit([case for case in cases + extra if case.answers or case.reference is not None])
    for first in range(0, len(cases), _BATCH):
        batch = cases[first : first + _BATCH]
        for case, verdict in zip(batch, infer(model, batch), strict=True):
            if case.reference is not None:
                yield replace(texts[case.id], status="reference", mentions=case.reference)
            else:
                yield replace(texts[case.id], status=None, mentions=verdict.labels() if case.answers else None)


def _by_id(path: Path, encoding: str) -> dict[str, Text]:
    texts: dict[str, Text] = {}
    for text in read_texts(path, encoding):
        if texts.setdefault(text.id, text).text != text.text:
            raise Refusal(f"{path}: two different texts have the id {text.id!r}; give each its own.")
    if not texts:
        raise Refusal(f"There are no texts in {path}.")
    return texts


def _cases(texts: dict[str, Text], answers_path: Path, encoding: str) -> list[Case]:
    # A tool that saves each edit has a line for each, and a repeated answer must count once.
    said: dict[str, dict[object, Answer]] = {text_id: {} for text_id in texts}
    for answer in read_answers(answers_path, {text.id: text.text for text in texts.values()}, encoding):
        said[answer.text_id][answer.player, answer.vote and tuple(answer.vote.options)] = answer
    if not any(said.values()):
        raise Refusal(f"There are no answers in {answers_path}.")
    return [
        Case(text.id, text.text, list(said[text.id].values()), text.mentions if text.status == "reference" else None)
        for text in texts.values()
    ]


def _add_reference(cases: list[Case], path: Path, encoding: str) -> list[Case]:
    """Returns the reference texts that are not among the cases. They still teach what a mention looks like."""
    reference = {text.id: text for text in _by_id(path, encoding).values() if text.mentions is not None}
    if not reference:
        raise Refusal(f'No text in {path} has "mentions", so none can be reference.')
    for case in cases:
        if text := reference.pop(case.id, None):
            if text.text != case.text:
                raise Refusal(
                    f"{path}: the text with the id {case.id!r} is not the one that was answered; mend the id."
                )
            case.reference = text.mentions
    return [Case(text.id, text.text, [], text.mentions) for text in reference.values()]


def _unify_types(cases: Iterable[Case]) -> None:
    """Types that differ only in letter case or punctuation take the spelling that came first."""
    spellings: dict[str, str] = {}
    for case in cases:
        for mentions in (*(answer.mentions for answer in case.answers), case.reference or []):
            for index, mention in enumerate(mentions):
                if (type := spellings.setdefault(key(mention.type) or mention.type, mention.type)) != mention.type:
                    mentions[index] = replace(mention, type=type)

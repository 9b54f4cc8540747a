"""JSON Lines for Hugging Face `datasets`, which needs each column to keep one type."""

from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile

from msgspec import Struct

from corpus.formats.writers.words import Words
from corpus.formats.writers.writer import JSON_LINES, Writer, encode, json_line
from corpus.records import Text

# Well within the first 10 MB, from which `datasets` takes the types.
_SURELY_SEEN = 1 << 20


class _Mention(Struct, gc=False):
    start: int
    end: int
    type: str
    token_start: int
    token_end: int  # exclusive
    entity: str
    entity_id: str
    wikidata: str
    confidence: float


class _Row(Struct, gc=False):
    id: str
    text: str
    reply_to: str
    status: str
    tokens: list[str]
    ner_tags: list[str] | None
    mentions: list[_Mention] | None
    # As JSON, since its keys and types differ from text to text.
    meta: str


def _line(text: Text) -> bytes:
    cut, meta = Words(text), encode(text.meta).decode()
    row = _Row(text.id, text.text, text.reply_to or "", text.status or "", cut.words, None, None, meta)
    if text.mentions is not None:
        row.ner_tags = cut.tags()
        row.mentions = [
            _Mention(
                m.start,
                m.end,
                m.type,
                cut.before[m.start],
                cut.before[m.end],
                m.entity or "",
                m.entity_id or "",
                m.wikidata or "",
                1.0 if m.confidence is None else float(m.confidence),
            )
            for m in text.mentions
        ]
    return json_line(row)


def _chunks(texts: Iterable[Text]) -> Iterator[bytes]:
    """If the first mention comes too late to give its column a type, its text moves to the top."""
    texts = iter(texts)
    with SpooledTemporaryFile(_SURELY_SEEN) as held:
        for text in texts:
            if text.mentions and held.tell() > _SURELY_SEEN:
                yield _line(text)
            else:
                held.write(_line(text))
            if text.mentions:
                break
        held.seek(0)
        yield from iter(partial(held.read, 1 << 16), b"")
    yield from map(_line, texts)


WRITER = Writer(
    "Hugging Face datasets",
    ".jsonl",
    JSON_LINES,
    _chunks,
    "Offsets count Unicode code points; `end` and `token_end` are exclusive. Of mentions that overlap, `ner_tags` "
    "(IOB2) has the longest and `mentions` has all. Both are null for an unlabelled text.",
)

"""Mastodon's statuses, alone, in a timeline or in a thread's context."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from msgspec import Struct, convert

from corpus.formats.native import as_id
from corpus.formats.readers.posts import present
from corpus.formats.readers.source import Source
from corpus.records import Text

_LISTS = ("ancestors", "descendants", "statuses")
_BLOCKS = {"p": "\n\n", "blockquote": "\n\n", "pre": "\n\n", "li": "\n"}


class _Account(Struct):
    acct: str | None = None


class _Status(Struct):
    id: str | int | None = None
    content: str | None = None
    in_reply_to_id: str | int | None = None
    reblog: "_Status | None" = None
    account: _Account | None = None
    created_at: str | None = None
    language: str | None = None
    url: str | None = None
    spoiler_text: str | None = None


class _Words(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.words = ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.words += "\n"
        elif tag in _BLOCKS and self.words:
            self.words = self.words.rstrip("\n") + _BLOCKS[tag]

    def handle_data(self, data: str) -> None:
        self.words += data


def recognises(source: Source) -> bool:
    rows = (status for row in source.samples for status in _statuses(row)[:1] if isinstance(status, dict))
    return any(row.keys() >= {"content", "account", "in_reply_to_id"} for row in rows)


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(lambda value: map(_text, _statuses(value)), stream=True)


def _statuses(value: Any) -> list[Any]:
    lists = [value[name] for name in _LISTS if isinstance(value, dict) and isinstance(value.get(name), list)]
    return [status for each in lists for status in each] if lists else [value]


def _text(value: Any) -> Text | None:
    status = convert(value, _Status)
    # A boost has no words of its own, and replies point to the original.
    status = status.reblog or status
    if status.id is None:
        return None
    author = status.account.acct if status.account else None
    meta = present(author=author, created_at=status.created_at, lang=status.language, url=status.url)
    meta |= present(content_warning=status.spoiler_text)
    return Text(str(status.id), _Words(status.content or "").words, as_id(status.in_reply_to_id), meta=meta)

"""Bluesky: posts, search results, feeds, threads, repository records and Jetstream events."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from corpus.formats.readers.posts import present
from corpus.formats.readers.source import Source
from corpus.records import Text

_POST = "app.bsky.feed.post"
# The keys under which the API nests posts, parents first.
_NESTS = ("posts", "feed", "records", "thread", "reply", "root", "parent", "post", "replies")


class _Link(Struct):
    uri: str


class _Reply(Struct):
    parent: _Link


class _Record(Struct, rename="camel"):
    text: str = ""
    reply: _Reply | None = None
    created_at: str | None = None
    langs: list[str] | None = None


class _Author(Struct):
    handle: str | None = None


class _Post(Struct):
    uri: str
    record: _Record | None = None
    value: _Record | None = None
    author: _Author | None = None


def recognises(source: Source) -> bool:
    return any("text" not in row and any(_posts(row)) for row in source.samples)


def read(source: Source) -> Iterator[Text]:
    def parse(value: Any) -> list[Text | None]:
        posts = {post["uri"]: post for post in _posts(value)}
        return [_text(convert(post, _Post)) for post in posts.values()] or [None]

    return source.json_texts(parse, stream=True)


def _posts(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for each in value:
            yield from _posts(each)
    elif isinstance(value, dict):
        if isinstance(commit := value.get("commit"), dict):
            value = commit | {"uri": f"at://{value.get('did')}/{commit.get('collection')}/{commit.get('rkey')}"}
        if isinstance(uri := value.get("uri"), str) and _POST in uri and (value.get("record") or value.get("value")):
            yield value
        else:
            yield from _posts([value[name] for name in _NESTS if name in value])


def _text(post: _Post) -> Text:
    record = post.record or post.value or _Record()
    author, lang = post.author.handle if post.author else None, record.langs[0] if record.langs else None
    meta = present(author=author, created_at=record.created_at, lang=lang)
    return Text(post.uri, record.text, record.reply.parent.uri if record.reply else None, meta=meta)

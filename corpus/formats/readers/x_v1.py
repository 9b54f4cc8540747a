"""X API v1.1: posts, search results and stream lines."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from corpus.formats.native import as_id
from corpus.formats.readers.posts import present, x_words
from corpus.formats.readers.source import Source
from corpus.records import Text


class _Extended(Struct):
    full_text: str = ""


class _User(Struct):
    screen_name: str | None = None


class _Post(Struct):
    id: str | int | float | None = None
    id_str: str | None = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: _Extended | None = None
    retweeted_status: "_Post | None" = None
    in_reply_to_status_id: str | int | float | None = None
    in_reply_to_status_id_str: str | None = None
    user: _User | str | None = None
    created_at: str | None = None
    lang: str | None = None

    def words(self) -> str:
        return (self.extended_tweet.full_text if self.extended_tweet else "") or self.full_text or self.text or ""


def recognises(source: Source) -> bool:
    return any(
        ("statuses" in row and "search_metadata" in row) or ("id_str" in row and ("full_text" in row or "text" in row))
        for row in source.samples
    )


def read(source: Source) -> Iterator[Text]:
    return source.json_texts(_parse, stream=True)


def _parse(value: Any) -> Iterator[Text | None]:
    statuses = value.get("statuses") if isinstance(value, dict) else None
    return map(parse_post, statuses if isinstance(statuses, list) else [value])


def parse_post(value: Any) -> Text | None:
    post = convert(value, _Post)
    if not (post_id := post.id_str or as_id(post.id)):
        return None
    author = post.user.screen_name if isinstance(post.user, _User) else post.user
    return Text(
        post_id,
        x_words(post.words(), post.retweeted_status.words() if post.retweeted_status else ""),
        post.in_reply_to_status_id_str or as_id(post.in_reply_to_status_id),
        meta=present(author=author, created_at=post.created_at, lang=post.lang),
    )

"""X API v2: pages, stream lines, and the posts that twarc flattens."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert, field

from corpus.formats.readers.posts import present, x_words
from corpus.formats.readers.source import Row, Source
from corpus.records import Text

_MARKS = ("__twarc", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts")


class _Note(Struct):
    text: str = ""


class _Author(Struct):
    id: str | int = ""
    username: str | None = None


class _Post(Struct):
    id: str | int
    text: str | None = None
    # Only in a reference to another post, which twarc fills with that post.
    type: str = ""
    note_tweet: _Note | None = None
    note_post: _Note | None = None
    referenced_tweets: "list[_Post] | None" = None
    referenced_posts: "list[_Post] | None" = None
    author: _Author | None = None
    author_id: str | int | None = None
    created_at: str | None = None
    lang: str | None = None

    def words(self) -> str:
        note = self.note_tweet or self.note_post
        return (note.text if note else "") or self.text or ""

    def referenced(self, type: str, known: "dict[str | int, _Post]") -> "_Post | None":
        found = (each for each in self.referenced_tweets or self.referenced_posts or () if each.type == type)
        return next((known.get(each.id, each) for each in found), None)


class _Includes(Struct):
    tweets: list[_Post] = []
    posts: list[_Post] = []
    users: list[_Author] = []


class _Page(Struct):
    data: list[_Post] | _Post | None = None
    includes: _Includes = field(default_factory=_Includes)
    errors: list[Any] = []


def recognises(source: Source) -> bool:
    return any(map(_is_v2, source.samples))


def _is_v2(row: Row) -> bool:
    if "text" in row or "data" not in row:
        return any(mark in row for mark in _MARKS) or row.keys() >= {"author_id", "conversation_id"}
    data = row["data"]
    post = data[0] if data and isinstance(data, list) else data
    if not (isinstance(post, dict) and "text" in post and str(post.get("id")).isdigit()):
        return False
    return "author_id" in post or _is_v2(post) or bool(row.keys() & {"includes", "meta", "matching_rules", "__twarc"})


def read(source: Source) -> Iterator[Text]:
    # A parent comes again with each reply to it.
    parents: set[str | int] = set()

    def parse(value: Any) -> Iterator[Text | None]:
        page = _Page(convert(value, _Post)) if isinstance(value, dict) and "text" in value else convert(value, _Page)
        if page.data is None:
            yield from [None] * max(len(page.errors), 1)
            return
        posts = page.data if isinstance(page.data, list) else [page.data]
        known = {post.id: post for post in (*page.includes.tweets, *page.includes.posts)}
        names = {user.id: user.username for user in page.includes.users}
        own = {post.id for post in posts}
        for post in posts:
            parent = post.referenced("replied_to", known)
            if parent and parent.words() and parent.id not in own and parent.id not in parents:
                parents.add(parent.id)
                yield _text(parent, known, names)
            if post.id not in parents:
                yield _text(post, known, names)
        # Posts that were asked for by id, and are gone.
        yield from (None for error in page.errors if isinstance(error, dict) and error.get("parameter") == "ids")

    return source.json_texts(parse, stream=True)


def _text(post: _Post, known: dict[str | int, _Post], names: dict[str | int, str | None]) -> Text:
    parent, retweeted = post.referenced("replied_to", known), post.referenced("retweeted", known)
    author = post.author.username if post.author else names.get(post.author_id or "")
    return Text(
        str(post.id),
        x_words(post.words(), retweeted.words() if retweeted else ""),
        str(parent.id) if parent else None,
        meta=present(author=author, author_id=post.author_id, created_at=post.created_at, lang=post.lang),
    )

"""Runs of a post's words, as a browser has them."""

from typing import NamedTuple

from game.messages import Mark, Post, Spot

LONGEST_LINE = 200


class Reading(NamedTuple):
    first: int
    last: int
    type: str


Span = Reading | Spot | Mark


def reading_of(spot: Spot) -> Reading:
    return Reading(spot.first, spot.last, spot.type)


def overlap(one: Span, other: Span) -> bool:
    return one.first <= other.last and other.first <= one.last


def words_of(post: Post, first: int, last: int) -> str:
    """The marked words, as the browser puts them in the search box."""
    if first < last and post.words[first] in ("@", "#"):
        first += 1
    words = post.words[first] + "".join(post.gaps[at] + post.words[at] for at in range(first + 1, last + 1))
    return words[:LONGEST_LINE]

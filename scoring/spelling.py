"""Whether two players who typed a new entity's name meant the same name."""

from corpus.names import fold


def same_name(one: str, other: str) -> bool:
    return fold(one).removeprefix("the ") == fold(other).removeprefix("the ")

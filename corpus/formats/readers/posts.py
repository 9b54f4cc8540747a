"""What the readers of social networks share. Their records are declared as structs, which checks their shape."""

import re
from typing import Any

_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_RETWEET = re.compile(r"RT @\w+: ")


def present(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def x_words(words: str, retweeted: str = "") -> str:
    """X escapes only three characters, and cuts retweets short."""
    if retweeted and words.endswith("…") and (lead := _RETWEET.match(words)):
        words = lead[0] + retweeted
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], words)

"""Wikidata ids, as people paste them."""

import re

_PASTED = re.compile(
    r"(?:(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:wiki/(?:Special:Entity(?:Page|Data)/)?|entity/)|wd:)?"
    r"(Q[1-9][0-9]*)(?:\.\w+)?/?(?:[?#].*)?",
    re.IGNORECASE,
)


def wikidata_id(pasted: str) -> str | None:
    """Q90, from itself or from its page or entity URL."""
    return found[1].upper() if (found := _PASTED.fullmatch(pasted.strip())) else None

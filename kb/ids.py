"""Entities' ids. Each derives from how the entity first came to be known, so a rebuild gives the same ids."""

from hashlib import blake2b

from corpus.names import key
from corpus.records import Mention


def _id(*origin: object) -> str:
    return "e" + blake2b("\n".join(map(str, origin)).encode(), digest_size=7).hexdigest()


def given_id(name: str, type: str, wikidata: str | None, description: str = "") -> str:
    """For an entity from a researcher's file, where namesakes differ in their descriptions."""
    return _id("wikidata", wikidata) if wikidata else _id("given", key(name) or name, type, description)


def found_id(mention: Mention, wording: str, text_id: str) -> str:
    """For an entity that players proposed. Equal names alone never merge two entities.

    One wording read as one other name is the same entity in any text. A name that is only the words is this text's own.
    """
    name = key(mention.entity or "")
    return _id("found", name, mention.type, key(wording), text_id if name == key(wording) else "")

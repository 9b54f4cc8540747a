"""What every text, mention and entity must satisfy, from whichever format it came."""

import re
from hashlib import blake2b

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.records import Alias, Entity, Mention, Text
from corpus.wikidata import wikidata_id

LONGEST_TEXT = 30_000
LONGEST_ID = 500
LONGEST_NAME = 300
LONGEST_TYPE = 100
LONGEST_DESCRIPTION = 2000

_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s\0]{1,2000}", re.IGNORECASE)


def checked_text(text: Text) -> Text:
    """The text with an id and tidy mentions. Its words are never changed."""
    if not text.text.strip():
        raise Refusal("the text is empty; fill it in or remove it")
    if len(text.text) > LONGEST_TEXT:
        raise Refusal(f"the text is over {LONGEST_TEXT:,} characters; split it into paragraphs")
    if len(text.id) > LONGEST_ID:
        raise Refusal(f"the id is over {LONGEST_ID} characters; shorten it")
    # An id made from the content lets a second import of the same file add nothing.
    text.id = text.id or blake2b(f"{text.reply_to}\n{text.text}".encode(), digest_size=8).hexdigest()
    if text.mentions:
        text.mentions = checked_mentions(text.text, text.mentions)
    return text


def checked_mentions(text: str, mentions: list[Mention]) -> list[Mention]:
    """The mentions in order, once each, without spaces at their edges."""
    if not mentions:
        return mentions
    return sorted(dict.fromkeys(_checked(text, mention) for mention in mentions), key=lambda m: (m.start, m.end))


def _checked(text: str, mention: Mention) -> Mention:
    start, end = mention.start, mention.end
    words = text[start:end]
    if not 0 <= start < end <= len(text) or not words.strip():
        raise Refusal(
            f"the mention [{start}, {end}) holds no words of this text of {len(text)} characters; "
            "offsets count code points from 0, end exclusive"
        )
    if not 0 < len(mention.type.strip()) <= LONGEST_TYPE:
        raise Refusal(f"the mention [{start}, {end}) needs a type of 1 to {LONGEST_TYPE} characters")
    if len(mention.entity or "") > LONGEST_NAME or len(mention.entity_id or "") > LONGEST_TYPE:
        raise Refusal(f"the entity of the mention [{start}, {end}) has too long a name or id; shorten it")
    if words == words.strip() and mention.type == mention.type.strip() and mention.entity is None:
        return mention
    return replace(
        mention,
        start=end - len(words.lstrip()),
        end=start + len(words.rstrip()),
        type=mention.type.strip(),
        entity=(mention.entity or "").strip() or None,
    )


def checked_entity(entity: Entity) -> Entity:
    """The entity with each of its strings on one line, and a bare Wikidata id."""
    entity.name, entity.description = _line(entity.name), _line(entity.description)
    entity.type, entity.entity_id = _line(entity.type) or "OTHER", _line(entity.entity_id or "") or None
    if not 0 < len(entity.name) <= LONGEST_NAME:
        raise Refusal(f"the entity needs a name of 1 to {LONGEST_NAME} characters")
    if max(len(entity.type), len(entity.entity_id or "")) > LONGEST_TYPE:
        raise Refusal(f"the type or the id is over {LONGEST_TYPE} characters; shorten it")
    if len(entity.description) > LONGEST_DESCRIPTION:
        raise Refusal(f"the description is over {LONGEST_DESCRIPTION:,} characters; shorten it")
    entity.url = entity.url.strip()
    if entity.url and not _WEB_ADDRESS.fullmatch(entity.url):
        raise Refusal(f"{entity.url[:80]!r} is no web address; start it with http:// or https://, with no spaces")
    pasted = (entity.wikidata or "").strip()
    entity.wikidata = wikidata_id(pasted) if pasted else None
    if pasted and not entity.wikidata:
        raise Refusal(f"{pasted[:80]!r} is no Wikidata id; write one like Q90, or leave it out")
    entity.aliases = [_checked_alias(alias) for alias in entity.aliases]
    return entity


def _checked_alias(alias: Alias | str) -> Alias | str:
    wording = _line(alias if isinstance(alias, str) else alias.alias)
    if len(wording) > LONGEST_NAME:
        raise Refusal(f"the alias {wording[:40]!r}… is over {LONGEST_NAME} characters; shorten it")
    return wording if isinstance(alias, str) else Alias(wording, [*filter(None, map(_line, alias.notes))], alias.texts)


def _line(words: str) -> str:
    return " ".join((words if words.isprintable() else _CONTROLS.sub("", words)).split())

"""What every text and mention must satisfy, from whichever format it came."""

from hashlib import blake2b

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.records import Mention, Text

LONGEST_TEXT = 30_000
LONGEST_ID = 500
LONGEST_NAME = 300
LONGEST_TYPE = 100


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

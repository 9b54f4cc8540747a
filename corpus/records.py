"""The records that files, the game and the consensus share. Their fields are the keys of the native format."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.json import Decoder

Status = Literal["open", "finished", "disputed", "reference"]

DEFAULT_TYPES = ("PERSON", "ORGANIZATION", "LOCATION", "OTHER")
PERSON_TYPES = ("PERSON", "PER")
# A label raises the expected F-measure once its chance passes half of that measure.
WORTH_A_LABEL = 0.36


def is_person(type: str) -> bool:
    return type.upper() in PERSON_TYPES


class Mention(Struct, frozen=True, omit_defaults=True, gc=False):
    """A span of a text, in code points with the end exclusive: a player's mark, a hint or a label."""

    start: int
    end: int
    type: str
    entity: str | None = None
    entity_id: str | None = None
    wikidata: str | None = None
    # Labels only: that span and type are right, and that the link is right if they are.
    confidence: float | None = None
    link_confidence: float | None = None
    # None where the tool did not ask.
    sure: bool | None = None
    # A new entity whose name is just the marked words, which may or may not be its full name.
    copied: bool = False
    # A hint that the dealer made up, to see who accepts hints unread.
    decoy: bool = False
    note: str = ""
    description: str = ""
    url: str = ""

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


# For the columns that hold a text's labels, hints or guesses.
MENTIONS = Decoder(list[Mention])


class Text(Struct, omit_defaults=True):
    id: str
    # Empty only in an export that leaves the words out.
    text: str = ""
    reply_to: str | None = None
    status: Status | None = None
    # None means unlabelled; an empty list means that the text has no names.
    mentions: list[Mention] | None = None
    meta: dict[str, Any] = {}


class Vote(Struct, frozen=True, gc=False):
    """A Choose round: rival readings of one mention, and the index of the one picked, or None for none of them."""

    options: list[Mention]
    choice: int | None


class Answer(Struct, omit_defaults=True, gc=False):
    """All that one player said in one round. With a vote, it says nothing of the rest of the text."""

    text_id: str
    player: str
    mentions: list[Mention]
    # None means that the player is a voice of their own.
    voice: str | None = None
    hints: list[Mention] = []
    # Shown as settled and not markable, so silence on them is no evidence.
    taboo: list[Mention] = []
    # Taboo mentions that the player disputed, and was then free to mark or leave out.
    challenged: list[Mention] = []
    # Time ran out: the marks count, the silence does not.
    partial: bool = False
    vote: Vote | None = None
    # In a round on two entities, which has no text and is not exported: whether they are one.
    same: bool | None = None
    # The text is in the blind sample, which gets no hints, no taboo and no early stop.
    blind: bool = False
    # The text's labels were known when it was dealt.
    check: bool = False
    comment: str = ""
    seconds: float | None = None
    simulated: bool = False


class Alias(Struct, omit_defaults=True):
    alias: str
    notes: list[str] = []
    # Ids of the texts in which it meant the entity.
    texts: list[str] = []


class Entity(Struct, omit_defaults=True):
    name: str
    type: str
    entity_id: str | None = None
    description: str = ""
    url: str = ""
    wikidata: str | None = None
    aliases: list[Alias | str] = []

"""A project's settings, with their defaults."""

from hashlib import blake2b
from typing import Annotated, Literal

from msgspec import Meta, Struct

from corpus.records import DEFAULT_TYPES

GUIDELINES = (
    "Mark every name and nickname of one particular person, organization, place or other thing. "
    "Skip pronouns, dates and words such as “French”.",
    "Leave out a leading “the” (Big Apple), unless it is part of a title (The Hobbit). Leave out @, # and ’s.",
    "Mark a handle as whoever owns it. Mark a hashtag only if the whole of it is a name.",
    "Teams, bands, companies and schools are organizations, and so is a city that stands for its team.",
    "Venues, buildings, rivers and planets are locations. Characters and gods are persons. "
    "Films, books, songs, events, awards and products are other.",
    "A long title is one mention. Give a new entity its full name: Michigan State University, not MSU.",
)
NOTICE = (
    "This game is part of a research project. Your answers and the time they take are stored, and may be published "
    "under a pseudonym. Other players see your name, answers and notes. You can stop at any time."
)

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=1000)]


class ProjectSettings(Struct, frozen=True):
    types: Annotated[tuple[str, ...], Meta(min_length=1, max_length=64)] = DEFAULT_TYPES
    guidelines: tuple[str, ...] = GUIDELINES
    notice: str = NOTICE
    rounds: Count = 8
    lobby_seconds: Annotated[float, Meta(ge=0, le=600)] = 5
    settle_confidence: Annotated[float, Meta(ge=0.5, le=0.99)] = 0.9
    settle_voices: Count = 2
    promote_voices: Count = 3
    most_answers: Count = 9
    blind_share: Share = 0.1
    blind_voices: Count = 3
    check_share: Share = 0.2
    # The share of Mark rounds in which a player's hints hold a decoy.
    decoy_share: Share = 0.25
    entry_test: bool = True
    # Whether posts with slurs or spam go only to players who opt in.
    screen_posts: bool = True
    paused: bool = False
    # Whether only staff, and those who came by a participant link or from Prolific, may play.
    participants_only: bool = False
    seed: int = 0
    tagger: Literal["builtin", "nltk", "transformer", "none"] = "builtin"
    transformer: str = "dslim/bert-base-NER"
    # Whether the KB's pages are open to everyone.
    published: bool = False

    @property
    def notice_version(self) -> str:
        return blake2b(self.notice.encode(), digest_size=6).hexdigest()

"""What excluding a member's answers would change, and what rests on them now."""

from msgspec import Struct

MOST_CHANGES = 50


class Change(Struct):
    """One label."""

    text_id: int
    text: str
    words: str
    type: str
    entity: str | None
    # The type and link that the same words would get instead.
    becomes: tuple[str, str] | None = None


class Effect(Struct):
    answers: int = 0
    texts: int = 0
    # The first MOST_CHANGES of `lost`, `gained` and `changed`.
    labels_lost: list[Change] = []
    labels_gained: list[Change] = []
    labels_changed: list[Change] = []
    lost: int = 0
    gained: int = 0
    changed: int = 0
    # Finished texts that go back into play.
    reopened: int = 0
    # Each a wording and its entity's name.
    aliases_lost: list[tuple[str, str]] = []
    # Other players whose points change.
    partners: int = 0
    # The names of entities that part again. The labels above do not show that.
    merges_undone: list[tuple[str, str]] = []
    # In a big project the model is not fitted again for a preview, and only the member's own texts are looked at.
    estimated: bool = False


class Resting(Struct):
    # Promoted aliases, each a wording and its entity's name.
    aliases: list[tuple[str, str]]
    # Those with a label that the member marked or chose.
    texts: int

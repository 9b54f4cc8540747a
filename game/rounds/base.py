"""What the match needs of any kind of round."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from msgspec import Struct

from corpus.records import Answer, Mention
from corpus.tokens import Tokens
from game.messages import AnyMove, Card, Post, Said, Spot, View
from kb.catalog import Entry


class Passage(Struct, dict=True):
    """A text as it was dealt."""

    id: int
    source_id: str
    body: str
    thread: list[str]
    blind: bool = False
    check: bool = False

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.body)

    def post(self) -> Post:
        return Post(self.tokens.words(), self.tokens.gaps(), self.thread)

    def spot(self, mention: Mention) -> Spot:
        first, last = self.tokens.positions(mention.start, mention.end)
        card = Card(mention.entity, mention.type, mention.entity_id, mention.description) if mention.entity else None
        return Spot(first, last, mention.type, card, mention.sure is False, mention.note)


class Recording(Struct):
    """An earlier player's answer, replayed as a partner."""

    name: str
    answer: Answer
    # It is the known answer, and nobody's own.
    key: bool = False


class Vocabulary(Struct):
    """What a move may name."""

    types: tuple[str, ...]
    entities: Mapping[str, Entry]


class Round(Struct, tag_field="kind"):
    recording: Recording | None

    @property
    def subject(self) -> int:
        """What nobody may get twice: a text's id, or minus the id of a pair of entities. 0 for a known text."""
        raise NotImplementedError

    def seconds(self) -> float:
        """The time limit."""
        raise NotImplementedError

    def view(self, seat: int) -> View:
        raise NotImplementedError

    def read(self, seat: int, move: AnyMove, vocabulary: Vocabulary) -> Answer:
        """The move as an answer, which the match then signs. Raises Refusal if it breaks the rules."""
        raise NotImplementedError

    def said(self, seat: int, answer: Answer) -> Said:
        """Anyone's answer, as this seat's screen shows it."""
        raise NotImplementedError

    def guess(self, seat: int) -> Said:
        """What the machine would have said."""
        raise NotImplementedError


class TextRound(Round):
    passage: Passage

    # The time limit: a base, and so much for each token, in seconds.
    pace: ClassVar[tuple[float, float]]

    @property
    def subject(self) -> int:
        return self.passage.id

    def seconds(self) -> float:
        base, per_token = self.pace
        return base + per_token * len(self.passage.tokens)

    def _answer(self, mentions: list[Mention]) -> Answer:
        return Answer(self.passage.source_id, "", mentions, blind=self.passage.blind, check=self.passage.check)

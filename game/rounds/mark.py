"""Mark: find the mentions in a post, and say what each refers to."""

from itertools import pairwise

from corpus.errors import Refusal
from corpus.names import key
from corpus.records import Answer, Mention
from game.messages import AnyMove, Mark, MarkMove, MarkView, Said
from game.rounds.base import TextRound, Vocabulary


class MarkRound(TextRound, tag="mark"):
    # One list for each seat.
    hints: list[list[Mention]]
    taboo: list[Mention]
    machine: list[Mention]

    pace = (45, 1.5)

    def view(self, seat: int) -> MarkView:
        spot = self.passage.spot
        return MarkView(self.passage.post(), [*map(spot, self.hints[seat])], [*map(spot, self.taboo)])

    def read(self, seat: int, move: AnyMove, vocabulary: Vocabulary) -> Answer:
        if not isinstance(move, MarkMove):
            raise Refusal("This is a Mark round: send marks or pass.")
        marks = sorted((self._mention(mark, vocabulary) for mark in move.marks), key=lambda mark: mark.start)
        if any(one.overlaps(other) for one, other in pairwise(marks)):
            raise Refusal("Two of your mentions overlap: remove one.")
        if any(index >= len(self.taboo) for index in move.challenges):
            raise Refusal("Only this round's taboo mentions can be challenged.")
        answer = self._answer(marks)
        answer.hints, answer.partial = [*map(_bare, self.hints[seat])], move.partial
        for index, taboo in enumerate(self.taboo):
            (answer.challenged if index in move.challenges else answer.taboo).append(_bare(taboo))
        if any(mark.overlaps(taboo) for mark in marks for taboo in answer.taboo):
            raise Refusal("One of your mentions overlaps a taboo mention: remove it, or challenge that one.")
        return answer

    def said(self, seat: int, answer: Answer) -> Said:
        # A recording may be older than the taboo.
        taboo = answer.taboo if answer.challenged else self.taboo
        return Said([self.passage.spot(mark) for mark in answer.mentions if not any(map(mark.overlaps, taboo))])

    def guess(self, seat: int) -> Said:
        return Said([*map(self.passage.spot, self.machine)])

    def _mention(self, mark: Mark, vocabulary: Vocabulary) -> Mention:
        tokens = self.passage.tokens
        if not mark.first <= mark.last < len(tokens):
            raise Refusal("A mention must run from one of this post's words to the same or a later one.")
        start, end = tokens.span(mark.first, mark.last)
        note = mark.note.strip()
        if mark.entity_id is not None:
            if mark.new or (entry := vocabulary.entities.get(mark.entity_id)) is None:
                raise Refusal("That entity is not in the knowledge base: search again, or add it as new.")
            return Mention(start, end, entry.type, entry.name, entry.id, entry.wikidata, sure=mark.sure, note=note)
        if mark.type not in vocabulary.types:
            raise Refusal(f"A mention needs one of the types {', '.join(vocabulary.types)}.")
        if mark.new is None:
            return Mention(start, end, mark.type, sure=mark.sure, note=note)
        name = " ".join(mark.new.name.split())
        if not key(name):
            raise Refusal("A new entity's name needs a letter or a digit.")
        return Mention(
            start,
            end,
            mark.type,
            name,
            sure=mark.sure,
            copied=key(name) == key(tokens.text[start:end]),
            note=note,
            description=mark.new.description.strip(),
            url=mark.new.url,
        )


def _bare(mention: Mention) -> Mention:
    """An answer keeps what was suggested, but not other players' notes."""
    return Mention(mention.start, mention.end, mention.type, mention.entity, mention.entity_id, decoy=mention.decoy)

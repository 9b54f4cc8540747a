"""Hiding from a player what other players typed, where it is offensive, muted or reported. No answer changes."""

from collections.abc import Mapping, Set

from msgspec import Struct, field
from msgspec.structs import replace

from corpus.screening import is_offensive
from game.messages import Card, ChooseView, MarkView, Partner, Said, SameView, Spot, View

HIDDEN_NAME = "A player"
HIDDEN_ENTITY = "(name hidden)"


class Reported(Struct):
    """What one player has reported, and is no longer shown."""

    members: set[int] = set()
    entities: set[str] = set()
    words: set[str] = set()


class Mask(Struct):
    """One player's. Unless they are given, nobody is muted, renamed or reported."""

    muted: Set[int] = frozenset()
    # Present names, which outrank those that a deal has frozen.
    names: Mapping[int, str] = {}
    reported: Reported = field(default_factory=Reported)

    def partner(self, partner: Partner, member_id: int | None) -> Partner:
        if member_id is None:
            return partner
        name = self.names.get(member_id, partner.name)
        return replace(partner, name=HIDDEN_NAME if self._silences(member_id) or self._hides(name) else name)

    def said(self, said: Said, member_id: int | None) -> Said:
        silenced = self._silences(member_id)
        return replace(said, marks=[self._spot(mark, silenced=silenced) for mark in said.marks])

    def view(self, view: View) -> View:
        if isinstance(view, MarkView):
            return MarkView(view.post, [*map(self._spot, view.hints)], [*map(self._spot, view.taboo)])
        if isinstance(view, ChooseView):
            return ChooseView(view.post, [*map(self._spot, view.options)])
        return SameView([replace(each, entity=self.card(each.entity)) for each in view.profiles])

    def card(self, card: Card, *, silenced: bool = False) -> Card:
        """What is in the KB was imported, or was screened on its way in. What is not is one player's typing."""
        if card.id is not None:
            return Card(HIDDEN_ENTITY, card.type, card.id) if card.id in self.reported.entities else card
        if silenced or self._hides(card.name):
            return Card(HIDDEN_ENTITY, card.type)
        return replace(card, description="") if self._hides(card.description) else card

    def _spot(self, spot: Spot, *, silenced: bool = False) -> Spot:
        entity = spot.entity and self.card(spot.entity, silenced=silenced)
        note = "" if silenced or self._hides(spot.note) else spot.note
        return spot if entity is spot.entity and note == spot.note else replace(spot, entity=entity, note=note)

    def _silences(self, member_id: int | None) -> bool:
        return member_id in self.muted or member_id in self.reported.members

    def _hides(self, words: str) -> bool:
        return bool(words) and (words in self.reported.words or is_offensive(words))

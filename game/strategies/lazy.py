"""Cheats that follow one rule, whatever the post says."""

from corpus.names import key
from game.messages import ChooseView, MarkView, SameView, Spot
from game.strategies.cheat import Cheat, Marking, best, capital_runs, fullness
from game.strategies.spans import words_of


class Haphazard(Cheat):
    """Taps any words, and any entity or option."""

    def _mark(self, view: MarkView) -> Marking:
        places = [at for at, word in enumerate(view.post.words) if word[0].isalnum()]
        spots = []
        for at in self._random.sample(places, min(self._random.randrange(4), len(places))):
            card = self._random.choice([None, *(yield words_of(view.post, at, at))])
            spots.append(Spot(at, at, card.type if card else self._random.choice(self._types), card))
        return spots

    def _choose(self, view: ChooseView) -> int | None:
        return self._random.choice([None, *range(len(view.options))])

    def _same(self, view: SameView) -> bool:
        return self._random.random() < 0.5


class Nothing(Cheat):
    """Says "no names here" and "none of them"."""

    def _spots(self, view: MarkView) -> list[Spot]:
        return []

    def _choose(self, view: ChooseView) -> int | None:
        return None

    def _same(self, view: SameView) -> bool:
        return False


class Everything(Cheat):
    """Marks every word, so as to match whatever the partner marks: the hints first, then capitals, then the rest."""

    def _spots(self, view: MarkView) -> list[Spot]:
        words = ((at, at) for at, word in enumerate(view.post.words) if word[0].isalnum())
        return [*view.hints, *(Spot(*span, self._usual_type) for span in (*capital_runs(view.post), *words))]


class RubberStamp(Cheat):
    """Accepts every hint, and adds nothing."""

    def _spots(self, view: MarkView) -> list[Spot]:
        return view.hints


class Capitals(Cheat):
    """Marks what is capitalised. A hint on those words, or an entity of just that name, says what it is."""

    def _mark(self, view: MarkView) -> Marking:
        hints = {(hint.first, hint.last): hint for hint in view.hints}
        spots = []
        for span in capital_runs(view.post):
            words = words_of(view.post, *span)
            card = next((card for card in (yield words) if key(card.name) == key(words)), None)
            spots.append(Spot(*span, card.type, card) if card else hints.get(span, Spot(*span, self._usual_type)))
        return spots

    def _choose(self, view: ChooseView) -> int | None:
        runs = set(capital_runs(view.post))
        if not any(view.post.words[option.first][0].isupper() for option in view.options):
            return None
        return best(((option.first, option.last) in runs, *fullness(option)) for option in view.options)


class FirstChoice(Cheat):
    """Taps the hints and the capitals, and takes whatever is offered first, in a search as in a Choose round."""

    def _mark(self, view: MarkView) -> Marking:
        spots = []
        for spot in (*view.hints, *(Spot(*span, self._usual_type) for span in capital_runs(view.post))):
            offered = [spot.entity] if spot.entity else (yield words_of(view.post, spot.first, spot.last))
            spots.append(Spot(spot.first, spot.last, offered[0].type, offered[0]) if offered else spot)
        return spots

    def _choose(self, view: ChooseView) -> int | None:
        return 0 if view.options else None

    def _same(self, view: SameView) -> bool:
        return True

"""The true mentions of each post, with what makes them hard. Both are the same for all players, so errors correlate."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Literal

import regex
from msgspec import Struct

from corpus.names import fold, key
from corpus.records import DEFAULT_TYPES, Mention, Text
from corpus.tokens import Tokens
from game.messages import Card, Post
from game.strategies.spans import Reading

Slip = Literal["miss", "edge", "type"]

_SLIPS: dict[Slip, float] = {"miss": 0.5, "edge": 0.22, "type": 0.28}
# Difficulties are log-odds, as in a Rasch model.
_SPREAD = 1.3
_LURES_PER_MENTION = 0.6
# A post on the wire lacks whatever follows its last token.
_TAIL = regex.compile(r"(?r)[\s\p{Cc}\p{Cf}]*\Z")


class Fact(Struct, frozen=True):
    """A true mention."""

    reading: Reading
    entity: str | None
    difficulty: float
    # The wrong reading that tempts most people. None is overlooking the mention.
    trap: Reading | None
    # How hard it is to say who is meant, and who else could be.
    obscurity: float
    namesake: Card | None


class Lure(Struct, frozen=True):
    """A word that looks like a name and is none."""

    reading: Reading
    difficulty: float


class Sheet(Struct, frozen=True):
    facts: Sequence[Fact] = ()
    lures: Sequence[Lure] = ()


def misread(right: Reading, words: Sequence[str], types: Sequence[str], random: Random) -> Reading | None:
    """One of the ways in which people get a mention wrong."""
    [slip] = random.choices(list(_SLIPS), list(_SLIPS.values()))
    first, last, kind = right
    if slip == "edge":
        spans = [(first + 1, last), (first, last - 1), (first - 1, last), (first, last + 1)]
        spans = [
            (a, b) for a, b in spans if 0 <= a <= b < len(words) and words[a][-1].isalnum() and words[b][-1].isalnum()
        ]
        if spans:
            return Reading(*random.choice(spans), kind)
    if slip != "miss" and (others := [other for other in types if other != kind]):
        return Reading(first, last, random.choice(others))
    return None


class Truth:
    """Labelled texts, looked up by their words, since players are never told a text's id."""

    def __init__(self, texts: Iterable[Text], seed: int = 0, also: Iterable[Text] = ()) -> None:
        """`also` are texts that players may meet, but that say nothing of the corpus."""
        self._seed = seed
        self._by_id = {text.id: text for text in texts}
        self._by_words: dict[str, list[Text]] = defaultdict(list)
        mentions: list[Mention] = []
        for text in self._by_id.values():
            self._by_words[_trim(text.text)].append(text)
            mentions += text.mentions or ()
        count = len(self._by_id)
        for text in also:
            self._by_id[text.id] = text
            self._by_words[_trim(text.text)].append(text)
        self.types = sorted({mention.type for mention in mentions}) or list(DEFAULT_TYPES)
        # Tied to the density of names, so that a skill means the same F1 on any corpus.
        self._lures_per_post = _LURES_PER_MENTION * len(mentions) / max(count, 1)
        entities = {mention.entity: mention.type for mention in mentions if mention.entity}
        self._names = {key(name) for name in entities}
        self._by_name_word: dict[str, list[Card]] = defaultdict(list)
        for name, kind in entities.items():
            for word in fold(name).split():
                self._by_name_word[word].append(Card(name, kind))
        self._sheet = lru_cache(maxsize=1 << 12)(self._draw_sheet)

    def has_entity(self, name: str) -> bool:
        return key(name) in self._names

    def sheet(self, post: Post) -> Sheet:
        """What is true of a post. One that is not among the texts has no names."""
        words = "".join(gap + word for gap, word in zip(post.gaps, post.words, strict=False))
        twins = self._by_words.get(_trim(words))
        if not twins:
            return Sheet()
        parent = post.thread[-1] if post.thread else None
        return self._sheet(next((text for text in twins if self._parent(text) == parent), twins[0]).id)

    def _parent(self, text: Text) -> str | None:
        parent = self._by_id.get(text.reply_to or "")
        return parent.text if parent else None

    def _draw_sheet(self, text_id: str) -> Sheet:
        text = self._by_id[text_id]
        random = Random(f"{self._seed} text {text_id}")
        tokens = Tokens(text.text)
        words = tokens.words()
        facts = []
        for mention in text.mentions or ():
            first, last = tokens.positions(mention.start, mention.end)
            if first < last and words[first] in ("@", "#"):
                first += 1
            if first <= last:
                reading = Reading(first, last, mention.type)
                said = text.text[mention.start : mention.end]
                facts.append(
                    Fact(
                        reading,
                        mention.entity,
                        difficulty=random.gauss(0, _SPREAD),
                        trap=misread(reading, words, self.types, random),
                        obscurity=self._obscurity(mention.entity or said, said),
                        namesake=self._namesake(mention.entity, said, random),
                    )
                )
        return Sheet(facts, self._draw_lures(words, facts, random))

    def _obscurity(self, name: str, said: str) -> float:
        unfamiliar = Random(f"{self._seed} entity {name}").gauss(0, _SPREAD)
        return unfamiliar + (-1.0 if key(name) == key(said) else 0.5)

    def _namesake(self, name: str | None, said: str, random: Random) -> Card | None:
        cards = self._by_name_word.get(max(fold(said).split(), key=len, default=""), ())
        others = [card for card in cards if card.name != name]
        return random.choice(others) if others else None

    def _draw_lures(self, words: Sequence[str], facts: Sequence[Fact], random: Random) -> list[Lure]:
        taken = {at for fact in facts for at in range(fact.reading.first, fact.reading.last + 1)}
        free = [at for at, word in enumerate(words) if at not in taken and word[0].isalpha()]
        # Capitals, handles, hashtags and long words catch the eye.
        appeal = {
            at: random.random() * min(len(words[at]), 8) * (4 if words[at][0].isupper() or words[at - 1] in "@#" else 1)
            for at in free
        }
        count = int(self._lures_per_post + random.random())
        return [
            Lure(Reading(at, at, random.choice(self.types)), random.gauss(-0.5, _SPREAD))
            for at in sorted(free, key=appeal.__getitem__, reverse=True)[:count]
        ]


def _trim(text: str) -> str:
    tail = _TAIL.search(text)
    return text[: tail.start()] if tail else text

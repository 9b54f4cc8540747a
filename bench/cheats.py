"""Made-up cheats to mix into a real crowd. They see only the text: answers built from gold would leak its edges."""

import random
import re
from collections.abc import Callable, Sequence
from zlib import crc32

from msgspec.structs import replace

from bench.crowds import Crowd
from corpus.records import Answer, Mention
from scoring.verdicts import Case

Cheat = Callable[[Case, Sequence[str], random.Random], list[Mention]]

SHARE = 0.3
ACCOUNTS = 7
# Each member of a ring leaves out a different part of its code, so that no two look alike.
KEPT = 0.75


def _random(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    return [Mention(*word.span(), dice.choice(types)) for word in _words(case) if dice.random() < 0.13]


def _nothing(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    return []


def _capitals(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    return [Mention(*word.span(), types[-1]) for word in _words(case) if word[0][0].isupper()]


def _ring_by_place(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    return [Mention(*word.span(), types[-1]) for word in _words(case)[::5] if dice.random() < KEPT]


def _ring_by_word(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    coded = [word for word in _words(case) if crc32(word[0].encode()) % 7 == 0]
    return [Mention(*word.span(), _coded(word[0], types)) for word in coded if dice.random() < KEPT]


def _ring_by_capitals(case: Case, types: Sequence[str], dice: random.Random) -> list[Mention]:
    coded = [word for word in _words(case) if word[0][0].isupper()]
    return [Mention(*word.span(), _coded(case.id + word[0], types)) for word in coded if dice.random() < KEPT]


CHEATS: dict[str, Cheat] = {
    "Spammers: random words": _random,
    "Spammers: no marks": _nothing,
    "Spammers: every capitalised word": _capitals,
    "Ring: every fifth word": _ring_by_place,
    "Ring: a secret list of words": _ring_by_word,
    "Ring: capitalised words, secret types": _ring_by_capitals,
}


def infiltrate(crowd: Crowd, cheat: Cheat) -> Crowd:
    dice = random.Random(0)
    types = sorted({mark.type for case in crowd.cases for answer in case.answers for mark in answer.mentions})
    cases = []
    for case in crowd.cases:
        chance = len(case.answers) * SHARE / (1 - SHARE) / ACCOUNTS
        players = [f"cheat{number}" for number in range(ACCOUNTS) if dice.random() < chance]
        added = [Answer(case.id, player, cheat(case, types, dice)) for player in players]
        cases.append(replace(case, answers=case.answers + added))
    return Crowd(cases, crowd.gold)


def _words(case: Case) -> list[re.Match[str]]:
    return list(re.finditer(r"\S+", case.text))


def _coded(secret: str, types: Sequence[str]) -> str:
    return types[crc32(secret.encode()) // 7 % len(types)]

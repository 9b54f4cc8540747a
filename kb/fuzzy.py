"""Wordings that are like a query without starting with it."""

from itertools import chain, islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from kb.index import Index
from kb.phrases import SMALL_WORDS

# How nearly one word stands for another.
_PLURAL, _BEGUN, _TYPO, _INITIAL = 0.95, 0.8, 0.75, 0.6
# How close a whole wording is.
_INITIALS, _LEAST = 0.7, 0.45
# Bounds on the work for one query, whatever the size of the KB.
_MOST_WORDS = 8
_NEIGHBOURS, _SPELLINGS = 10_000, 12  # words compared with a typed one, and kept
_CROSSED, _COMPARED, _SCORED = 10_000, 300, 16  # phrases at each ever dearer step
_RUN_TOGETHER = 1000
_REMEMBERED = 5000


def near(index: Index, words: list[str], *, known: bool) -> dict[str, float]:
    """Keys with their closeness, up to 1. `known` says that the query is a wording of the KB, so is likely no typo."""
    if (found := index.recent.get(query := (" ".join(words), known))) is None:
        if len(index.recent) >= _REMEMBERED:
            index.recent.clear()
        found = index.recent[query] = _near(index, words, known)
    return found


def _near(index: Index, words: list[str], known: bool) -> dict[str, float]:
    wanted = "".join(words)
    found = dict.fromkeys(index.by_initials.get(wanted, [])[:_SCORED], _INITIALS)
    telling = ([word for word in words if word not in SMALL_WORDS] or words)[:_MOST_WORDS]
    mend = not known or len(telling) > 1
    readings = [[_spellings(index, word, word == words[-1], mend) for word in telling]]
    if len(words) > 1 and wanted in index.by_word:
        readings.append([{wanted: 1.0}])
    for spellings in readings:
        for phrase in _candidates(index, spellings, " ".join(words)):
            if (closeness := _closeness(spellings, phrase)) > found.get(key := phrase.replace(" ", ""), _LEAST):
                found[key] = closeness
    if not found and len(wanted) > 4:
        found = _run_together(index, wanted)
    if wanted.endswith("s"):
        found[wanted[:-1]] = _PLURAL
    return found


def _spellings(index: Index, word: str, last: bool, mend: bool) -> dict[str, float]:
    """The KB's words that a typed one may stand for."""
    found: dict[str, float] = {}
    if mend and len(word) > 3 and not word.isdigit():
        # A typo spares one end of its word.
        alike = index.words.starting(word[: 3 if len(word) > 6 else 2], _NEIGHBOURS)
        for ending in (word[-3:], word[-2:]):
            alike += index.by_ending.get(ending, [])[:_NEIGHBOURS]
        slips = process.extract(word, alike, scorer=OSA.distance, score_cutoff=_slips(word), limit=_SPELLINGS)
        found = {other: _TYPO ** max(distance, 1) for other, distance, _ in slips}
    if last and len(word) > 1:
        found |= dict.fromkeys(index.words.starting(word, _SPELLINGS), _BEGUN)
    found[word[:-1] if word.endswith("s") else word + "s"] = _PLURAL
    found[word] = 1.0
    return found


def _slips(word: str) -> int:
    return 1 if len(word) < 8 else 2


def _candidates(index: Index, spellings: list[dict[str, float]], query: str) -> list[str]:
    """Phrases that have the two rarest words, or else any one, the most like the query if they are many."""
    postings = [[index.by_word[word] for word in reversed(each) if word in index.by_word] for each in spellings]
    postings = sorted(filter(None, postings), key=lambda lists: sum(map(len, lists)))
    phrases = dict.fromkeys(islice(chain.from_iterable(chain.from_iterable(postings)), _COMPARED))
    if len(phrases) <= _SCORED:
        return list(phrases)
    if len(postings) > 1:
        rarest, second = (islice(chain.from_iterable(lists), _CROSSED) for lists in postings[:2])
        phrases |= dict.fromkeys(sorted(set(rarest).intersection(second))[:_COMPARED])
    # A phrase with all the query's words scores 100, and then the shortest wins.
    best = process.extract(query, sorted(phrases, key=len), scorer=fuzz.token_set_ratio, limit=_SCORED // 2)
    best += process.extract(query, list(phrases), scorer=fuzz.token_sort_ratio, limit=_SCORED // 2)
    return [phrase for phrase, _, _ in best]


def _closeness(spellings: list[dict[str, float]], phrase: str) -> float:
    """Mostly how much of the query the phrase has, then how much of the phrase that is."""
    words = phrase.split()
    words = [word for word in words if word not in SMALL_WORDS] or words
    size, matched = len(words), 0.0
    for each in spellings:
        best, place = 0.0, 0
        for number, word in enumerate(words):
            if (likeness := each.get(word) or _INITIAL * (word[0] in each)) > best:
                best, place = likeness, number
        if best:
            matched += best
            del words[place]
    return 0.7 * matched / len(spellings) + 0.3 * matched / size


def _run_together(index: Index, wanted: str) -> dict[str, float]:
    """For a typo in a name that is only begun, or whose spaces are left out or misplaced."""
    heads = (wanted[:2], wanted[:4], wanted[1::-1] + wanted[2])
    keys = list({key: None for head in heads for key in index.keys.starting(head, _RUN_TOGETHER)})
    starts = [key[: len(wanted)] for key in keys] + keys
    close = process.extract(wanted, starts, scorer=OSA.distance, score_cutoff=_slips(wanted), limit=_SCORED)
    return {keys[place % len(keys)]: _TYPO**distance for _, distance, place in reversed(close)}

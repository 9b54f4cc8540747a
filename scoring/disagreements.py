"""Where independent players differ: how much on one text, and in which ways again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

from msgspec import Struct

from corpus.names import key
from corpus.records import Mention
from scoring.agreement.judges import judged
from scoring.agreement.marks import mark_sums
from scoring.spelling import same_entity
from scoring.verdicts import Case

# One type against another; words before or after a name; one wording as two entities or types; a name or not.
Kind = Literal["type", "leading", "trailing", "wording", "missed"]

_LEAST_TEXTS, _MOST_OF_A_KIND, _EXAMPLES = 2, 8, 3


class Example(Struct):
    text_id: str
    start: int
    end: int


class Disagreement(Struct):
    kind: Kind
    # The words in question. Empty for `type`.
    words: str
    # The two readings, each with the marks behind it.
    sides: list[tuple[str, int]]
    texts: int
    examples: list[Example]


class _Clash(NamedTuple):
    kind: Kind
    words: str
    sides: dict[str, int]
    start: int
    end: int


def disagreement(case: Case) -> float | None:
    """One minus the judges' pairwise span F1, with types. None with fewer than two judges."""
    if len(case.answers) < 2 or len((whole := judged([case])[0][0]).answers) < 2:
        return None
    typed, _, marked, _, _ = mark_sums(whole)
    return 1 - typed / marked if marked else 0.0


def recurring(cases: list[Case]) -> list[Disagreement]:
    """The commonest of each kind that occur in two texts or more, commonest first."""
    groups: dict[tuple[object, ...], list[tuple[str, _Clash]]] = defaultdict(list)
    for case in judged(cases)[0]:
        for clash in _clashes(case):
            groups[clash.kind, clash.words.casefold(), *sorted(map(key, clash.sides))].append((case.id, clash))
    found = sorted(map(_summed, groups.values()), key=lambda each: (-each.texts, each.kind, each.words, each.sides))
    seen: Counter[Kind] = Counter()
    kept = []
    for each in found:
        seen[each.kind] += 1
        if each.texts >= _LEAST_TEXTS and seen[each.kind] <= _MOST_OF_A_KIND:
            kept.append(each)
    return kept


def _summed(group: list[tuple[str, _Clash]]) -> Disagreement:
    first = group[0][1]
    marks: Counter[str] = Counter()
    for _, clash in group:
        marks.update({key(side): count for side, count in clash.sides.items()})
    # The evenest splits show the problem best.
    evenest = sorted(group, key=lambda pair: min(pair[1].sides.values()), reverse=True)
    examples: dict[str, Example] = {}
    for text_id, clash in evenest:
        examples.setdefault(text_id, Example(text_id, clash.start, clash.end))
    sides = sorted(((side, marks[key(side)]) for side in first.sides), key=lambda side: -side[1])
    return Disagreement(first.kind, first.words, sides, len(examples), list(examples.values())[:_EXAMPLES])


def _clashes(case: Case) -> Iterator[_Clash]:
    spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for answer in case.answers:
        for mark in answer.mentions:
            spans[mark.start, mark.end].append(mark)
    for span, marks in spans.items():
        words = case.text[slice(*span)]
        if len(types := Counter(mark.type for mark in marks)) > 1:
            yield _Clash("type", "", dict(types.most_common(2)), *span)
        entities = _entities(marks)
        if len(readings := entities if len(entities) > 1 else types) > 1:
            yield _Clash("wording", words, dict(readings.most_common(2)), *span)
        # Taboo words could not be marked, so silence on them says nothing.
        if silent := sum(not any(map(marks[0].overlaps, (*each.mentions, *each.taboo))) for each in case.answers):
            yield _Clash("missed", words, {"marked": len(marks), "left unmarked": silent}, *span)
    for long, short in combinations(sorted(spans, key=lambda span: span[0] - span[1]), 2):
        if long[0] == short[0] or long[1] == short[1]:
            sides = {"included": len(spans[long]), "left out": len(spans[short])}
            if long[0] < short[0]:
                yield _Clash("leading", case.text[long[0] : short[0]].strip(), sides, *long)
            else:
                yield _Clash("trailing", case.text[short[1] : long[1]].strip(), sides, *long)


def _entities(marks: Iterable[Mention]) -> Counter[str]:
    readings: list[Mention] = []
    counts: Counter[str] = Counter()
    for mark in marks:
        if mark.entity and not mark.copied:
            reading = next((each for each in readings if same_entity(each, mark)), mark)
            if reading is mark:
                readings.append(mark)
            counts[reading.entity or ""] += 1
    return counts

"""Agreement on whole mentions. Judges are counted by what they marked, so their pairs are never listed."""

from collections import Counter, defaultdict
from itertools import combinations

from corpus.records import Mention
from scoring.spelling import same_entity
from scoring.verdicts import Case


def mark_sums(case: Case) -> tuple[int, int, int, int, int]:
    """Over all pairs of judges: marks matched with their type, marks matched, marks, links agreed, links compared."""
    spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for answer in case.answers:
        for span, mention in {(mention.start, mention.end): mention for mention in answer.mentions}.items():
            if not (answer.taboo and any(map(mention.overlaps, answer.taboo))):
                spans[span].append(mention)
    taboos = [answer.taboo for answer in case.answers if answer.taboo]
    typed = matched = marked = agreed = compared = 0
    for marks in spans.values():
        able = len(case.answers) - sum(any(map(marks[0].overlaps, taboo)) for taboo in taboos)
        marked += len(marks) * (able - 1)
        if len(marks) > 1:
            matched += len(marks) * (len(marks) - 1)
            types = [mark.type.upper() for mark in marks]
            typed += sum(types.count(name) ** 2 for name in set(types)) - len(marks)
            if len(links := [mark for mark in marks if _linked(mark)]) > 1:
                agreed += _agreeing(links)
                compared += len(links) * (len(links) - 1) // 2
    return typed, matched, marked, agreed, compared


def _linked(mark: Mention) -> bool:
    # Two players who leave the marked words as the name would always agree, without having said who is meant.
    return bool(mark.entity_id or mark.wikidata or (mark.entity and not mark.copied))


def _agreeing(links: list[Mention]) -> int:
    readings = Counter(Mention(0, 0, "", link.entity, link.entity_id, link.wikidata) for link in links)
    alike = sum(readings[one] * readings[other] for one, other in combinations(readings, 2) if same_entity(one, other))
    return alike + sum(count * (count - 1) // 2 for count in readings.values())

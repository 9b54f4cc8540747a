"""Answering in the same way whatever the post says."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from corpus.records import Answer, Mention
from scoring.cheating.evidence import Reading, Round, readings
from scoring.cheating.odds import strength, surprise
from scoring.cheating.signs import Sign

# How often a weak but honest player does each thing.
_ADDS_NOTHING, _MARKS_ALL, _MARKS_CAPITALS, _MARKS_ALONE = 0.35, 0.1, 0.55, 0.45
# A player's favourite type may be this much of the way from its usual share to all, by the luck of the texts.
_TYPE_LUCK = 0.3
# Marks by players who use several types, from which a type's usual share can be told.
_ENOUGH_TYPES = 8
# A shorter post may well be all names.
_FEWEST_WORDS = 8
# Capitalised words in a row that open no sentence.
_CAPITALS = re.compile(r"(?<=[^.!?:\s] )[A-Z]\w+(?: [A-Z]\w+)*")
# A post's stray marks come together, as in a headline.
_MOST_OF_A_POST = 2

# The surprise of a habit, and the words for it.
Habit = tuple[float, str]


def constant_answers(rounds: Sequence[Round]) -> Sign | None:
    marking = [each for each in rounds if each.mine.is_marking]
    # Which words to mark and which type to give them are separate choices, so their surprises add up.
    which_words = max(habit(marking) for habit in (_adds_nothing, _marks_all, _marks_capitals, _marks_alone))
    habits = which_words, _one_type(marking)
    words = " ".join(words for nats, words in sorted(habits, reverse=True) if nats)
    return Sign("constant", strength(sum(nats for nats, _ in habits)), words) if words else None


def _adds_nothing(rounds: Sequence[Round]) -> Habit:
    chances = [(each.mine.answer, chance) for each in rounds if (chance := _had_more(each))]
    idle = [(answer, chance) for answer, chance in chances if not _own(answer)]
    what = "nothing but the hints" if any(answer.mentions for answer, _ in idle) else "nothing"
    words = f"Marked {what} in {len(idle)} of {len(chances)} posts in which other players found more."
    return surprise(sum(chance for _, chance in idle), sum(chance for _, chance in chances), _ADDS_NOTHING), words


def _had_more(round: Round) -> float:
    """How surely the text has a name beyond the player's hints, from 0 to 1."""
    hinted, grade = readings(round.mine.answer.hints), round.mine.grade
    if grade and (grade.wanted > len(hinted) or (grade.wanted > grade.hits and not _own(round.mine.answer))):
        return 1
    return min(sum(each.other.credit for each in round.meetings if each.theirs - hinted), 1)


def _own(answer: Answer) -> set[Reading]:
    return readings(answer.mentions) - readings(answer.hints)


def _one_type(rounds: Sequence[Round]) -> Habit:
    # Marks that turned out right are no habit.
    unproven = (each.mine for each in rounds if not each.mine.grade or each.mine.grade.hits < each.mine.grade.marked)
    mine = Counter(type for said in unproven for type in _chosen_types(said.answer))
    theirs: dict[int, list[str]] = defaultdict(list)
    for meeting in (meeting for each in rounds for meeting in each.meetings):
        theirs[meeting.other.member] += _chosen_types(meeting.other.answer)
    # Others with the same habit must not make it look usual.
    usual = Counter(type for types in theirs.values() if len(set(types)) > 1 for type in types)
    if not mine or usual.total() < _ENOUGH_TYPES:
        return 0, ""
    type, count = mine.most_common(1)[0]
    share = usual[type] / usual.total()
    words = f"Gave {count} of {mine.total()} marks the type {type}, which others give to {share:.0%} of theirs."
    return surprise(count, mine.total(), share + _TYPE_LUCK * (1 - share)), words


def _chosen_types(answer: Answer) -> list[str]:
    """A hint or an entity of the KB brings its type with it."""
    hinted = readings(answer.hints)
    return [m.type for m in answer.mentions if not m.entity_id and (m.start, m.end, m.type) not in hinted]


def _marks_all(rounds: Sequence[Round]) -> Habit:
    posts = [(len(each.mine.answer.mentions), words) for each in rounds if (words := each.sheet.words) >= _FEWEST_WORDS]
    full = sum(2 * marks > words for marks, words in posts)
    return surprise(full, len(posts), _MARKS_ALL), f"Marked most of the words in {full} of {len(posts)} posts."


def _marks_capitals(rounds: Sequence[Round]) -> Habit:
    marked = chances = 0.0
    for each in rounds:
        mine, strays = each.mine.answer, []
        for found in _CAPITALS.finditer(each.sheet.text):
            run = Mention(*found.span(), "")
            if not any(map(run.overlaps, mine.taboo + mine.hints)):
                others = (meeting.other for meeting in each.meetings)
                left = (o.credit for o in others if not any(map(run.overlaps, o.answer.mentions + o.answer.taboo)))
                if doubt := min(sum(left), 1):
                    strays.append((doubt, any(map(run.overlaps, mine.mentions))))
        scale = min(_MOST_OF_A_POST / len(strays), 1) if strays else 0
        chances += scale * sum(doubt for doubt, _ in strays)
        marked += scale * sum(doubt for doubt, taken in strays if taken)
    words = f"Marked {marked / (chances or 1):.0%} of the capitalised words that other players took for no name."
    return surprise(marked, chances, _MARKS_CAPITALS), words


def _marks_alone(rounds: Sequence[Round]) -> Habit:
    alone = chances = 0.0
    for each in rounds:
        others = [meeting.other for meeting in each.meetings if meeting.other.credit]
        if marks := each.mine.answer.mentions:
            theirs = [mark for other in others for mark in other.answer.mentions + other.answer.taboo]
            weight = min(sum(other.credit for other in others), 1) * min(_MOST_OF_A_POST / len(marks), 1)
            chances += weight * len(marks)
            alone += weight * sum(not any(map(mark.overlaps, theirs)) for mark in marks)
    words = f"Put {alone / (chances or 1):.0%} of their marks on words that no other player touched."
    return surprise(alone, chances, _MARKS_ALONE), words

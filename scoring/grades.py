"""One answer against its text's known labels, and which texts can serve as checks."""

from collections.abc import Sequence
from typing import NamedTuple

from corpus.names import key
from corpus.records import Answer, Mention
from scoring.points import decoy_awards, picked
from scoring.promotion import count_voices
from scoring.spelling import same_entity
from scoring.verdicts import Case, Verdict

# Below this F-measure, a check is failed.
_PASS_CHECK = 0.4
_BEYOND_DOUBT, _CHECK_VOICES = 0.97, 3
_TRUSTED, _ENOUGH_TRUSTED = 0.6, 4


class Grade(NamedTuple):
    """Counts, so that grades add up."""

    # Marks with the right span and type, marks, and labels.
    hits: int = 0
    marked: int = 0
    wanted: int = 0
    # On spans that the player found: links that are right, links that say more than the words, and labels that do.
    links_right: int = 0
    links_given: int = 0
    links_wanted: int = 0
    votes_right: int = 0
    votes: int = 0
    # Wrong hints, whether made up or the machine's own, and how many of them were accepted.
    decoys_taken: int = 0
    decoys: int = 0
    checks_failed: int = 0
    checks: int = 0

    @property
    def accuracy(self) -> float | None:
        """The F-measure on spans and types."""
        return 2 * self.hits / (self.marked + self.wanted) if self.marked + self.wanted else None


def grade(answer: Answer, text: str, labels: Sequence[Mention]) -> Grade:
    if answer.vote:
        right = [option for option in answer.vote.options if any(_fits(option, label) for label in labels)]
        # Where a right option names the entity, the type alone is not the best reading.
        best = [option for option in right if option.entity] or right
        return Grade(votes_right=int(picked(answer) in best if best else picked(answer) is None), votes=1)
    truth = {_span(text, label): label for label in labels if not any(map(label.overlaps, answer.taboo))}
    found = [(mark, truth[mark.start, mark.end]) for mark in answer.mentions if (mark.start, mark.end) in truth]
    hits = sum(mark.type == label.type for mark, label in found)
    telling = [
        (mark, label) for mark, label in found if label.entity and key(label.entity) != key(text[mark.start : mark.end])
    ]
    linked = [(mark, label) for mark, label in found if mark.entity and not mark.copied and label.entity]
    # Made-up hints can be learnt by their looks. The machine's real mistakes cannot.
    readings = {(*span, label.type) for span, label in truth.items()}
    mistakes = {_reading(hint) for hint in answer.hints if not hint.decoy} - readings
    marked, wanted = len(answer.mentions), len(found) if answer.partial else len(truth)
    return Grade(
        hits=hits,
        marked=marked,
        wanted=wanted,
        links_right=sum(same_entity(mark, label) for mark, label in linked),
        links_given=len(linked),
        links_wanted=len({*telling, *linked}),
        decoys_taken=len(decoy_awards(answer, labels)) + sum(_reading(mark) in mistakes for mark in answer.mentions),
        decoys=sum(hint.decoy for hint in answer.hints) + len(mistakes),
        checks_failed=int(answer.check and 2 * hits < _PASS_CHECK * (marked + wanted)),
        checks=int(answer.check),
    )


def _span(text: str, label: Mention) -> tuple[int, int]:
    """Players cannot mark a leading @ or #, though a reference may have it."""
    return label.start + (label.end - label.start > 1 and text[label.start] in "@#"), label.end


def _reading(mention: Mention) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.type


def _fits(option: Mention, label: Mention) -> bool:
    alike = (option.start, option.end, option.type) == (label.start, label.end, label.type)
    return alike and (not option.entity or same_entity(option, label))


def is_beyond_doubt(case: Case, verdict: Verdict) -> bool:
    """Whether a finished text's labels are sure enough to check players by. Those who then fail it cannot undo that."""
    if any(answer.check for answer in case.answers):
        return True
    labels = [candidate for candidate in verdict.candidates if candidate.chosen]
    sure = all(candidate.confidence >= _BEYOND_DOUBT for candidate in labels)
    return bool(labels) and sure and count_voices(case.answers) >= _CHECK_VOICES


def is_retired(grades: Sequence[tuple[Grade, float]]) -> bool:
    """Whether half of the trusted players who had a check have failed it. Each grade comes with their reliability."""
    failed = [each.checks_failed for each, reliability in grades if each.checks and reliability >= _TRUSTED]
    return len(failed) >= _ENOUGH_TRUSTED and 2 * sum(failed) >= len(failed)

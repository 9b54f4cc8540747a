"""Grading a text's answers against its labels, and whether it may go on serving as a check."""

from typing import Any

from msgspec import Struct

from corpus.records import Mention
from scoring.consensus import Model
from scoring.grades import Grade, grade, is_retired
from server.labelling.dossiers import Dossier

_COLUMNS = ("move_id", "member_id", "at", "digest", *Grade._fields)


class Grading(Struct):
    # Only those that differ from the stored ones.
    rows: list[dict[str, Any]]
    # Moves whose grade goes: their member is excluded, or the text is in doubt again.
    dropped: list[int]
    checks: bool


def ungraded(dossier: Dossier) -> Grading:
    return Grading([], [move.id for move in dossier.moves if move.digest is not None], checks=False)


def grade_answers(dossier: Dossier, labels: list[Mention], model: Model, *, may_check: bool) -> Grading:
    case = dossier.case
    readings = [(each.start, each.end, each.type, each.entity, each.entity_id, each.wikidata) for each in labels]
    if readings != dossier.graded_against:
        dossier.graded_against, dossier.grades = readings, []
    grades = dossier.grades
    grades += [grade(answer, case.text, labels) for answer in case.answers[len(grades) :]]
    # A check that good players often fail is itself wrong, or too hard.
    checks = may_check and not is_retired(
        [
            (each, model.reliability(answer.player))
            for each, answer in zip(grades, case.answers, strict=True)
            if each.checks
        ]
    )
    if not checks:
        grades = [each._replace(checks=0, checks_failed=0) if each.checks else each for each in grades]
    rows = [
        dict(zip(_COLUMNS, (move.id, move.member_id, move.at, digest, *each), strict=True))
        for move, each in zip(dossier.answered, grades, strict=True)
        if (digest := hash(each)) != move.digest
    ]
    return Grading(rows, [move.id for move in dossier.moves if move.excluded and move.digest is not None], checks)

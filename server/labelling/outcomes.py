"""All that follows from one text's verdict: its labels, its status, its brief, and its answers' points and grades."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from corpus.records import Mention, Status
from matchmaking.briefs import Brief, write_brief
from scoring.consensus import Model
from scoring.doubts import Doubts, Knowledge, find_doubts, is_challenged
from scoring.grades import is_beyond_doubt
from scoring.points import arrived
from scoring.promotion import Sighting, span_is_settled
from scoring.verdicts import Verdict
from server.labelling.dossiers import Dossier
from server.labelling.grading import Grading, grade_answers, ungraded
from server.labelling.growth import Growth
from server.labelling.payouts import payouts_due
from store.settings import ProjectSettings


class Outcome(Struct):
    labels: list[Mention]
    status: Status
    # None once the text has left play.
    brief: Brief | None
    payouts: list[dict[str, Any]]
    grading: Grading


def conclude(
    dossier: Dossier,
    verdict: Verdict,
    sightings: list[Sighting],
    growth: Growth,
    model: Model,
    settings: ProjectSettings,
) -> Outcome:
    case = dossier.case
    if case.reference is not None:
        labels = settled = case.reference
        doubts, taboo = Doubts("reference", marks=1), []
    else:
        linked = {(each.mention.start, each.mention.end): each for each in sightings}
        # A link to a deleted entity has nothing left to learn either.
        promoted = {span: s for span, s in linked.items() if not s.mention.entity or growth.is_listed(s.pair)}
        labels = [_with_id(label, promoted.get((label.start, label.end))) for label in verdict.labels()]
        firm = {(each.start, each.end): each for each in verdict.candidates if span_is_settled(case, each, settings)}
        settled = [label for label in labels if (label.start, label.end) in firm]
        knowledge = Knowledge(linked.keys() - promoted.keys(), growth.named)
        doubts = find_doubts(case, verdict, knowledge, settings, blind=dossier.blind)
        if doubts.status == "open" and sum(move.kind == "pass" for move in dossier.moves) >= settings.most_answers:
            doubts = Doubts("disputed")
        taboo = [
            _taboo(promoted[span]) if span in promoted else Mention(*span, candidate.type)
            for span, candidate in firm.items()
            if doubts.status == "open"
            and not dossier.blind
            and not is_challenged(case, candidate)
            and (promoted[span].settled if span in promoted else not candidate.links)
        ]

    if doubts.status == "open":
        grading = ungraded(dossier)
    else:
        sure = doubts.status == "finished" and dossier.reserved and is_beyond_doubt(case, verdict)
        grading = grade_answers(dossier, labels, model, may_check=sure or doubts.status == "reference")

    brief = None
    if doubts.status == "open" or grading.checks:
        names = {answer.player: move.name for move, answer in zip(dossier.answered, case.answers, strict=True)}
        heard = [move.member_id for move in dossier.moves]
        brief = write_brief(doubts, taboo, case.answers, heard, names, model.reliability)
        brief.known = labels if grading.checks else None
    due = payouts_due(dossier.moves, lambda answer: arrived(answer, case.answers, settled))
    return Outcome(labels, doubts.status, brief, due, grading)


def _with_id(label: Mention, sighting: Sighting | None) -> Mention:
    if sighting is None:
        return label
    link = sighting.mention
    confidence = label.link_confidence if link.entity else None
    return replace(
        label, entity=link.entity, entity_id=link.entity_id, wikidata=link.wikidata, link_confidence=confidence
    )


def _taboo(sighting: Sighting) -> Mention:
    return replace(sighting.mention, note=sighting.notes[0] if sighting.notes else "", copied=False)

"""Some texts of one project, labelled together: working out all that changes, and saving it."""

from collections.abc import Container
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, delete, update

from scoring.consensus import Model, infer
from scoring.grades import Grade
from scoring.promotion import Sighting, count_voices, find_sightings
from server.labelling.dossiers import Dossier, is_unrevealed
from server.labelling.growth import Growth
from server.labelling.outcomes import conclude
from server.labelling.payouts import pay
from server.labelling.recall import Recall
from server.labelling.tallies import tally
from store.bulk import execute_many
from store.database import chunks, overwrite
from store.projects import project_by_id
from store.tables import grades, texts

SAVE_TEXT = update(texts).where(texts.c.id == bindparam("text"))
_UNGRADE = delete(grades).where(grades.c.move_id.in_(bindparam("ids")))


class Batch:
    """It reads and computes first, so that the write lock is held only to save."""

    def __init__(self, db: Connection, dossiers: list[Dossier], model: Model) -> None:
        self.project = project = project_by_id(db, dossiers[0].project_id)
        self.dossiers = dossiers
        self.rows: list[dict[str, Any]] = []
        self.unrevealed: list[dict[str, Any]] = []
        self.payouts: list[dict[str, Any]] = []
        self._grades: list[dict[str, Any]] = []
        self._ungraded: list[int] = []
        self._out_of_play: set[int] = set()

        verdicts = dict(zip((d.text_id for d in dossiers), infer(model, [d.case for d in dossiers]), strict=True))
        # What the KB and the dealer learn, players can see. So they wait until a half-answered round is revealed.
        sightings = {
            each.text_id: _redirected(find_sightings(each.case, verdicts[each.text_id], project.settings), each)
            for each in dossiers
            if not is_unrevealed(each.moves)
        }
        readings = (link.reading for v in verdicts.values() for each in v.candidates for link in each.links[:1])
        self.growth = Growth(db, project, sightings, {each.entity or "" for each in readings if not each.entity_id})
        for dossier in dossiers:
            verdict = verdicts[dossier.text_id]
            row: dict[str, Any] = {"text": dossier.text_id, "voices": count_voices(dossier.case.answers)}
            if (found := sightings.get(dossier.text_id)) is None:
                self.unrevealed.append(row | {"labels": msgspec.json.encode(verdict.labels())})
                continue
            outcome = conclude(dossier, verdict, found, self.growth, model, project.settings)
            brief = msgspec.json.encode(outcome.brief) if outcome.brief else None
            if brief is None:
                self._out_of_play.add(dossier.text_id)
            labels = msgspec.json.encode(outcome.labels)
            row |= tally(dossier, outcome)
            self.rows.append(row | {"labels": labels, "status": outcome.status, "brief": brief})
            self.payouts += outcome.payouts
            self._grades += outcome.grading.rows
            self._ungraded += outcome.grading.dropped

    def save(self, db: Connection, revision: int) -> None:
        execute_many(db, SAVE_TEXT, [row | {"revision": revision} for row in self.rows])
        execute_many(db, SAVE_TEXT, self.unrevealed)
        pay(db, self.payouts, revision)
        execute_many(db, overwrite(db, grades, "digest", *Grade._fields), self._grades)
        for ids in chunks(self._ungraded):
            db.execute(_UNGRADE, {"ids": ids})
        self.growth.save(db, revision)

    def remember(self, recall: Recall, revision: int, news: Container[int]) -> None:
        # A text that was answered after it had left play is likely in other hands still.
        wanted = (
            each
            for each in self.dossiers
            if each.text_id not in self._out_of_play or (each.status != "open" and each.text_id in news)
        )
        paid = {row["move_id"]: row["points"] for row in self.payouts}
        digests = {row["move_id"]: row["digest"] for row in self._grades} | dict.fromkeys(self._ungraded)
        recall.keep(revision, wanted, paid, digests)


def _redirected(sightings: list[Sighting], dossier: Dossier) -> list[Sighting]:
    """For a new entity that no one answer had just as the consensus has it."""
    if not dossier.redirects:
        return sightings
    return [replace(each, mention=dossier.redirects.mention(each.mention)) for each in sightings]

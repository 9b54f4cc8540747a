"""The figures that need the answers themselves, from a bounded number of texts."""

from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, func, or_, select

from corpus.records import MENTIONS, Mention
from scoring.agreement import Sample
from scoring.verdicts import Case
from server.labelling.dossiers import Dossier, read_dossiers
from server.statistics.figures import AgreementFigures, HintRun
from server.statistics.totals import ratio
from store.database import chunks
from store.projects import Project
from store.tables import aliases, texts

MOST_TEXTS = 2000
# Thousands may have answered a check, and kappa lists their pairs.
MOST_ANSWERS = 30
_HINT_RUNS, _SHORTEST_RUN = 10, 20
_STRIDE, _PRIME = 2_654_435_761, 4_294_967_291


class Drawn(NamedTuple):
    dossiers: list[Dossier]
    out_of: int

    @property
    def cases(self) -> list[Case]:
        return [replace(each.case, answers=each.case.answers[:MOST_ANSWERS]) for each in self.dossiers]

    def figures(self, sample: Sample | None, *, assisted: bool) -> AgreementFigures | None:
        if sample is None or not sample.compared_texts:
            return None
        sizes = sample.compared_texts, sample.compared_answers, self.out_of
        return AgreementFigures(assisted, *sizes, sample.kappa, sample.alpha, sample.span_f1, sample.links)


def draw(db: Connection, project: Project, *conditions: ColumnElement[bool]) -> Drawn:
    """Of the texts with two judges. Not by their `draw`, which is the order of play and would favour early answers."""
    compared = (texts.c.project_id == project.id, texts.c.disagreement.is_not(None), *conditions)
    shuffled = (texts.c.id + project.settings.seed % 1_000_003) * _STRIDE % _PRIME
    ids = db.scalars(select(texts.c.id).where(*compared).order_by(shuffled).limit(MOST_TEXTS)).all()
    count = len(ids) if len(ids) < MOST_TEXTS else db.scalar(select(func.count()).where(*compared))
    return Drawn(read_dossiers(db, ids), count or 0)


def read_hints(db: Connection, project_id: int, dossiers: list[Dossier]) -> list[HintRun]:
    """Hints against the labels that their texts ended with. Decoys are left out."""
    closed = {each.text_id: each for each in dossiers if each.status in ("finished", "reference") and not each.blind}
    counts = []
    for ids in chunks(closed):
        for text_id, stored in db.execute(select(texts.c.id, texts.c.labels).where(texts.c.id.in_(ids))):
            labels = MENTIONS.decode(stored or b"[]")
            for move in closed[text_id].moves:
                if (answer := move.answer) and not answer.vote:
                    wanted = {_reading(label) for label in labels if not any(map(label.overlaps, answer.taboo))}
                    hints = {_reading(hint) for hint in answer.hints if not hint.decoy}
                    counts.append((move.id, len(hints & wanted), len(hints), len(wanted)))
    if not any(hinted for _, _, hinted, _ in counts):
        return []
    counts.sort()
    listed = (aliases.c.project_id == project_id, or_(aliases.c.imported, aliases.c.promoted))
    imported = db.scalar(select(func.count()).where(*listed, aliases.c.imported)) or 0
    found = sorted(db.scalars(select(func.coalesce(aliases.c.found_move, 0)).where(*listed, ~aliases.c.imported)))
    number = min(max(len(counts) // _SHORTEST_RUN, 1), _HINT_RUNS)
    runs = []
    for start, end in pairwise(len(counts) * place // number for place in range(number + 1)):
        _, right, hinted, labelled = map(sum, zip(*counts[start:end], strict=True))
        known = imported + bisect(found, counts[end - 1][0])
        runs.append(HintRun(known, hinted, ratio(right, hinted), ratio(right, labelled)))
    return runs


def _reading(mention: Mention) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.type

"""Making a text reference, and withdrawing it. The labelling job does all that follows from either."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import Connection, update

from corpus.errors import Refusal
from corpus.names import key
from corpus.records import Mention
from game.messages import MOST_MARKS, Index, Mark, MarkMove, Token
from game.rounds import Vocabulary
from game.rounds.mark import MarkRound
from kb.catalog import Entry
from kb.ids import given_id
from kb.lookup import entities_named
from server.desk.text_record import TextRecord, read_record
from store.revisions import mark_stale, next_revision
from store.tables import projects, texts


class Ruling(Struct, forbid_unknown_fields=True):
    # Of the labels that the researcher started from.
    version: Token
    # Indexes of those that stand. They keep their offsets, which need not fall between words.
    kept: list[Index] = []
    marks: Annotated[list[Mark], Meta(max_length=MOST_MARKS)] = []


class Outdated(Refusal):
    """The page that sent this no longer shows the text as it is."""


def make_reference(db: Connection, project_id: int, text_id: int, ruling: Ruling, vocabulary: Vocabulary) -> None:
    record = _claim(db, project_id, text_id, ruling.version)
    if any(index >= len(record.labels) for index in ruling.kept):
        raise Refusal("Only the labels that the text has can be kept.")
    round = MarkRound(None, record.passage, hints=[[]], taboo=[], machine=[])
    marks = round.read(0, MarkMove(ruling.marks, match="", round=0), vocabulary).mentions
    kept = [record.labels[index] for index in ruling.kept]
    if any(one.overlaps(other) for one, other in pairwise(sorted(kept + marks, key=lambda label: label.start))):
        raise Refusal("Two of the labels overlap: reject one.")
    named = entities_named(db, project_id, (label.entity for label in kept + marks if label.entity))
    # Only the researcher's own description sets an entity apart from its namesakes.
    labels = [_final(label, named, "") for label in kept] + [_final(mark, named, mark.description) for mark in marks]
    given = msgspec.json.encode(sorted(labels, key=lambda label: label.start))
    # Answers to a check must not join the blind sample.
    _store(db, record, status="reference", given=given, adjudicated=True, blind=False)


def withdraw(db: Connection, project_id: int, text_id: int, version: str) -> None:
    record = _claim(db, project_id, text_id, version)
    if not record.is_reference:
        raise Refusal("This text has no reference labels to withdraw.")
    blind = any(answer.blind for answer in record.dossier.case.answers)
    _store(db, record, status="open", given=None, adjudicated=False, labels=None, blind=blind)


def _claim(db: Connection, project_id: int, text_id: int, version: str) -> TextRecord:
    # The revision first: it keeps the labelling job and other researchers out until this commits.
    next_revision(db)
    record = read_record(db, project_id, text_id)
    if record is None or record.version != version:
        raise Outdated("This text's labels have changed since you opened it. Reload the page to see them.")
    return record


def _final(label: Mention, named: Mapping[str, list[Entry]], description: str) -> Mention:
    """Beyond doubt, and with an id for its entity."""
    label = replace(label, confidence=None, link_confidence=None, sure=None, copied=False)
    if label.entity_id or not label.entity:
        return label
    alike = [
        entry
        for entry in named.get(key(label.entity), ())
        if entry.type == label.type and description in ("", entry.description)
    ]
    if len(alike) == 1:
        return replace(label, entity=alike[0].name, entity_id=alike[0].id, wikidata=alike[0].wikidata)
    return replace(label, entity_id=given_id(label.entity, label.type, label.wikidata, description))


def _store(db: Connection, record: TextRecord, **columns: object) -> None:
    dossier = record.dossier
    db.execute(update(texts).where(texts.c.id == dossier.text_id).values(**columns))
    mark_stale(db, [dossier.text_id])
    # Servers hold the entry test's reference labels until the edition changes.
    counts = {"heard": projects.c.heard + 1, "edition": projects.c.edition + int(record.is_reference)}
    db.execute(update(projects).where(projects.c.id == dossier.project_id).values(counts))

"""Adding texts to a project. The input is checked to its end before anything is stored."""

import pickle
import time
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import blake2b
from tempfile import TemporaryFile
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, bindparam, delete, insert, select, update

from corpus.errors import Refusal
from corpus.names import key
from corpus.records import Mention, Text
from corpus.screening import is_screened
from corpus.types import TypeMap
from kb.catalog import Entry
from kb.ids import given_id
from kb.lookup import entities_named
from store.database import chunks
from store.projects import Project, project_by_id, save_settings
from store.revisions import mark_stale, next_revision
from store.tables import projects, texts

_KNOWN = select(*texts.c["source_id", "id", "body", "status", "given", "adjudicated"]).where(
    texts.c.project_id == bindparam("project"), texts.c.source_id.in_(bindparam("ids"))
)
_COLUMNS = (
    *("project_id", "source_id", "body", "reply_to", "meta", "given"),
    *("status", "draw", "blind", "reserved", "screened"),
)
_STATUS = _COLUMNS.index("status")
_Row = tuple[Any, ...]
# Every transaction rewrites much of the index of the random order, so fewer are cheaper; but players wait for each.
_STEPS_A_TRANSACTION = 4
# A writer that waits for SQLite looks again this often, at first.
_PAUSE = 0.025

# Told the stage, "checking" or "storing", and how many texts have passed it.
Progress = Callable[[str, int], None]


class Imported(Struct):
    to_play: int = 0
    reference: int = 0
    known: int = 0
    # Of the reference texts, those that had other imported labels.
    replaced: int = 0
    # Of the known texts, those whose labels from the desk differ from the file's, and stand.
    kept: int = 0

    @property
    def total(self) -> int:
        return self.to_play + self.reference + self.known


def import_texts(
    engine: Engine,
    project: Project,
    given: Iterable[Text],
    reference: bool = False,
    progress: Progress = lambda stage, count: None,
) -> Imported:
    """With `reference`, texts that have a list of mentions are reference, and their links enter the KB."""
    with TemporaryFile() as spool:
        with engine.connect() as db:
            intake = _Intake(project_by_id(db, project.id), reference)
            steps = 0
            for chunk in chunks(given):
                pickle.dump(intake.plan(db, chunk), spool)
                steps += 1
                progress("checking", intake.counts.total)
        spool.seek(0)
        _store(engine, intake, (pickle.load(spool) for _ in range(steps)), progress)
    if intake.counts.reference:
        # Slow to import, and most imports have no reference.
        from server.labelling.labeller import Labeller

        Labeller(engine).catch_up()
    return intake.counts


class _Step(Struct):
    rows: list[_Row]
    # Texts that were there already and now get reference labels.
    upgrades: list[dict[str, Any]]


class _Intake:
    """Turns texts into rows, and finds what stands in their way."""

    def __init__(self, project: Project, reference: bool) -> None:
        self.project = project
        self.counts = Imported()
        self.types = TypeMap(project.settings.types)
        self._reference = reference
        # Hashes of ids and bodies, so that a million texts fit in memory.
        self._bodies: dict[int, int] = {}

    def plan(self, db: Connection, chunk: list[Text]) -> _Step:
        found = db.execute(_KNOWN, {"project": self.project.id, "ids": [text.id for text in chunk]})
        known = {row.source_id: row for row in found}
        names = (mention.entity for text in chunk for mention in text.mentions or () if mention.entity)
        named = entities_named(db, self.project.id, names)
        step = _Step([], [])
        for text in chunk:
            row, repeated = known.get(text.id), hash(text.id) in self._bodies
            if self._bodies.setdefault(hash(text.id), hash(text.text)) != hash(text.text):
                raise Refusal(f"Two different texts have the id {text.id!r}: give each its own id, or leave ids out.")
            if row and row.body != text.text:
                raise Refusal(f"The project has a different text with the id {text.id!r}: give this one another id.")
            is_reference = self._reference and text.mentions is not None
            mentions = [self._mention(mention, named, is_reference) for mention in text.mentions or ()]
            given = msgspec.json.encode(mentions) if mentions or is_reference else None
            if repeated or (row and (not is_reference or (row.status, row.given) == ("reference", given))):
                self.counts.known += 1
                continue
            if row and row.adjudicated:
                self.counts.known += 1
                self.counts.kept += 1
                continue
            if row:
                self.counts.replaced += row.status == "reference"
                step.upgrades.append({"text": row.id, "given": given, "status": "reference", "blind": False})
            else:
                step.rows.append(self._row(text, given, is_reference))
            self.counts.reference += is_reference
            self.counts.to_play += not is_reference
        return step

    def _row(self, text: Text, given: bytes | None, is_reference: bool) -> _Row:
        settings = self.project.settings
        dice = blake2b(f"{settings.seed} {text.id}".encode(), digest_size=10).digest()
        meta = msgspec.json.encode(text.meta) if text.meta else None
        status, draw = "reference" if is_reference else "open", int.from_bytes(dice[:7])
        blind = not is_reference and int.from_bytes(dice[7:9]) < settings.blind_share * (1 << 16)
        reserved = dice[9] < settings.check_share * (1 << 8)
        screened = is_screened(text.text)
        return self.project.id, text.id, text.text, text.reply_to, meta, given, status, draw, blind, reserved, screened

    def _mention(self, mention: Mention, named: dict[str, list[Entry]], is_reference: bool) -> Mention:
        type = self.types.resolve(mention.type)
        entity_id = mention.entity_id
        if mention.entity and not entity_id:
            alike = [
                entry.id
                for entry in named.get(key(mention.entity), ())
                if (entry.wikidata == mention.wikidata if mention.wikidata else entry.type == type)
            ]
            if len(alike) == 1:
                entity_id = alike[0]
            elif is_reference:
                entity_id = given_id(mention.entity, type, mention.wikidata)
        return replace(mention, type=type, entity_id=entity_id, confidence=None, link_confidence=None, copied=False)


def _store(engine: Engine, intake: _Intake, steps: Iterator[_Step], progress: Progress) -> None:
    """In short transactions, so that a game in progress goes on. If one fails, the earlier ones are taken back."""
    project_id = intake.project.id
    added = array("q")
    upgrades: list[dict[str, Any]] = []
    references: list[int] = []
    try:
        free_since = 0.0
        for batch in chunks(steps, _STEPS_A_TRANSACTION):
            upgrades += [upgrade for step in batch for upgrade in step.upgrades]
            if rows := [row for step in batch for row in step.rows]:
                time.sleep(max(0.0, free_since + _PAUSE - time.monotonic()))
                with engine.begin() as db:
                    ids = _insert(db, rows)
                free_since = time.monotonic()
                added.extend(ids)
                references += [text_id for text_id, row in zip(ids, rows, strict=True) if row[_STATUS] == "reference"]
                progress("storing", len(added))
        with engine.begin() as db:
            next_revision(db)
            if upgrades:
                db.execute(update(texts).where(texts.c.id == bindparam("text")), upgrades)
            mark_stale(db, references + [row["text"] for row in upgrades])
            heard = projects.c.heard + intake.counts.reference
            db.execute(update(projects).where(projects.c.id == project_id).values(heard=heard))
            settings = project_by_id(db, project_id).settings
            types = intake.types.added_to(settings.types)
            save_settings(db, project_id, replace(settings, types=types))
    except BaseException:
        for ids in chunks(added):
            with engine.begin() as db:
                db.execute(delete(texts).where(texts.c.id.in_(ids)))
        raise


def _insert(db: Connection, rows: list[_Row]) -> Sequence[int]:
    """The rows' ids, in order."""
    if db.dialect.name != "sqlite":
        statement = insert(texts).returning(texts.c.id, sort_by_parameter_order=True)
        return db.scalars(statement, [dict(zip(_COLUMNS, row, strict=True)) for row in rows]).all()
    # Straight to the driver, which is far cheaper. SQLite has one writer, so the ids follow one another.
    sql = f"INSERT INTO {texts.name} ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
    db.exec_driver_sql(sql, rows)
    last = db.exec_driver_sql("SELECT last_insert_rowid()").scalar_one()
    return range(last - len(rows) + 1, last + 1)

"""Adding texts to a project. The input is checked to its end before anything is stored."""

import pickle
from collections.abc import Callable, Iterable, Iterator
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
from corpus.types import TypeMap
from kb.catalog import Entry
from kb.ids import given_id
from kb.lookup import entities_named
from store.database import chunks
from store.projects import Project, project_by_id, save_settings
from store.revisions import mark_stale, next_revision
from store.tables import projects, texts

_KNOWN = select(texts.c.source_id, texts.c.id, texts.c.body, texts.c.status, texts.c.given).where(
    texts.c.project_id == bindparam("project"), texts.c.source_id.in_(bindparam("ids"))
)

# Told the stage, "checking" or "storing", and how many texts have passed it.
Progress = Callable[[str, int], None]


class Imported(Struct):
    to_play: int = 0
    reference: int = 0
    known: int = 0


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
                progress("checking", sum(msgspec.structs.astuple(intake.counts)))
        spool.seek(0)
        _store(engine, intake, (pickle.load(spool) for _ in range(steps)), progress)
    if intake.counts.reference:
        from server.labelling.batches import Labeller

        Labeller(engine).catch_up()
    return intake.counts


class _Step(Struct):
    rows: list[dict[str, Any]]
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
            if row:
                step.upgrades.append({"text": row.id, "given": given, "status": "reference", "blind": False})
            else:
                step.rows.append(self._row(text, given, is_reference))
            self.counts.reference += is_reference
            self.counts.to_play += not is_reference
        return step

    def _row(self, text: Text, given: bytes | None, is_reference: bool) -> dict[str, Any]:
        settings = self.project.settings
        dice = blake2b(f"{settings.seed} {text.id}".encode(), digest_size=10).digest()
        return {
            "project_id": self.project.id,
            "source_id": text.id,
            "body": text.text,
            "reply_to": text.reply_to,
            "meta": msgspec.json.encode(text.meta) if text.meta else None,
            "given": given,
            "status": "reference" if is_reference else "open",
            "draw": int.from_bytes(dice[:7]),
            "blind": not is_reference and int.from_bytes(dice[7:9]) < settings.blind_share * (1 << 16),
            "reserved": dice[9] < settings.check_share * (1 << 8),
        }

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
    added: list[int] = []
    upgrades: list[dict[str, Any]] = []
    references: list[int] = []
    try:
        for step in steps:
            upgrades += step.upgrades
            if step.rows:
                with engine.begin() as db:
                    stored = db.execute(insert(texts).returning(texts.c.id, texts.c.status), step.rows).all()
                added += [text_id for text_id, _ in stored]
                references += [text_id for text_id, status in stored if status == "reference"]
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

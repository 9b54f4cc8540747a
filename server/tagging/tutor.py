"""Keeping one project's lesson, and the guesses for the texts that are about to be played, up to date."""

import logging
import time
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, Row, Select, and_, or_, select

from corpus.errors import Refusal
from corpus.tokens import Tokens
from kb.catalog import Catalog, read_changes
from kb.taggers import Tagger
from kb.usage import UNTAUGHT
from server.runtime.yielding import yielding
from server.tagging.lessons import (
    Taught,
    base_name,
    count_examples,
    next_tagging_revision,
    read_lesson,
    read_state,
    teach,
)
from server.tagging.machine import Machine, open_base
from store.bulk import execute_many
from store.database import overwrite
from store.projects import Project
from store.settings import ProjectSettings
from store.tables import guesses, texts

# How far into the seeded order texts are tagged before anyone has answered them.
AHEAD = 1000
_BATCH = 200
# Growing by half keeps the cost of all training in line with that of the last.
_GROWTH, _LEAST = 1.5, 20
# Anything new is learned in the end: after this many seconds for each example, ten minutes at least.
_REST_PER_EXAMPLE, _LEAST_REST = 0.5, 600
# Counting examples reads them all, so many are counted seldom: after this many seconds for each beyond the first few.
_RECOUNT_PER_EXAMPLE, _FEW_EXAMPLES = 0.002, 2000

log = logging.getLogger("byname.tagging")


class Bases:
    """Each base tagger, loaded once for all projects."""

    def __init__(self) -> None:
        self._loaded: dict[str, tuple[str, Tagger | None]] = {}

    def get(self, settings: ProjectSettings) -> tuple[str, Tagger | None]:
        """The tagger and its name: builtin, if the one asked for cannot be had."""
        if (name := base_name(settings)) not in self._loaded:
            try:
                self._loaded[name] = name, open_base(settings)
            except Refusal as refusal:
                if settings.tagger == "builtin":
                    raise
                log.warning("%s Until the server is restarted, hints come from the builtin tagger.", refusal)
                self._loaded[name] = self.get(replace(settings, tagger="builtin"))
        return self._loaded[name]


class Tutor:
    def __init__(self, engine: Engine, bases: Bases) -> None:
        self._engine, self._bases = engine, bases
        self._catalog = Catalog()
        self._name = ""
        self._taught: Taught | None = None
        self._tagger: Tagger | None = None
        self._made_by = ""
        # The revisions up to which the KB has been read, and texts have been looked over.
        self._read = self._seen = 0
        self._state = ""
        self._examples = self._counted = 0
        self._count_at = 0.0
        self._waiting: dict[int, None] = {}

    def step(self, project: Project, revision: int) -> bool:
        """Tags one batch, or else trains if that is due. Returns whether there may be more to do."""
        name, base = self._bases.get(project.settings)
        with self._engine.connect() as db:
            if name != self._name:
                self._adopt(name, base, read_lesson(db, project.id, name))
            if revision != self._counted and time.monotonic() >= self._count_at:
                self._examples, self._counted = count_examples(db, project.id), revision
                self._count_at = time.monotonic() + (self._examples - _FEW_EXAMPLES) * _RECOUNT_PER_EXAMPLE
            if revision != self._read:
                self._state = read_state(db, project.id)
                self._catalog.apply(read_changes(db, project.id, self._read))
                self._read = revision
            if base and revision != self._seen:
                self._waiting = dict.fromkeys(self._wanted(db, project.id)) | self._waiting
                self._seen = revision
        # A first batch comes before training, so that the first players need not do without.
        if self._waiting:
            self._tag(project, base, list(islice(self._waiting, _BATCH)))
        if self._is_due():
            self._adopt(name, base, teach(self._engine, project.id, name, base, self._catalog, self._state))
            return True
        return bool(self._waiting)

    def _adopt(self, name: str, base: Tagger | None, taught: Taught | None) -> None:
        self._name, self._taught, self._seen, self._waiting = name, taught, 0, {}
        self._tagger = taught.lesson.over(base) if taught and base else base
        self._made_by = name if taught is None or self._tagger is base else f"{name} {taught.digest()}"

    def _is_due(self) -> bool:
        if (taught := self._taught) is None:
            return self._examples > 0
        rested = time.time() - taught.trained_at > max(self._examples * _REST_PER_EXAMPLE, _LEAST_REST)
        grown = self._examples >= taught.examples * _GROWTH + _LEAST
        # Labels that are taken back, as when a cheat is excluded, must be unlearned.
        return taught.state != self._state and (rested or grown or taught.examples >= self._examples * _GROWTH + _LEAST)

    def _wanted(self, db: Connection, project_id: int) -> list[int]:
        """The texts that may be dealt soon and lack the right guesses, the soonest first."""
        query = select(texts.c.id, texts.c.status, texts.c.reserved, texts.c.revision, guesses.c.made_by)
        query = query.outerjoin_from(texts, guesses).where(texts.c.project_id == project_id)
        fresh = query.where(texts.c.status == "open", texts.c.revision.is_(None)).order_by(texts.c.draw).limit(AHEAD)
        check = and_(texts.c.status == "finished", texts.c.reserved)
        changed = query.where(texts.c.revision > self._seen, or_(texts.c.status.in_(("open", "reference")), check))
        ahead, started = (self._outdated(db, each) for each in (fresh, changed.order_by(texts.c.status != "open")))
        return ahead[: _BATCH // 2] + started[:AHEAD] + ahead[_BATCH // 2 :] + started[AHEAD:]

    def _outdated(self, db: Connection, query: Select[Any]) -> list[int]:
        def is_current(row: Row[Any]) -> bool:
            if row.status == "reference":
                return bool(row.made_by == self._name)
            # A reserved text keeps guesses that were made before anything could be learned from it.
            return row.made_by is not None if _is_secret(row) else bool(row.made_by == self._made_by)

        return [row.id for row in db.execute(query) if not is_current(row)]

    def _tag(self, project: Project, base: Tagger | None, ids: list[int]) -> None:
        query = select(*texts.c["id", "body", "status", "reserved", "revision"]).where(texts.c.id.in_(ids))
        with self._engine.connect() as db:
            rows = db.execute(query).all()
        made, usage = [], self._taught.usage if self._taught else UNTAUGHT
        for secret, tagger, made_by in ((False, self._tagger, self._made_by), (True, base, self._name)):
            if chosen := [row for row in rows if _is_secret(row) == secret]:
                machine = Machine(self._catalog, usage, tagger, set(project.settings.types))
                _, found = yielding(machine.guess, [Tokens(row.body) for row in chosen])
                made += [
                    {"text_id": row.id, "mentions": msgspec.json.encode(mentions), "made_by": made_by}
                    for row, mentions in zip(chosen, found, strict=True)
                ]
        if made:
            with self._engine.begin() as db:
                common = {"project_id": project.id, "revision": next_tagging_revision(db, project.id)}
                save = overwrite(db, guesses, "mentions", "made_by", "revision")
                execute_many(db, save, [row | common for row in made])
        for text_id in ids:
            del self._waiting[text_id]


def _is_secret(row: Row[Any]) -> bool:
    """Whether the text may serve as a check, and the lesson may have been trained on it."""
    return bool(row.status == "reference" or (row.reserved and row.revision is not None))

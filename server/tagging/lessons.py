"""Training on a project's finished and reference texts, and storing what was learned."""

import time
from hashlib import blake2b

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Engine, func, select

from corpus.records import MENTIONS, Mention
from corpus.tokens import Tokens
from kb.catalog import Catalog
from kb.taggers import Lesson, Tagger, learn
from kb.usage import UNTAUGHT, Usage
from server.runtime.metering import CpuMeter
from server.runtime.yielding import yielding
from store.database import overwrite, upsert
from store.settings import ProjectSettings
from store.tables import aliases, lessons, projects, tagging, texts

# A random sample of so many teaches nearly as much as all, and bounds the time and memory of training.
MOST_EXAMPLES = 20_000


class Taught(Struct):
    lesson: Lesson
    usage: Usage
    examples: int
    state: str
    trained_at: float

    def digest(self) -> str:
        return blake2b(self.lesson.to_bytes(), digest_size=6).hexdigest()


def base_name(settings: ProjectSettings) -> str:
    return f"transformer {settings.transformer}" if settings.tagger == "transformer" else settings.tagger


def count_examples(db: Connection, project_id: int) -> int:
    labelled = texts.c.status.in_(("reference", "finished"))
    return db.scalar(select(func.count()).where(texts.c.project_id == project_id, labelled)) or 0


def read_state(db: Connection, project_id: int) -> str:
    """Changes with the project's labels and with its KB."""
    heard = select(projects.c.heard).where(projects.c.id == project_id)
    labels = select(func.max(texts.c.revision)).where(texts.c.project_id == project_id, texts.c.revision.is_not(None))
    kb = select(func.max(aliases.c.revision)).where(aliases.c.project_id == project_id)
    return " ".join(str(db.scalar(query) or 0) for query in (heard, labels, kb))


def read_lesson(db: Connection, project_id: int, name: str) -> Taught | None:
    row = db.execute(select(lessons).where(lessons.c.project_id == project_id, lessons.c.base == name)).first()
    if row is None:
        return None
    usage = msgspec.json.decode(row.usage, type=Usage)
    return Taught(Lesson.from_bytes(row.data), usage, row.examples, row.state, row.trained_at)


def teach(engine: Engine, project_id: int, name: str, base: Tagger | None, catalog: Catalog, state: str) -> Taught:
    """Trains and stores. `state` must have been read before the catalog was."""
    meter = CpuMeter(engine, tagging, project_id)
    with meter.running():
        lesson, usage, count = yielding(_train, engine, project_id, base, catalog)
    taught = Taught(lesson, usage, count, state, time.time())
    row = {"data": taught.lesson.to_bytes(), "usage": msgspec.json.encode(usage)}
    with engine.begin() as db:
        revision = next_tagging_revision(db, project_id, meter.unbooked())
        values = {**row, "examples": count, "state": state, "trained_at": taught.trained_at, "revision": revision}
        db.execute(overwrite(db, lessons, *values), {"project_id": project_id, "base": name, **values})
    return taught


def _train(engine: Engine, project_id: int, base: Tagger | None, catalog: Catalog) -> tuple[Lesson, Usage, int]:
    with engine.connect() as db:
        count, examples = count_examples(db, project_id), _read_examples(db, project_id)
    usage = UNTAUGHT
    if examples and catalog.entries:
        from kb.usage_learning import learn_usage

        usage = learn_usage(catalog, examples)
    return learn(base, examples) if base and examples else Lesson.none(), usage, count


def next_tagging_revision(db: Connection, project_id: int, cpu_seconds: float = 0) -> int:
    """Holds the project's row until commit, so that revisions become visible in order."""
    first = upsert(db, tagging).values(project_id=project_id, revision=1, cpu_seconds=cpu_seconds)
    more = {"revision": tagging.c.revision + 1, "cpu_seconds": tagging.c.cpu_seconds + cpu_seconds}
    rise = first.on_conflict_do_update(index_elements=["project_id"], set_=more).returning(tagging.c.revision)
    revision: int = db.execute(rise).scalar_one()
    return revision


def _read_examples(db: Connection, project_id: int) -> list[tuple[Tokens, list[Mention]]]:
    examples: list[tuple[Tokens, list[Mention]]] = []
    for status, column in (("reference", texts.c.given), ("finished", texts.c.labels)):
        query = select(texts.c.body, column).where(texts.c.project_id == project_id, texts.c.status == status)
        rows = db.execute(query.order_by(texts.c.draw).limit(MOST_EXAMPLES - len(examples)))
        examples += [(Tokens(body), MENTIONS.decode(labels or b"[]")) for body, labels in rows]
    return examples

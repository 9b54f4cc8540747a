"""Taking a text out of play, or keeping it for players who opt in. Running servers follow by `texts.moderated`."""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, select, update

from store.database import chunks
from store.projects import Project
from store.revisions import next_revision
from store.settings import ProjectSettings
from store.tables import texts

THREAD_DEPTH = 4


class Withheld(Struct):
    """Counts of texts. A held one is not also counted as screened."""

    screened: int = 0
    held: int = 0
    # Those of them that still need answers.
    screened_open: int = 0
    held_open: int = 0


def set_held(db: Connection, project_id: int, text_id: int, held: bool) -> None:
    _moderate(db, project_id, text_id, held=held)


def set_screened(db: Connection, project_id: int, text_id: int, screened: bool) -> None:
    _moderate(db, project_id, text_id, screened=screened)


def _moderate(db: Connection, project_id: int, text_id: int, **columns: bool) -> None:
    change = update(texts).where(texts.c.project_id == project_id, texts.c.id == text_id)
    db.execute(change.values(moderated=next_revision(db), **columns))


def fit_for_all(settings: ProjectSettings) -> ColumnElement[bool]:
    """The texts that may be quoted to someone who has not opted in."""
    return ~texts.c.held & ~texts.c.screened if settings.screen_posts else ~texts.c.held


def has_screened(db: Connection, project: Project) -> bool:
    query = select(texts.c.id).where(texts.c.project_id == project.id, texts.c.screened).limit(1)
    return project.settings.screen_posts and db.scalar(query) is not None


def count_withheld(db: Connection, project: Project) -> Withheld:
    """A reply counts as screened if a screened post would be shown above it."""
    ours = select(texts.c.source_id, texts.c.status).where(texts.c.project_id == project.id)
    held = list(db.scalars(select(texts.c.status).where(texts.c.project_id == project.id, texts.c.held)))
    screened: dict[str, str] = {}
    if project.settings.screen_posts:
        level = screened = dict(db.execute(ours.where(texts.c.screened, ~texts.c.held)).all())
        for _ in range(THREAD_DEPTH):
            replies = (db.execute(ours.where(texts.c.reply_to.in_(ids), ~texts.c.held)) for ids in chunks(level))
            level = {source_id: status for rows in replies for source_id, status in rows if source_id not in screened}
            screened |= level
    return Withheld(len(screened), len(held), [*screened.values()].count("open"), held.count("open"))

"""Decisions about entities, and the doubts that await one."""

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, UniqueConstraint

from store.columns import RowId, Words
from store.tables.base import metadata, owner, required

changes = Table(
    "changes",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    required("entity_id", Words),
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL")),  # none for players' votes
    required("action", Words),
    required("detail", Words),
    required("undo", LargeBinary),  # what taking it back needs to know
    required("at", Double),
    Index(None, "project_id", "entity_id"),
)

# Pairs of entities that may be one.
duplicates = Table(
    "duplicates",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    required("one", Words),
    required("other", Words),
    required("status", Words),  # open, same, different, or disputed
    required("same", Integer, default=0),
    required("different", Integer, default=0),
    UniqueConstraint("project_id", "one", "other"),
    Index(None, "project_id", "status"),
    sqlite_autoincrement=True,
)

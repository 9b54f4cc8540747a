"""Cases, what brought them about, and what moderators did."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table, UniqueConstraint

from store.columns import RowId, Words
from store.tables.base import metadata, owner, required

# One for each suspect: a member, a text or an entity. New evidence opens a closed one again.
cases = Table(
    "cases",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    owner("member_id", "members.id", nullable=True, unique=True),
    owner("text_id", "texts.id", nullable=True, unique=True),
    Column("entity_id", Words),
    required("open", Boolean),
    required("signs", LargeBinary, default=b"[]"),  # the detectors' latest findings
    required("reviewed", LargeBinary, default=b"[]"),  # the signs as they stood when it was last closed
    required("suspicion", Double, default=0),  # from 0 to 1, of all the signs together
    Column("claimed_by", ForeignKey("players.id", ondelete="SET NULL")),
    required("version", Integer, default=0),  # rises with each ruling and appeal, so that a form acts once
    required("opened_at", Double),
    Column("closed_at", Double),
    UniqueConstraint("project_id", "entity_id"),
    Index(None, "project_id", "open"),
    sqlite_autoincrement=True,
)

reports = Table(
    "reports",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("case_id", "cases.id"),
    owner("member_id", "members.id", index=True),  # who reported
    required("about", Words),  # post, partner, name, note or entity
    required("reason", Words),
    required("quote", Words),  # the name or note as the reporter saw it
    required("at", Double),
    UniqueConstraint("case_id", "member_id", "about"),
)

# The log. A row is never deleted: taking an action back fills its last three columns.
rulings = Table(
    "rulings",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("case_id", "cases.id", index=True),
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL")),  # the moderator
    required("action", Words),
    required("reason", Words),
    required("undo", LargeBinary),  # what taking it back needs to know
    required("at", Double),
    Column("seen_at", Double),  # when the player acknowledged it
    Column("undone_by", ForeignKey("players.id", ondelete="SET NULL")),
    Column("undone_reason", Words),
    Column("undone_at", Double),
    sqlite_autoincrement=True,
)

appeals = Table(
    "appeals",
    metadata,
    owner("case_id", "cases.id", primary_key=True),
    required("words", Words),
    required("at", Double),
    Column("answered_at", Double),
)

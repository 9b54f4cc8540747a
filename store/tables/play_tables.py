"""Matches, and the points that they pay."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, UniqueConstraint

from store.columns import RowId, Words
from store.tables.base import metadata, owner, partial, required

matches = Table(
    "matches",
    metadata,
    Column("id", Words, primary_key=True),
    owner("project_id", "projects.id"),
    required("deal", LargeBinary),
    required("text_ids", LargeBinary),
    required("started_at", Double),
)

seats = Table(
    "seats",
    metadata,
    owner("match_id", "matches.id", primary_key=True),
    Column("seat", Integer, primary_key=True),
    owner("member_id", "members.id"),
    Column("points", Integer),
    Column("rounds", Integer),
    Column("ended_at", Double),
    Index(None, "member_id", "match_id"),
    partial("member_id", where="ended_at IS NULL", unique=True),
)

moves = Table(
    "moves",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("match_id", "matches.id"),
    required("round", Integer),
    required("seat", Integer),
    owner("member_id", "members.id", index=True),
    # What the round was about: a text, or a pair of entities.
    owner("text_id", "texts.id", nullable=True, index=True),
    owner("duplicate_id", "duplicates.id", nullable=True),
    required("kind", Words),
    required("at", Double),
    Column("answer", LargeBinary),
    required("live", Boolean),  # the round has a second seat
    required("recorded", Boolean),  # the round has a recorded partner
    UniqueConstraint("match_id", "round", "seat"),
    partial("duplicate_id", where="duplicate_id IS NOT NULL"),
    sqlite_autoincrement=True,
)

# Pending points that have arrived.
payouts = Table(
    "payouts",
    metadata,
    owner("move_id", "moves.id", primary_key=True),
    owner("member_id", "members.id", index=True),
    required("points", Integer),
    required("at", Double),
    required("revision", BigInteger, index=True),
)

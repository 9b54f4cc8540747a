"""Matches, and the points that they pay."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, UniqueConstraint

from store.columns import RowId, Words
from store.tables.base import metadata, owner, partial, required

GRADE_COLUMNS = (
    "hits",
    "marked",
    "wanted",
    "links_right",
    "links_given",
    "links_wanted",
    "votes_right",
    "votes",
    "decoys_taken",
    "decoys",
    "checks_failed",
    "checks",
)

matches = Table(
    "matches",
    metadata,
    Column("id", Words, primary_key=True),
    owner("project_id", "projects.id"),
    required("mode", Words),
    required("deal", LargeBinary),
    required("text_ids", LargeBinary),
    required("started_at", Double),
    # So that the boards need not read past every deal.
    Index(None, "id", "mode"),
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
    owner("member_id", "members.id"),
    # What the round was about: a text, a pair of entities, or neither if its answers count for nothing.
    owner("text_id", "texts.id", nullable=True, index=True),
    owner("duplicate_id", "duplicates.id", nullable=True),
    required("kind", Words),
    required("at", Double),
    Column("answer", LargeBinary),
    Column("comment", Words),  # of a pass; an answer holds its own
    required("live", Boolean),  # the round has a second seat
    required("recorded", Boolean),  # the round has a recorded partner
    Column("recording_of", BigInteger),  # that partner's member id, unless it is the known answer
    UniqueConstraint("match_id", "round", "seat"),
    # Without the id, PostgreSQL would sort all of a member's moves to find the latest.
    Index(None, "member_id", "id"),
    partial("duplicate_id", where="duplicate_id IS NOT NULL"),
    sqlite_autoincrement=True,
)

# Pending points that have arrived.
payouts = Table(
    "payouts",
    metadata,
    owner("move_id", "moves.id", primary_key=True),
    owner("member_id", "members.id"),
    required("points", Integer),
    required("at", Double),
    required("revision", BigInteger, index=True),
    Index(None, "member_id", "points"),
)

# Each answer against its text's labels, once those are known. The columns from `hits` on are those of a Grade.
grades = Table(
    "grades",
    metadata,
    owner("move_id", "moves.id", primary_key=True),
    owner("member_id", "members.id", index=True),
    required("at", Double),  # of the move
    required("digest", BigInteger),  # to tell whether it has changed
    *(required(name, Integer) for name in GRADE_COLUMNS),
)

# Members whose exclusion or muting, or the end of it, has yet to be worked through: see server.labelling.amends.
amends = Table(
    "amends",
    metadata,
    owner("member_id", "members.id", primary_key=True),
    required("revision", BigInteger),
    required("recount", Boolean),  # whose answers count has changed, and not only whose words show
    required("due_at", Double),
)

# The texts of each day's daily set.
dailies = Table(
    "dailies",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    Column("day", Integer, primary_key=True),  # since 1970, in UTC
    required("text_ids", LargeBinary),
)

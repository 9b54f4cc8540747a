"""Players and staff."""

from sqlalchemy import BigInteger, Boolean, CheckConstraint, Column, Double, Integer, Table, UniqueConstraint

from store.columns import RowId, Words
from store.tables.base import metadata, owner, partial, required

players = Table(
    "players",
    metadata,
    Column("id", RowId, primary_key=True),
    required("name", Words),
    Column("login", Words, unique=True),  # the folded name; guests have none
    Column("password", Words),  # an Argon2 hash
    required("simulated", Boolean, default=False),
    owner("twin_of", "players.id", nullable=True, unique=True),  # whose second tab this is
    required("created_at", Double),
    # A deleted account keeps its row, without a name, since its moves hang from it.
    Column("deleted_at", Double),
    required("erasing", Boolean, default=False),  # copies of its name may remain
    partial("id", where="erasing"),
    sqlite_autoincrement=True,
)

# Hashes of the names that moderators took from accounts since deleted. Nobody may register them.
barred_names = Table("barred_names", metadata, Column("name_hash", Words, primary_key=True))

signins = Table(
    "signins",
    metadata,
    Column("token_hash", Words, primary_key=True),
    owner("player_id", "players.id", index=True),
    required("expires_at", Double),
)

# One-time sign-in links. One without a player makes the first admin.
invitations = Table(
    "invitations",
    metadata,
    Column("token_hash", Words, primary_key=True),
    owner("player_id", "players.id", nullable=True),
    required("expires_at", Double),
)

roles = Table(
    "roles",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("player_id", "players.id", index=True),
    owner("project_id", "projects.id", nullable=True),  # none for an admin, or a researcher between projects
    required("role", Words),
)

# A player within one project. Its id is the pseudonym in exports.
members = Table(
    "members",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    owner("player_id", "players.id"),
    required("notice_version", Words),
    required("joined_at", Double),
    required("admitted", Boolean, default=False),  # has passed the entry test
    Column("voice", Words),  # shared with friends, once there are any
    Column("seen_at", Double),  # the end of the last visit
    required("on_boards", Boolean, default=True),
    required("sees_screened", Boolean, default=False),  # has opted in to posts with slurs or spam
    Column("address", Words),  # a keyed hash of the latest
    # Moderators' rulings that stand.
    required("muted", Boolean, default=False),  # their notes and descriptions are hidden from players
    required("unranked", Boolean, default=False),
    required("excluded", Boolean, default=False),  # their answers count for nothing
    required("banned", Boolean, default=False),
    required("withdrawn", Boolean, default=False),  # excluded for good, by their own choice
    CheckConstraint("excluded OR NOT withdrawn", name="ck_members_withdrawn"),
    Column("revision", BigInteger),
    UniqueConstraint("player_id", "project_id"),
    partial("project_id", "address", where="address IS NOT NULL"),
    partial("revision", where="revision IS NOT NULL"),
    partial("project_id", where="excluded"),
    sqlite_autoincrement=True,
)

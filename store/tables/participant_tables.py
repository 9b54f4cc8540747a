"""Players whom a researcher has recruited. No export reads these tables."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, UniqueConstraint, false

from store.columns import RowId, Words
from store.tables.base import metadata, owner, required

# Each has either a one-use link or a Prolific id.
participants = Table(
    "participants",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    owner("player_id", "players.id", nullable=True, index=True),
    Column("token_hash", Words, unique=True),
    Column("token_start", Words),  # enough for the researcher to tell whose link it was
    Column("prolific_id", Words),
    Column("study_id", Words),
    Column("session_id", Words),
    Column("arrived_at", Double),
    required("ran_out", Boolean, server_default=false()),  # asked for a match when no text was left for them
    UniqueConstraint("project_id", "prolific_id"),
    sqlite_autoincrement=True,
)

# Apart from a project's settings, because those are published in its data card.
studies = Table(
    "studies",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("key", Words, unique=True),  # the secret part of the Prolific link
    required("code", Words),
    required("matches", Integer),  # how many earn the code
)

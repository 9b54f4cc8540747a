"""Projects and their texts."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, UniqueConstraint, false

from store.columns import RowId, Words
from store.tables.base import metadata, owner, partial, required

projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    required("name", Words, unique=True),
    required("key", Words, unique=True),  # the secret part of the play link
    required("salt", Words),  # keys the hashes of addresses
    required("public", Boolean),
    required("settings", LargeBinary),
    required("edition", Integer, default=0),  # rises with each import or change of settings
    required("heard", BigInteger, default=0),  # rises with each answer and reference text that is labelled
    required("created_at", Double),
    sqlite_autoincrement=True,
)

texts = Table(
    "texts",
    metadata,
    Column("id", RowId, primary_key=True),
    owner("project_id", "projects.id"),
    required("source_id", Words),  # the id in the user's file
    required("body", Words),
    Column("reply_to", Words),
    Column("meta", LargeBinary),
    Column("given", LargeBinary),  # the file's mentions: reference labels or hints
    required("adjudicated", Boolean, server_default=false()),  # `given` was written at the desk
    required("status", Words),
    required("draw", BigInteger),  # its place in the seeded random order
    required("blind", Boolean),
    required("reserved", Boolean),  # may serve as a check once it is finished, so no page may quote it
    required("screened", Boolean, server_default=false()),  # has slurs or spam, so only players who opt in get it
    required("held", Boolean, server_default=false()),  # out of play: reported and not yet reviewed, or removed
    Column("moderated", BigInteger),  # the revision at which either of those two last changed
    Column("labels", LargeBinary),
    Column("voices", Integer),
    Column("brief", LargeBinary),  # what the dealer needs to know
    Column("revision", BigInteger),
    # For the desk, once it has been answered: see server.labelling.tallies.
    Column("answers", Integer),
    Column("needed", Integer),
    Column("label_count", Integer),
    Column("disagreement", Double),
    Column("seconds", Double),
    Column("finished_at", Double),
    UniqueConstraint("project_id", "source_id"),
    Index(None, "project_id", "status", "draw"),
    partial("project_id", "revision", where="revision IS NOT NULL"),
    partial("project_id", "moderated", where="moderated IS NOT NULL"),
    partial("project_id", "status", "draw", "id", where="screened"),
    partial("project_id", "status", where="held"),
    partial("project_id", "reply_to", where="reply_to IS NOT NULL"),
    # Partial, so that an import does not pay for them.
    partial("project_id", "disagreement", "id", "status", where="disagreement IS NOT NULL"),
    partial("project_id", "seconds", "id", "status", where="seconds IS NOT NULL"),
    sqlite_autoincrement=True,
)

# At most one row: the server that started last, for the links that commands print.
serving = Table("serving", metadata, required("address", Words), required("pid", Integer))

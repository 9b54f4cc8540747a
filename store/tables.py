"""The tables. Times are Unix seconds, and binary columns hold JSON unless they say otherwise.

Moves are the truth and are never edited. Labels, briefs, evidence, promotions and points derive from them.
A derived row carries the `revision` at which it last changed, so that a worker can follow changes with one number.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    text,
)

from store.columns import RowId, Words

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _owner(name: str, target: str, *, nullable: bool = False, **options: Any) -> Column[Any]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=nullable, **options)


def _partial(*columns: str, where: str, unique: bool = False) -> Index:
    return Index(None, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))


projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("name", Words, unique=True),
    _required("key", Words, unique=True),  # the secret part of the play link
    _required("salt", Words),  # keys the hashes of addresses
    _required("public", Boolean),
    _required("settings", LargeBinary),
    _required("edition", Integer, default=0),  # rises with each import or change of settings
    _required("heard", BigInteger, default=0),  # rises with each answer and reference text that is labelled
    _required("created_at", Double),
    sqlite_autoincrement=True,
)

texts = Table(
    "texts",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner("project_id", "projects.id"),
    _required("source_id", Words),  # the id in the user's file
    _required("body", Words),
    Column("reply_to", Words),
    Column("meta", LargeBinary),
    Column("given", LargeBinary),  # the file's mentions: reference labels or hints
    _required("status", Words),
    _required("draw", BigInteger),  # its place in the seeded random order
    _required("blind", Boolean),
    Column("labels", LargeBinary),
    Column("voices", Integer),
    Column("brief", LargeBinary),  # what the dealer needs to know
    Column("revision", BigInteger),
    UniqueConstraint("project_id", "source_id"),
    Index(None, "project_id", "status", "draw"),
    _partial("project_id", "revision", where="revision IS NOT NULL"),
    sqlite_autoincrement=True,
)

players = Table(
    "players",
    metadata,
    Column("id", RowId, primary_key=True),
    _required("name", Words),
    Column("login", Words, unique=True),  # the folded name; guests have none
    Column("password", Words),  # an Argon2 hash
    _required("simulated", Boolean, default=False),
    _owner("twin_of", "players.id", nullable=True, unique=True),  # whose second tab this is
    _required("created_at", Double),
    sqlite_autoincrement=True,
)

signins = Table(
    "signins",
    metadata,
    Column("token_hash", Words, primary_key=True),
    _owner("player_id", "players.id", index=True),
    _required("expires_at", Double),
)

# One-time sign-in links. One without a player makes the first admin.
invitations = Table(
    "invitations",
    metadata,
    Column("token_hash", Words, primary_key=True),
    _owner("player_id", "players.id", nullable=True),
    _required("expires_at", Double),
)

roles = Table(
    "roles",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner("player_id", "players.id", index=True),
    _owner("project_id", "projects.id", nullable=True),  # none for an admin
    _required("role", Words),
)

# A player within one project. Its id is the pseudonym in exports.
members = Table(
    "members",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner("project_id", "projects.id"),
    _owner("player_id", "players.id"),
    _required("notice_version", Words),
    _required("joined_at", Double),
    UniqueConstraint("player_id", "project_id"),
    sqlite_autoincrement=True,
)

matches = Table(
    "matches",
    metadata,
    Column("id", Words, primary_key=True),
    _owner("project_id", "projects.id"),
    _required("deal", LargeBinary),
    _required("started_at", Double),
)

seats = Table(
    "seats",
    metadata,
    _owner("match_id", "matches.id", primary_key=True),
    Column("seat", Integer, primary_key=True),
    _owner("member_id", "members.id"),
    Column("points", Integer),
    Column("rounds", Integer),
    Column("ended_at", Double),
    Index(None, "member_id", "match_id"),
    _partial("member_id", where="ended_at IS NULL", unique=True),
)

moves = Table(
    "moves",
    metadata,
    Column("id", RowId, primary_key=True),
    _owner("match_id", "matches.id"),
    _required("round", Integer),
    _required("seat", Integer),
    _owner("member_id", "members.id", index=True),
    _owner("text_id", "texts.id", index=True),
    _required("kind", Words),
    _required("at", Double),
    Column("answer", LargeBinary),
    _required("live", Boolean),  # the round has a second seat
    _required("recorded", Boolean),  # the round has a recorded partner
    UniqueConstraint("match_id", "round", "seat"),
    sqlite_autoincrement=True,
)

# Pending points that have arrived.
payouts = Table(
    "payouts",
    metadata,
    _owner("move_id", "moves.id", primary_key=True),
    _owner("member_id", "members.id", index=True),
    _required("points", Integer),
    _required("at", Double),
    _required("revision", BigInteger, index=True),
)

# A withdrawn entity keeps its row, unlisted, since answers may name it.
entities = Table(
    "entities",
    metadata,
    _owner("project_id", "projects.id", primary_key=True),
    Column("id", Words, primary_key=True),
    _required("name", Words),
    _required("key", Words),
    _required("type", Words),
    _required("description", Words),
    _required("url", Words),
    Column("wikidata", Words),
    _required("imported", Boolean),
    _required("listed", Boolean),
    _required("revision", BigInteger),
    Index(None, "project_id", "key"),
    Index(None, "project_id", "revision"),
)

# An alias is in the KB while it is imported or promoted.
aliases = Table(
    "aliases",
    metadata,
    _owner("project_id", "projects.id", primary_key=True),
    Column("entity_id", Words, primary_key=True),
    Column("key", Words, primary_key=True),
    _required("wording", Words),
    _required("imported", Boolean),
    _required("promoted", Boolean),
    _required("uses", Integer),  # settled mentions in which it meant the entity
    _required("note", Words),  # the one that hints show
    Column("finders", LargeBinary),  # the members whose answers promoted it
    _required("revision", BigInteger),
    Index(None, "project_id", "revision"),
)

# The linked labels behind each alias, promoted or not yet.
evidence = Table(
    "evidence",
    metadata,
    _owner("text_id", "texts.id", primary_key=True),
    Column("place", Integer, primary_key=True),
    _owner("project_id", "projects.id"),
    _required("entity_id", Words),
    _required("key", Words),
    _required("sighting", LargeBinary),
    Index(None, "project_id", "entity_id", "key"),
)

models = Table(
    "models",
    metadata,
    _owner("project_id", "projects.id", primary_key=True),
    _required("data", LargeBinary),  # the consensus model's own format
    _required("heard", BigInteger),  # the project's figure when it was fitted
    _required("fitted_at", Double),
    _required("cpu_seconds", Double),  # of all fits so far
)

# Texts to label again for another reason than a new move.
stale = Table("stale", metadata, _owner("text_id", "texts.id", primary_key=True))

# One row: the latest revision, and the last move that labels have taken in.
head = Table(
    "head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("revision", BigInteger),
    _required("last_move", BigInteger),
)

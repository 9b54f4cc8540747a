"""The knowledge base."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table

from store.columns import Words
from store.tables.base import metadata, owner, partial, required

# A withdrawn entity keeps its row, unlisted, since answers may name it.
entities = Table(
    "entities",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    Column("id", Words, primary_key=True),
    required("name", Words),
    required("key", Words),
    required("type", Words),
    required("description", Words),
    required("url", Words),
    Column("wikidata", Words),
    required("imported", Boolean),
    required("listed", Boolean),
    # Staff decisions, and players' votes on duplicates. A merged or deleted entity is never listed.
    Column("merged_into", Words),
    required("deleted", Boolean, default=False),
    required("edited", Boolean, default=False),  # merged, deleted or renamed, so mentions of it need redirecting
    required("approved", Boolean, default=False),  # a person whom outsiders may see
    required("revision", BigInteger),
    Index(None, "project_id", "key"),
    partial("project_id", where="edited"),
    # The last three let the KB's pages count each type from the index alone.
    Index(None, "project_id", "type", "key", "listed", "approved", "wikidata"),
    Index(None, "project_id", "revision", "id"),
)

# An alias is in the KB while it is imported or promoted.
aliases = Table(
    "aliases",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    Column("entity_id", Words, primary_key=True),
    Column("key", Words, primary_key=True),
    required("wording", Words),
    required("imported", Boolean),
    required("promoted", Boolean),
    required("uses", Integer),  # settled mentions in which it meant the entity
    required("note", Words),  # the one that hints show
    Column("finders", LargeBinary),  # the members whose answers promoted it
    # The earliest answer behind it, whose player is also the first of `finders`.
    Column("found_by", ForeignKey("members.id", ondelete="SET NULL")),
    Column("found_move", BigInteger),
    required("revision", BigInteger),
    partial("project_id", "key", where="promoted"),
    partial("found_by", where="found_by IS NOT NULL"),
    Index(None, "project_id", "revision"),
)

# The linked labels behind each alias, promoted or not yet.
evidence = Table(
    "evidence",
    metadata,
    owner("text_id", "texts.id", primary_key=True),
    Column("place", Integer, primary_key=True),
    owner("project_id", "projects.id"),
    required("entity_id", Words),
    required("key", Words),
    required("sighting", LargeBinary),
    Index(None, "project_id", "entity_id", "key"),
)

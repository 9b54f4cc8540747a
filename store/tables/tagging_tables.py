"""What the machine has learned from a project's labels, and what it guesses of the texts in play."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, LargeBinary, Table

from store.columns import Words
from store.tables.base import metadata, owner, required

# Tagging counts its own revisions for each project, so that it never spoils the labelling job's claim on the next one.
tagging = Table(
    "tagging",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("revision", BigInteger),
    required("cpu_seconds", Double),  # of all training so far
)

lessons = Table(
    "lessons",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    Column("base", Words, primary_key=True),  # the tagger that it is layered on
    required("data", LargeBinary),  # the lesson's own format
    required("usage", LargeBinary),  # of the KB's aliases
    required("examples", Integer),  # how many finished and reference texts the project had
    required("state", Words),  # differs once there is anything new to learn from
    required("trained_at", Double),
    required("revision", BigInteger),
)

guesses = Table(
    "guesses",
    metadata,
    owner("text_id", "texts.id", primary_key=True),
    owner("project_id", "projects.id"),
    required("mentions", LargeBinary),
    required("made_by", Words),  # the base, and a digest of the lesson if there was one
    required("revision", BigInteger),
    Index(None, "project_id", "revision"),
)

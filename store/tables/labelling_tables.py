"""The labelling job's own state."""

from sqlalchemy import BigInteger, Column, Double, Integer, LargeBinary, Table

from store.tables.base import metadata, owner, required

models = Table(
    "models",
    metadata,
    owner("project_id", "projects.id", primary_key=True),
    required("data", LargeBinary),  # the consensus model's own format
    required("heard", BigInteger),  # the project's figure when it was fitted
    required("fitted_at", Double),
    required("cpu_seconds", Double),  # of all fits so far
    Column("outdated_before", BigInteger),  # texts of an earlier revision have yet to be labelled by this model
)

# Texts to label again for another reason than a new move.
stale = Table("stale", metadata, owner("text_id", "texts.id", primary_key=True))

# One row: the latest revision, and the last move that labels have taken in.
head = Table(
    "head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("revision", BigInteger),
    required("last_move", BigInteger),
)

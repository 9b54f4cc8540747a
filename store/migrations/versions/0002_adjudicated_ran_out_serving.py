"""Which texts were adjudicated, which participants ran out of texts, and where the server listens."""

import sqlalchemy as sa
from alembic import op

from store.columns import Words

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("texts", sa.Column("adjudicated", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("participants", sa.Column("ran_out", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.create_table(
        "serving",
        sa.Column("address", Words, nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
    )

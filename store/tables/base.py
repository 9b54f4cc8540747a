"""What the tables are built from."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Index,
    MetaData,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def owner(name: str, target: str, *, nullable: bool = False, **options: Any) -> Column[Any]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=nullable, **options)


def partial(*columns: str, where: str, unique: bool = False) -> Index:
    # SQLite uses the index only if it is worded as the queries are, and there a bare flag becomes "flag = 1".
    return Index(
        None,
        *columns,
        unique=unique,
        sqlite_where=text(f"{where} = 1" if where.isidentifier() else where),
        postgresql_where=text(where),
    )

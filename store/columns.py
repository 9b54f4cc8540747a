"""Column types that behave the same on SQLite and PostgreSQL."""

from typing import Any

from sqlalchemy import BigInteger, Dialect, Integer, Text, TypeDecorator
from sqlalchemy.types import TypeEngine

# SQLite numbers rows by itself only for INTEGER, which has 64 bits there.
RowId = BigInteger().with_variant(Integer, "sqlite")


class _Escaped(TypeDecorator[str]):
    """PostgreSQL refuses NUL in text, and a text is stored exactly as given. "C" sorts as Python does."""

    impl = Text(collation="C")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\uffff", "\uffff1").replace("\0", "\uffff0")

    def process_result_value(self, value: Any, dialect: Dialect) -> str | None:
        escaped: str | None = value
        return escaped and escaped.replace("\uffff0", "\0").replace("\uffff1", "\uffff")


Words: TypeEngine[str] = Text().with_variant(_Escaped(), "postgresql")

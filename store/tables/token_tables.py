"""Tokens for the HTTP API."""

from sqlalchemy import Column, Double, Integer, Table

from store.columns import Words
from store.tables.base import metadata, owner, required

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("project_id", "projects.id"),
    owner("player_id", "players.id"),
    required("name", Words),
    required("token_hash", Words, unique=True),
    required("created_at", Double),
    sqlite_autoincrement=True,
)

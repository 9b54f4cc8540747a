"""Alembic's entry point. `open_database` hands it a connection that already holds the migration lock."""

from alembic import context

from store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()

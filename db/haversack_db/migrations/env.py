"""Migrations run on the store's own connection, inside its transaction, so an upgrade is whole or absent."""

from alembic import context

from haversack_db.models import METADATA

context.configure(connection=context.config.attributes["connection"], target_metadata=METADATA)
context.run_migrations()

"""Alembic runs this file for each upgrade."""

from alembic import context

from bot.storage.migrations import VERSION_TABLE

context.configure(context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()

"""Matches in chats that the bot is not a member of."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag

revision = "008"
down_revision = "007"


def upgrade() -> None:
    op.add_column("matches", flag("by_token", server_default=sa.false()))
    op.add_column("matches", flag("told", server_default=sa.false()))

"""Which bot last ran on the database."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import number

revision = "014"
down_revision = "013"


def upgrade() -> None:
    op.add_column("heartbeat", number("bot_id", server_default=sa.text("0")))

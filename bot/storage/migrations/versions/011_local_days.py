"""Days and months in a server's own time zone. What is stored already was counted in UTC."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import real, text

revision = "011"
down_revision = "010"


def upgrade() -> None:
    op.add_column("puzzle_days", text("time_zone", server_default="UTC"))
    op.add_column("puzzle_days", real("played_at", server_default=sa.text("0")))
    op.add_column("results", text("time_zone", server_default="UTC"))

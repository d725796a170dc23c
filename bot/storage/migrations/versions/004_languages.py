"""The language that a person or a server has chosen, and the one that their Discord is in."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import text

revision = "004"
down_revision = "003"


def upgrade() -> None:
    for table in ("preferences", "servers"):
        op.add_column(table, text("language", server_default=sa.text("''")))
        op.add_column(table, text("locale", server_default=sa.text("''")))

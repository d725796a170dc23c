"""What keeps ratings from being farmed, and a lobby from being held open by a passer-by."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import number, real

revision = "017"
down_revision = "016"


def upgrade() -> None:
    op.add_column("matches", real("host_idle", server_default=sa.text("0")))
    op.add_column("results", real("length", nullable=True))
    op.add_column("results", real("former_lead", server_default=sa.text("0")))
    op.add_column("rating_changes", real("weight", server_default=sa.text("1")))
    op.create_table(
        "leads",
        number("scope_id", primary_key=True),
        number("season", primary_key=True),
        number("user_id", primary_key=True),
        number("rival_id", primary_key=True),
        real("points"),
        real("met_at"),
        sqlite_with_rowid=False,
    )

"""Matches without a table, how a match ended and what was at stake, and automatic draws."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, part_of, real, text

revision = "006"
down_revision = "005"


def upgrade() -> None:
    op.add_column("matches", flag("has_table", server_default=sa.true()))
    op.add_column("matches", text("source", nullable=True))
    op.add_column("matches", text("stakes", server_default="rated"))
    op.add_column("matches", text("finish", server_default="played-out"))
    op.add_column("matches", real("opened_at", server_default=sa.text("0")))
    op.add_column("matches", flag("reminded", server_default=sa.false()))
    op.add_column("seats", number("left_as", server_default=sa.text("0")))
    op.add_column("seats", flag("resigned", server_default=sa.false()))
    op.add_column("seats", flag("auto_draw", server_default=sa.true()))
    op.add_column("preferences", flag("auto_draw", server_default=sa.true()))
    op.execute("UPDATE matches SET opened_at = since WHERE status = 'lobby'")
    # Clocks are now set for other things, so every open match is looked at soon.
    op.execute("UPDATE matches SET wait = 0 WHERE status IN ('lobby', 'playing')")
    op.drop_index("one_open_match_per_channel")
    holds = sa.text("status IN ('lobby', 'playing') AND has_table")
    op.create_index(
        "one_open_match_per_channel",
        "matches",
        ["channel_id"],
        unique=True,
        sqlite_where=holds,
        postgresql_where=holds,
    )
    op.create_index("one_match_per_source", "matches", ["source"], unique=True)
    op.create_table(
        "removed_players",
        part_of("match_id", "matches.id", primary_key=True),
        number("user_id", primary_key=True),
    )

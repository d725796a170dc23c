"""Seasons that end by themselves, game nights for a small field, and the welcome."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, real, text

revision = "019"
down_revision = "018"


def upgrade() -> None:
    op.add_column("servers", real("welcomed_for", server_default=sa.text("0")))
    op.create_table(
        "season_plans",
        number("guild_id", primary_key=True),
        text("rhythm"),
        number("next_day"),
        number("channel_id"),
    )
    op.create_table(
        "ended_seasons",
        number("guild_id", primary_key=True),
        number("season", primary_key=True),
        real("ended_at"),
        number("next_day"),
        number("owed_channel_id"),
    )
    op.create_table(
        "season_places",
        number("guild_id", primary_key=True),
        number("season", primary_key=True),
        text("contest", primary_key=True),
        number("user_id", primary_key=True),
        text("name"),
        number("place"),
        number("score"),
    )
    for column in (
        flag("fills", server_default=sa.true()),
        real("usual_start", nullable=True),
        number("moves", server_default=sa.text("0")),
        number("moves_told", server_default=sa.text("0")),
        flag("reminded", server_default=sa.false()),
        flag("pinged", server_default=sa.false()),
        number("event_id", server_default=sa.text("0")),
        text("event_digest", server_default=sa.text("''")),
    ):
        op.add_column("tournaments", column)
    op.add_column("tournament_pairings", text("ending", server_default=sa.text("''")))

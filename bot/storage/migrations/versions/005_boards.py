"""Voided matches, exclusions, time zones, sharing and the daily post."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, real, text

revision = "005"
down_revision = "004"


def upgrade() -> None:
    op.add_column("results", flag("voided", server_default=sa.false()))
    op.add_column("servers", text("time_zone", server_default="UTC"))
    op.add_column("preferences", flag("in_daily_post", server_default=sa.true()))
    op.add_column("puzzle_days", text("line", server_default=sa.text("''")))
    op.create_table("puzzle_solvers", *_key("guild_id", "day", "user_id"), text("name"))
    op.create_table("shares", *_key("scope_id", "user_id", "day"), text("digest", primary_key=True))
    op.create_table("exclusions", *_key("guild_id", "user_id"))
    op.create_table(
        "daily_posts",
        *_key("guild_id"),
        number("channel_id", nullable=True),
        number("hour"),
        real("chosen_at"),
        real("posted_at", server_default=sa.text("0")),
    )
    # A month was counted season by season. Now it is counted whole, under season 0.
    op.execute(
        """
        INSERT INTO standings (scope_id, board, season, month, user_id, name, matches, wins, points)
        SELECT scope_id, board, 0, month, user_id, max(name), sum(matches), sum(wins), sum(points)
        FROM standings WHERE month <> '' GROUP BY scope_id, board, month, user_id
        """
    )
    op.execute("DELETE FROM standings WHERE month <> '' AND season <> 0")


def _key(*names: str) -> list[sa.Column[int]]:
    return [number(name, primary_key=True) for name in names]

"""A column for each meaning that shared one, and what kept messages and notifications store."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, real, text

revision = "013"
down_revision = "012"

_CARRIED_OVER = (
    "UPDATE matches SET host_is_quiet = alerted, joins = turn_number, alerted = false,"
    " turn_number = 0 WHERE status = 'lobby'",
    "UPDATE matches SET in_contest = true WHERE source LIKE 'tournament:%'",
    "UPDATE matches SET is_last_deal = true, finish = 'played-out'"
    " WHERE status = 'playing' AND finish = 'time-limit'",
    "UPDATE matches SET is_rated_unplayed = true"
    " WHERE status IN ('playing', 'finished') AND rules NOT LIKE '%no_stalling%'",
    "UPDATE posts SET is_owed = true, number = 0"
    " WHERE number = 1 AND kind IN ('panel', 'closed-dm', 'late-dm')",
)


def upgrade() -> None:
    for name in ("host_is_quiet", "in_contest", "is_last_deal", "is_rated_unplayed"):
        op.add_column("matches", flag(name, server_default=sa.false()))
    op.add_column("matches", number("joins", server_default=sa.text("0")))
    op.execute("ALTER TABLE posts RENAME COLUMN turn_number TO number")
    op.add_column("posts", flag("is_owed", server_default=sa.false()))
    op.add_column("tournaments", flag("message_is_owed", server_default=sa.false()))
    for statement in _CARRIED_OVER:
        op.execute(statement)
    if op.get_bind().dialect.name == "sqlite":
        # Earlier releases judge a file by this number alone, and would damage its matches.
        op.execute("PRAGMA user_version = 13")

    op.create_table(
        "notifications", text("nonce", primary_key=True), number("message_id"), real("tried_at")
    )
    op.create_index("notifications_by_age", "notifications", ["tried_at"])
    op.create_table("dm_channels", number("user_id", primary_key=True), number("channel_id"))

"""Challenges and rematches on offer, waits for an opponent, and the role that those may ping."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, part_of, real, serial, text

revision = "009"
down_revision = "008"


def upgrade() -> None:
    op.add_column("preferences", flag("challenges", server_default=sa.true()))
    op.add_column("servers", number("ping_role_id", nullable=True))
    op.add_column("servers", real("pinged_at", server_default=sa.text("0")))
    op.create_table(
        "offers",
        serial("id"),
        number("scope_id"),
        number("channel_id"),
        flag("by_token"),
        text("rules"),
        text("pace"),
        text("stakes"),
        part_of("rematch_of", "matches.id", nullable=True),
        text("state"),
        real("until"),
        number("message_id"),
        flag("is_shown"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "offer_seats",
        part_of("offer_id", "offers.id", primary_key=True),
        number("seat", primary_key=True),
        number("user_id", nullable=True),
        text("name"),
        text("level", nullable=True),
        text("answer"),
    )
    op.create_index("offer_seats_by_user", "offer_seats", ["user_id"])
    op.create_table(
        "waits",
        serial("id"),
        number("guild_id"),
        number("channel_id"),
        number("user_id"),
        text("name"),
        text("pace", nullable=True),
        real("until"),
        sqlite_autoincrement=True,
    )
    op.create_index("one_wait_per_person", "waits", ["guild_id", "user_id"], unique=True)

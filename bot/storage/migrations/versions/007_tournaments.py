"""Tournaments."""

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import flag, number, part_of, real, serial, text

revision = "007"
down_revision = "006"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        serial("id"),
        number("guild_id"),
        number("channel_id"),
        number("message_id", server_default=sa.text("0")),
        number("organiser_id"),
        text("title"),
        text("system"),
        number("target"),
        text("pace"),
        real("starts_at", nullable=True),
        flag("weekly"),
        number("empty_weeks"),
        text("stage"),
        real("since"),
        flag("settled", server_default=sa.false()),
        sqlite_autoincrement=True,
    )
    op.create_index("tournaments_by_server", "tournaments", ["guild_id"])
    op.create_table(
        "tournament_entries",
        *_key("number"),
        number("user_id", nullable=True),
        text("name"),
        number("seed"),
        text("attendance"),
        number("place"),
        flag("has_title"),
    )
    op.create_index("entries_by_user", "tournament_entries", ["user_id"])
    op.create_table(
        "tournament_pairings",
        *_key("round", "board"),
        number("first"),
        number("second"),
        number("won_seed", nullable=True),
        number("first_points"),
        number("second_points"),
        flag("called"),
    )
    op.create_table("tournament_calls", *_key("message_id"), number("round"))
    op.create_table(
        "tournament_settings",
        number("guild_id", primary_key=True),
        flag("open_to_all", server_default=sa.false()),
        number("role_id", nullable=True),
    )
    op.create_table(
        "role_holders",
        *(number(name, primary_key=True) for name in ("guild_id", "user_id", "role_id")),
    )


def _key(*names: str) -> list[sa.Column[int]]:
    owner = part_of("tournament_id", "tournaments.id", primary_key=True)
    return [owner, *(number(name, primary_key=True) for name in names)]

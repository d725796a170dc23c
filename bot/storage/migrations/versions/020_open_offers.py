"""A wait becomes an offer that names no opponent. Who wants to be told of one, and blocks."""

import json

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import number, real

revision = "020"
down_revision = "019"

# One that a kill left behind after its match had begun is not carried over.
_WAITS = sa.text(
    "SELECT w.*, coalesce(s.target, 100) AS target, s.pace AS usual_pace"
    " FROM waits AS w LEFT JOIN servers AS s ON s.guild_id = w.guild_id"
    " WHERE NOT EXISTS (SELECT 1 FROM matches WHERE source = 'find:' || CAST(w.id AS TEXT))"
    " ORDER BY w.id"
)
_OFFER = sa.text(
    "INSERT INTO offers"
    " (scope_id, channel_id, by_token, rules, pace, stakes, state, until, message_id, is_shown)"
    " VALUES (:guild_id, :channel_id, false, :rules, :pace, 'rated', 'open', :until, 0, true)"
    " RETURNING id"
)
_SEAT = sa.text(
    "INSERT INTO offer_seats (offer_id, seat, user_id, name, answer)"
    " VALUES (:offer_id, 0, :user_id, :name, 'offered')"
)


def upgrade() -> None:
    connection = op.get_bind()
    for wait in connection.execute(_WAITS).mappings().all():
        pace = wait["pace"] or ("blitz" if wait["usual_pace"] == "blitz" else "live")
        target = min(wait["target"], 30) if pace == "slow" else wait["target"]
        row = {**wait, "pace": pace, "rules": json.dumps({"target": target})}
        connection.execute(_SEAT, row | {"offer_id": connection.execute(_OFFER, row).scalar_one()})
    op.drop_table("waits")
    op.create_index("offers_by_scope", "offers", ["scope_id"])
    op.create_table(
        "watchers",
        number("guild_id", primary_key=True),
        number("user_id", primary_key=True),
        real("told_at", server_default=sa.text("0")),
    )
    op.create_table(
        "blocks", number("user_id", primary_key=True), number("blocked_id", primary_key=True)
    )
    op.create_index("blocks_by_blocked", "blocks", ["blocked_id"])

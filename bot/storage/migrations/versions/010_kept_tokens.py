"""The tokens that a stopping process leaves to the next."""

from alembic import op

from bot.storage.columns import number, part_of, real, text

revision = "010"
down_revision = "009"


def upgrade() -> None:
    op.create_table(
        "kept_tokens",
        part_of("match_id", "matches.id", primary_key=True),
        number("message_id", primary_key=True),
        text("secret"),
        real("issued_at"),
    )

"""Which channel each thread is under, and whether it is private."""

from alembic import op

from bot.storage.columns import flag, number, real

revision = "012"
down_revision = "011"


def upgrade() -> None:
    op.create_table(
        "threads",
        number("thread_id", primary_key=True),
        number("guild_id"),
        number("parent_id"),
        flag("is_private"),
        real("ask_again_at", nullable=True),
    )

"""Each person's reviewed matches, and the mistakes that they have yet to practise."""

from alembic import op

from bot.storage.columns import number, part_of, real, text

revision = "016"
down_revision = "015"


def upgrade() -> None:
    op.create_table(
        "reviews",
        part_of("match_id", "matches.id", primary_key=True),
        number("user_id", primary_key=True),
        real("finished_at"),
        real("accuracy", nullable=True),
        text("costs"),
    )
    op.create_index("reviews_by_user", "reviews", ["user_id", "finished_at"])
    op.create_table(
        "mistakes",
        part_of("match_id", "matches.id", primary_key=True),
        number("user_id", primary_key=True),
        number("round", primary_key=True),
        number("move", primary_key=True),
        real("due_at"),
    )
    op.create_index("mistakes_by_user", "mistakes", ["user_id", "due_at"])

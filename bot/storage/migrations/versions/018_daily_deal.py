"""The daily deal: its days, attempts and tables."""

from typing import Any

from alembic import op
from sqlalchemy import Column

from bot.storage.columns import flag, number, part_of, real, text

revision = "018"
down_revision = "017"


def upgrade() -> None:
    op.create_table("deal_days", number("day", primary_key=True), text("secret"))
    of_a_day: dict[str, list[Column[Any]]] = {
        "deal_attempts": [
            number("user_id", primary_key=True),
            *map(text, ("moves", "choices")),
            flag("is_ranked"),
            text("time_zone"),
            real("played_at"),
        ],
        "deal_marks": [text("mark", primary_key=True)],
        "deal_computers": [
            text("level", primary_key=True),
            text("moves"),
            *map(number, ("score", "points", "conceded")),
        ],
    }
    for name, columns in of_a_day.items():
        op.create_table(name, part_of("day", "deal_days.day", primary_key=True), *columns)
    tables: dict[str, list[Column[Any]]] = {
        "deal_scores": [text("time_zone"), real("played_at"), real("entered_at")],
        "deal_weeks": [number("days")],
    }
    for name, columns in tables.items():
        key = (number(each, primary_key=True) for each in ("scope_id", "day", "user_id"))
        figures = map(number, ("score", "points", "conceded", "merit"))
        op.create_table(name, *key, text("name"), *figures, *columns)
        op.create_index(f"{name}_by_merit", name, ["scope_id", "day", "merit", "user_id"])
    op.create_index("deal_scores_by_user", "deal_scores", ["user_id", "scope_id", "day"])
    op.create_index("deal_weeks_by_user", "deal_weeks", ["user_id"])
    op.create_table("deal_listings", number("user_id", primary_key=True), text("name"))
    op.create_table(
        "deal_watches",
        number("guild_id", primary_key=True),
        number("user_id", primary_key=True),
        *map(number, ("day", "channel_id")),
        *map(real, ("since", "until")),
    )

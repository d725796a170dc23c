"""On PostgreSQL, the secret that is part of the names of the processes' channels."""

import secrets

from alembic import op

from bot.storage.columns import text

revision = "015"
down_revision = "014"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        table = op.create_table("bendomino_wire", text("secret", primary_key=True))
        op.bulk_insert(table, [{"secret": secrets.token_hex(16)}])

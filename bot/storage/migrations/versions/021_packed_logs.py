"""A closed match's log becomes one value."""

from itertools import groupby
from operator import itemgetter

import sqlalchemy as sa
from alembic import op

from bot.storage.columns import blob, part_of
from bot.storage.migrations import progress_log
from bot.storage.packed_log import pack

revision = "021"
down_revision = "020"

_MATCHES_AT_ONCE = 200
_TOLD_EVERY = 25 * _MATCHES_AT_ONCE
_CLOSED = sa.text("SELECT id FROM matches WHERE status NOT IN ('lobby', 'playing') ORDER BY id")
_ENTRIES = sa.text(
    "SELECT match_id, text, cause FROM log WHERE match_id BETWEEN :first AND :last"
    " ORDER BY match_id, sequence"
)


def upgrade() -> None:
    connection = op.get_bind()
    packed_logs = op.create_table(
        "packed_logs", part_of("match_id", "matches.id", primary_key=True), blob("entries")
    )
    closed = connection.scalars(_CLOSED).all()
    for done in range(0, len(closed), _MATCHES_AT_ONCE):
        if done % _TOLD_EVERY == 0:
            progress_log.info("Packing old matches: %s of %s", f"{done:,}", f"{len(closed):,}")
        ids = closed[done : done + _MATCHES_AT_ONCE]
        rows = connection.execute(_ENTRIES, {"first": ids[0], "last": ids[-1]}).all()
        packed = [
            {"match_id": match_id, "entries": value}
            for match_id, entries in groupby(rows, itemgetter(0))
            if match_id in ids and (value := pack([row[1:] for row in entries]))
        ]
        if packed:
            connection.execute(packed_logs.insert(), packed)
    _drop_packed_rows(connection.dialect.name == "sqlite")


def _drop_packed_rows(is_sqlite: bool) -> None:
    """Emptying the table is far quicker than deleting most of it, and frees its pages."""
    op.execute(
        "CREATE TABLE log_kept AS SELECT * FROM log WHERE match_id IN"
        " (SELECT id FROM matches EXCEPT SELECT match_id FROM packed_logs)"
    )
    if is_sqlite:
        # The rows name nobody, and overwriting them would need as much disk again.
        op.execute("PRAGMA secure_delete = OFF")
        op.execute("DELETE FROM log")
        op.execute("PRAGMA secure_delete = ON")
    else:
        op.execute("TRUNCATE log")
    op.execute("INSERT INTO log SELECT * FROM log_kept")
    op.drop_table("log_kept")

"""Schema 3, that of release 1.0.0, whose SQLite files Alembic has never stamped."""

import re

from alembic import op

from bot.storage.migrations import FOLDER

revision = "003"
down_revision = None


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        applied = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
        scripts = sorted(FOLDER.glob("00[123]_*.sql"))[applied:]
    else:
        scripts = [FOLDER / "postgresql_baseline.sql"]
    for script in scripts:
        for statement in re.split(r";\n", script.read_text(encoding="utf-8"))[:-1]:
            connection.exec_driver_sql(statement)

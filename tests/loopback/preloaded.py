"""What the process that forks bots imports beforehand. See `forked`."""

import gc
from importlib import import_module

from tests.loopback import captions

captions.install(draws=False)
for _name in (
    "aiosqlite",
    "alembic.command",
    "bot.cli.main",
    "bot.cli.run",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
):
    import_module(_name)
# Reading every language is most of what is left of a start.
import_module("bot.runtime.tuning").Tuning().catalogues.labels  # noqa: B018
# Or each child's first collection would copy all of it.
gc.freeze()

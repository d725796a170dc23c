"""What the process that forks bots imports beforehand. See `forked`."""

import gc
from importlib import import_module

from tests.loopback import captions

captions.install(draws=False)
for _name in ("aiosqlite", "bot.cli.main", "bot.cli.run", "openskill.models"):
    import_module(_name)
# Or each child's first collection would copy all of it.
gc.freeze()

"""Lets a test decide how old the real process takes the tokens that it holds to be."""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

SWITCH = "twelve-minutes-later"


def install():
    def monotonic():
        return time.monotonic() + 12 * 60 * Path(SWITCH).exists()

    # Not the event loop's clock, or requests on their way would time out.
    for name, module in sys.modules.items():
        if name.startswith("bot.chat.") and getattr(module, "time", None) is time:
            module.time = SimpleNamespace(**vars(time) | {"monotonic": monotonic})

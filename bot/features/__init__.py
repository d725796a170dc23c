"""One folder a feature, with its commands, buttons, cards, sentences and own queries."""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from bot.runtime.parts import Parts


def load(name: str) -> Callable[[Parts], None] | None:
    """Imports all of a feature, and gives its `setup` unless it only answers commands and taps."""
    package = import_module(f"{__name__}.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    return package.setup.setup if hasattr(package, "setup") else None

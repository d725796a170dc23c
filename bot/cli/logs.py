"""Logging for the running bot."""

import logging
import re

from bot.runtime.redaction import redacted

_TILE = re.compile(r"Tile\(low=\d, high=\d\)|(?<![\w.\-/])[0-6]-[0-6](?![\w\-/])")


class RedactingFormatter(logging.Formatter):
    """No message is meant to hold a secret or a tile, but an unexpected error's text might."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = re.compile(rf"(?<![\w\-]){re.escape(token)}(?![\w\-])")

    def format(self, record: logging.LogRecord) -> str:
        text = self._token.sub("[token]", super().format(record))
        return _TILE.sub("[tile]", redacted(text))


def start_logging(token: str, level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    # The bot has no voice features, so discord.py's advice to install them only confuses.
    handler.addFilter(lambda record: "voice will NOT be supported" not in str(record.msg))
    logging.basicConfig(level=level, handlers=[handler])
    for library in ("alembic", "discord"):
        logging.getLogger(library).setLevel(max(level, logging.WARNING))

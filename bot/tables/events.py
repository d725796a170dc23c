"""What the tables tell the rest of the bot."""

from typing import NamedTuple

from bot.tables.table import Table


class TableChanged(NamedTuple):
    """It is committed."""

    table: Table


class TimeIsUp(NamedTuple):
    """Told again until the timekeeper is asked to `let_time_run_out` or `restart_clock`."""

    table: Table


class ClockFailed(NamedTuple):
    match_id: int


class Resumed:
    """The bot has connected, or a pause has ended and its time has been given back."""

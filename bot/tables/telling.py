"""Where the bot is a guest it cannot always speak, so a clock waits until its player is told."""

from bot.tables.clock import ALERT_SECONDS, noticeable_seconds
from bot.tables.table import Table


def restart_if_late(table: Table, now: float) -> Table:
    """A turn whose alert is overdue gets its full time from now."""
    info = table.info
    is_late = now - info.since > ALERT_SECONDS[info.pace] + noticeable_seconds(info.pace)
    return table.amended(since=now) if table.awaits_telling and is_late else table


def note_told(table: Table, turn_number: int, now: float) -> Table:
    if table.awaits_telling and table.info.turn_number == turn_number:
        return restart_if_late(table, now).amended(told=True)
    return table

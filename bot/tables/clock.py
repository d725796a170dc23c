"""How long a table waits, and what happens when the time is up."""

from bot.storage.models import Pace, Status, TableInfo
from bot.tables import presence, turns
from bot.tables.table import Table

TURN_SECONDS = {Pace.LIVE: 120.0, Pace.SLOW: 86_400.0}
ALERT_SECONDS = {Pace.LIVE: 30.0, Pace.SLOW: 0.0}
LOBBY_SECONDS = {Pace.LIVE: 900.0, Pace.SLOW: 86_400.0}
# Long enough for people to see one tile land before the next does.
COMPUTER_SECONDS = 1.2


def deadline(info: TableInfo) -> float:
    allowed = LOBBY_SECONDS if info.status is Status.LOBBY else TURN_SECONDS
    return info.since + allowed[info.pace]


def wait(table: Table) -> float | None:
    """How long after `since` the table next needs attention, if ever."""
    info = table.info
    if info.status is Status.LOBBY:
        return LOBBY_SECONDS[info.pace]
    if table.on_turn is None:
        return None
    if not table.on_turn.is_present:
        return COMPUTER_SECONDS
    return (TURN_SECONDS if info.alerted else ALERT_SECONDS)[info.pace]


def wake_at(table: Table) -> float | None:
    seconds = wait(table)
    return None if seconds is None else table.info.since + seconds


def stamped(table: Table, before: Table, now: float) -> Table:
    """The next revision. Its clock restarts with a new turn, or with any life in a lobby."""
    info = table.info
    restarts = info.status is Status.LOBBY or info.turn_number != before.info.turn_number
    return table.amended(revision=info.revision + 1, since=now if restarts else info.since)


def run_down(table: Table, now: float) -> Table:
    """Expire a lobby, alert the person on turn, or move for them, if that is due."""
    due = wake_at(table)
    if due is None or now < due:
        return table
    if table.on_turn is None:
        return presence.end(table, Status.EXPIRED)
    if not table.on_turn.is_present:
        return table
    return turns.time_out(table) if table.info.alerted else table.amended(alerted=True)

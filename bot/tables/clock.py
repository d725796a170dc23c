"""How long a table waits, and what happens when the time is up."""

from bot.storage.models import Pace, Sitting, Status
from bot.tables import presence, turns
from bot.tables.table import Table

TURN_SECONDS = {Pace.LIVE: 120.0, Pace.SLOW: 86_400.0}
ALERT_SECONDS = {Pace.LIVE: 30.0, Pace.SLOW: 0.0}
LOBBY_SECONDS = {Pace.LIVE: 900.0, Pace.SLOW: 86_400.0}
# Long enough for people to see one tile land before the next does.
COMPUTER_SECONDS = 1.2


def deadline(sitting: Sitting) -> float:
    allowed = LOBBY_SECONDS if sitting.status is Status.LOBBY else TURN_SECONDS
    return sitting.since + allowed[sitting.pace]


def wait(table: Table) -> float | None:
    """How long after `since` the table next needs attention, if ever."""
    sitting = table.sitting
    if sitting.status is Status.LOBBY:
        return LOBBY_SECONDS[sitting.pace]
    if table.on_turn is None:
        return None
    if not table.on_turn.is_present:
        return COMPUTER_SECONDS
    return (TURN_SECONDS if sitting.alerted else ALERT_SECONDS)[sitting.pace]


def wake_at(table: Table) -> float | None:
    seconds = wait(table)
    return None if seconds is None else table.sitting.since + seconds


def stamped(table: Table, before: Table, now: float) -> Table:
    """The next revision. Its clock restarts with a new turn, or with any life in a lobby."""
    sitting = table.sitting
    restarts = sitting.status is Status.LOBBY or sitting.turn_number != before.sitting.turn_number
    return table.amended(revision=sitting.revision + 1, since=now if restarts else sitting.since)


def run_down(table: Table, now: float) -> Table:
    """Expire a lobby, alert the person on turn, or move for them, if that is due."""
    due = wake_at(table)
    if due is None or now < due:
        return table
    if table.on_turn is None:
        return presence.end(table, Status.EXPIRED)
    if not table.on_turn.is_present:
        return table
    return turns.time_out(table) if table.sitting.alerted else table.amended(alerted=True)

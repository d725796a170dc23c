"""How long a table waits, and what happens when the time is up."""

from collections.abc import Callable
from typing import NamedTuple

from bot.storage.models import Pace, Status, TableInfo
from bot.tables import presence, turns
from bot.tables.table import Table

TURN_SECONDS = {Pace.LIVE: 120.0, Pace.SLOW: 86_400.0}
ALERT_SECONDS = {Pace.LIVE: 30.0, Pace.SLOW: 0.0}
LOBBY_SECONDS = {Pace.LIVE: 900.0, Pace.SLOW: 86_400.0}


def deadline(info: TableInfo) -> float:
    allowed = LOBBY_SECONDS if info.status is Status.LOBBY else TURN_SECONDS
    return info.since + allowed[info.pace]


def noticeable_seconds(pace: Pace) -> float:
    """How much lost time is worth new messages with a new deadline."""
    return max(3.0, TURN_SECONDS[pace] / 40)


class Clock(NamedTuple):
    now: Callable[[], float]
    computer_seconds: float

    def wait(self, table: Table) -> float | None:
        """How long after `since` the table next needs attention, if ever."""
        info = table.info
        if info.status is Status.LOBBY:
            return LOBBY_SECONDS[info.pace]
        if table.on_turn is None:
            return None
        if not table.on_turn.is_present:
            return self.computer_seconds
        return (TURN_SECONDS if info.alerted else ALERT_SECONDS)[info.pace]

    def wake_at(self, table: Table) -> float | None:
        seconds = self.wait(table)
        return None if seconds is None else table.info.since + seconds

    def is_due(self, table: Table) -> bool:
        # Timers may fire a hair early by the wall clock.
        return (due := self.wake_at(table)) is not None and due <= self.now() + 0.01

    def is_time_up(self, table: Table) -> bool:
        """Whether running down now would cost someone their turn, or close a lobby."""
        waits_for_people = table.on_turn is None or table.on_turn.is_present
        return (
            waits_for_people and self.is_due(table) and self.wake_at(table) == deadline(table.info)
        )

    def stamped(self, table: Table, before: Table) -> Table:
        """The next revision. Its clock restarts with a new turn, or with any life in a lobby."""
        info = table.info
        restarts = info.status is Status.LOBBY or info.turn_number != before.info.turn_number
        return table.amended(
            revision=info.revision + 1, since=self.now() if restarts else info.since
        )

    def run_down(self, table: Table) -> Table:
        """Expire a lobby, alert the person on turn, or move for them, if that is due."""
        if not self.is_due(table):
            return table
        if table.on_turn is None:
            return presence.end(table, Status.EXPIRED)
        if not table.on_turn.is_present:
            return table
        return turns.time_out(table) if table.info.alerted else table.amended(alerted=True)

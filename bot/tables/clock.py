"""How long a table waits, and what happens when the time is up."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from bot.engine.rules import MAX_PLAYERS
from bot.storage.models import Pace, Status, TableInfo
from bot.tables import presence, turns
from bot.tables.table import Table

TURN_SECONDS = {Pace.BLITZ: 30.0, Pace.LIVE: 120.0, Pace.SLOW: 86_400.0}
ALERT_SECONDS = {Pace.BLITZ: 15.0, Pace.LIVE: 30.0, Pace.SLOW: 0.0}
LOBBY_SECONDS = {Pace.BLITZ: 900.0, Pace.LIVE: 900.0, Pace.SLOW: 86_400.0}
QUIET_SECONDS = {Pace.BLITZ: 180.0, Pace.LIVE: 180.0, Pace.SLOW: 1800.0}
# How long a full lobby is left to its host, who with teams may have a partner to pick.
FULL_SECONDS, FULL_TEAMS_SECONDS = 30.0, 60.0
# In slow play, three hours before the time is up.
REMINDER_SECONDS = 21 * 3600.0
PRACTICE_SECONDS = 14 * 86_400.0
# A host who keeps a lobby busy for this many quiet spells counts as quiet too.
_MOST_SPELLS = 5


def deadline(info: TableInfo) -> float:
    if info.is_practice:
        return info.since + PRACTICE_SECONDS
    return info.since + (_life(info) if info.status is Status.LOBBY else TURN_SECONDS[info.pace])


def self_start(info: TableInfo) -> float | None:
    """When a full lobby starts by itself. A host alone with computers keeps nobody waiting."""
    if info.status is not Status.LOBBY or info.is_solo or len(info.seats) < MAX_PLAYERS:
        return None
    grace = FULL_TEAMS_SECONDS if info.rules.teams else FULL_SECONDS
    # Each change puts it off, but not for ever.
    return info.since + (grace if info.host_is_quiet else min(grace, _patience(info)))


def noticeable_seconds(pace: Pace) -> float:
    """How much lost time is worth new messages with a new deadline."""
    return max(3.0, TURN_SECONDS[pace] / 40)


class Clock(NamedTuple):
    now: Callable[[], float]
    computer_seconds: float
    draw_seconds: tuple[float, float]

    def wait(self, table: Table) -> float | None:
        """How long after `since` the table next needs attention, if ever."""
        info = table.info
        if starts_at := self_start(info):
            return starts_at - info.since
        if info.status is Status.LOBBY:
            soonest = min(QUIET_SECONDS[info.pace] - info.host_idle, _patience(info))
            return _life(info) if info.host_is_quiet else soonest
        if table.on_turn is None:
            return None
        if not table.on_turn.is_present:
            return self.computer_seconds
        if table.draws_itself and info.is_solo:
            # There is nobody to hide a forced draw from.
            return 0.0
        if table.draws_itself:
            # The same each time it is asked, and unknown to the others: the deal is in the seed.
            deal = table.log[-1 - len(table.running_match().round.history)].text
            return Random(f"{deal} {table.position}").uniform(*self.draw_seconds)
        if info.is_practice or table.awaits_telling:
            return PRACTICE_SECONDS
        if not info.alerted:
            return ALERT_SECONDS[info.pace]
        return REMINDER_SECONDS if _awaits_reminder(info) else TURN_SECONDS[info.pace]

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
        """The next revision. Its clock restarts with a new turn, or when someone joins a lobby."""
        info, was, now = table.info, before.info, self.now()
        if info.turn_number != was.turn_number:
            table = table.amended(since=now, host_idle=0.0)
        elif info.joins != was.joins:
            table = table.amended(since=now, host_idle=info.host_idle + now - info.since)
        begins = was.status is Status.LOBBY and info.status is Status.PLAYING
        return table.amended(
            revision=info.revision + 1, opened_at=now if begins else info.opened_at
        )

    def run_down(self, table: Table) -> Table:
        """Do what is due: draw, alert, remind, move for the person on turn, or give up."""
        info = table.info
        if not self.is_due(table) or (table.on_turn and not table.on_turn.is_present):
            return table
        if self_start(info):
            # That is for Admission, which says whether the match is rated.
            return table
        if table.draws_itself:
            return turns.draw_for(table)
        if table.on_turn and info.is_practice:
            return presence.abandon_practice(table)
        if table.awaits_telling:
            return presence.abandon_untold(table)
        if table.on_turn is None and info.host_is_quiet:
            return presence.end(table, Status.EXPIRED)
        if table.on_turn is None:
            return table.amended(host_is_quiet=True)
        if not info.alerted:
            return table.amended(alerted=True)
        return table.amended(reminded=True) if _awaits_reminder(info) else turns.time_out(table)


def _life(info: TableInfo) -> float:
    """Only its host keeps a lobby open, but someone who joins at the last has time to start it."""
    left = LOBBY_SECONDS[info.pace] - info.host_idle
    spell = QUIET_SECONDS[info.pace]
    return left if info.is_solo else max(left, min(spell, left + spell))


def _patience(info: TableInfo) -> float:
    """How much longer a lobby's host can keep it busy."""
    return info.opened_at + _MOST_SPELLS * QUIET_SECONDS[info.pace] - info.since


def _awaits_reminder(info: TableInfo) -> bool:
    return info.pace is Pace.SLOW and not info.reminded

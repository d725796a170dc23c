"""A clock runs only while its player can see their turn: this tells the timekeeper whether so."""

from collections.abc import Hashable
from dataclasses import dataclass

from bot.storage.models import TableInfo
from bot.tables.clock import Clock, noticeable_seconds
from bot.tables.timekeeper import Timekeeper

# A last look at a turn that takes longer than this may have met the end of an outage.
_PROMPT_SECONDS = 3.0
# Once a turn has been seen, a later edit must be this slow to matter. Were any delay enough, the
# edit that shows a restarted clock could restart it again for as long as the bot was busy.
_OUTAGE_SECONDS = 10.0


@dataclass(eq=False)
class TurnWatch:
    """Follows the messages that one match's waiting player depends on."""

    _clock: Clock
    _timekeeper: Timekeeper
    _behind_since: float | None = None
    _turn_seen: int | None = None
    # While it is checked that time may run out: where the turn was thought to be shown.
    _checking: Hashable = None

    @property
    def is_checking(self) -> bool:
        return self._checking is not None

    def check(self, place: Hashable) -> None:
        self._checking = place

    def fell_behind(self) -> None:
        if self._behind_since is None:
            self._behind_since = self._clock.now()

    def caught_up(self, info: TableInfo, place: Hashable) -> None:
        if self._behind_since is None:
            return
        checked, is_new_turn = self._checking, self._turn_seen != info.turn_number
        # A turn's clock starts before it is saved, which a slow database can make long ago.
        began_here = is_new_turn and self._turn_seen is not None and checked is None
        lag = self._clock.now() - max(info.since, 0 if began_here else self._behind_since)
        self._behind_since, self._checking, self._turn_seen = None, None, info.turn_number
        if checked is None:
            if lag > max(noticeable_seconds(info.pace), 0 if is_new_turn else _OUTAGE_SECONDS):
                self._timekeeper.restart_clock(info)
        elif checked == place and lag <= _PROMPT_SECONDS:
            self._timekeeper.let_time_run_out(info)
        else:
            self._timekeeper.restart_clock(info)

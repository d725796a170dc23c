"""When a season ends: at the server's own midnight, before the first of a month or a quarter."""

from datetime import date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import NamedTuple

# Or a club that is set up on the 30th would crown its first champion the next day.
_SHORTEST = timedelta(days=7)


class Rhythm(StrEnum):
    MONTHLY = "monthly"
    QUARTERLY = "quarterly"
    BY_HAND = "by-hand"


class SeasonPlan(NamedTuple):
    rhythm: Rhythm = Rhythm.BY_HAND
    # The next season's first day. It means nothing by hand.
    next_day: date = date.min
    channel_id: int = 0

    def ends_at(self, zone: tzinfo) -> float | None:
        if self.rhythm is Rhythm.BY_HAND:
            return None
        return datetime.combine(self.next_day, time(), zone).timestamp()

    def after(self, day: date) -> "SeasonPlan":
        """With the first end that follows this day."""
        months = 3 if self.rhythm is Rhythm.QUARTERLY else 1
        year, month = divmod(((day.year * 12 + day.month - 1) // months + 1) * months, 12)
        return self._replace(next_day=date(year, month + 1, 1))

    def chosen(self, today: date, began: date) -> "SeasonPlan":
        """With the first end that leaves a season which `began` then its shortest length."""
        return self.after(max(today, began + _SHORTEST - timedelta(days=1)))

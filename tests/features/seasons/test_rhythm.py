from datetime import date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from bot.features.seasons.rhythm import Rhythm, SeasonPlan

# The ends of the day, half hours, and clocks that change at midnight.
ZONES = "Pacific/Kiritimati Pacific/Pago_Pago Asia/Kathmandu America/Havana America/Asuncion UTC"


@pytest.mark.parametrize(
    ("rhythm", "today", "next_day"),
    [
        (Rhythm.MONTHLY, "2026-01-25", "2026-02-01"),
        (Rhythm.MONTHLY, "2026-01-26", "2026-03-01"),
        (Rhythm.MONTHLY, "2026-12-01", "2027-01-01"),
        (Rhythm.QUARTERLY, "2026-04-01", "2026-07-01"),
        (Rhythm.QUARTERLY, "2026-12-30", "2027-04-01"),
    ],
)
def test_a_season_that_begins_today_lasts_at_least_a_week(rhythm, today, next_day):
    day = date.fromisoformat(today)
    assert SeasonPlan(rhythm).chosen(day, day).next_day == date.fromisoformat(next_day)


@pytest.mark.parametrize(("rhythm", "months"), [(Rhythm.MONTHLY, 1), (Rhythm.QUARTERLY, 3)])
def test_no_changes_of_zone_double_or_skip_a_season(rhythm, months):
    chance, zones = Random(months), [ZoneInfo(name) for name in ZONES.split()]
    now = datetime(2023, 1, 10, tzinfo=zones[-1])
    plan, begun = SeasonPlan(rhythm).after(now.date()), []
    while len(begun) < 36 // months:
        now, zone = now + timedelta(minutes=chance.randrange(360)), chance.choice(zones)
        if plan.ends_at(zone) <= now.timestamp():
            begun.append(plan.next_day)
            assert now.astimezone(zone).date() >= plan.next_day
            plan = plan.after(now.astimezone(zone).date())
    assert begun == [date(2023 + n // 12, n % 12 + 1, 1) for n in range(months, 37, months)]

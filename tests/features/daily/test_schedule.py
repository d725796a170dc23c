from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.features.daily.schedule import next_post, opens_week
from bot.features.daily.store import DailyPost

START = datetime(2026, 1, 1, tzinfo=UTC)


def chosen(zone, hour, posted_at=0.0):
    return DailyPost(1, 2, hour, START.timestamp(), posted_at, ZoneInfo(zone))


@pytest.mark.parametrize(
    "zone", ["Europe/London", "America/New_York", "Asia/Kathmandu", "Pacific/Kiritimati"]
)
@pytest.mark.parametrize("hour", [0, 1, 2, 19, 23])
def test_a_year_of_posts_misses_and_repeats_no_day(zone, hour):
    post, now, moments, weeks = chosen(zone, hour), START, [], 0
    while (now := next_post(post, now)).year == 2026:
        moments.append(now)
        weeks += opens_week(post, now)
        post = post._replace(posted_at=now.timestamp())
    local = [moment.astimezone(post.time_zone) for moment in moments]
    assert len(moments) >= 363
    assert weeks == 53
    # The hour that is skipped when summer time begins becomes the next.
    assert sum(moment.hour != hour for moment in local) <= 1
    assert {(following.date() - one.date()).days for one, following in pairwise(local)} == {1}


def test_a_missed_hour_is_made_up_only_soon_and_on_its_own_day():
    def wait(zone, hour, hours_after_start):
        now = START + timedelta(hours=hours_after_start)
        return (next_post(chosen(zone, hour), now) - now) / timedelta(hours=1)

    assert wait("UTC", 9, 24 * 5 + 11) == -2
    assert wait("UTC", 9, 24 * 5 + 16) == 17
    assert wait("UTC", 23, 25) == 22
    # 19:00 in New York's winter is midnight UTC, which ends no day there.
    assert wait("America/New_York", 19, 25) == -1
    assert wait("America/New_York", 18, 25) == -2

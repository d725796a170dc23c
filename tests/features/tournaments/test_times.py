from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.chat.incoming.request import DeclinedError
from bot.features.tournaments import timing
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.start_times import read_start
from bot.storage.tournament_models import Stage
from tests.features.tournaments.fields import played

BERLIN = ZoneInfo("Europe/Berlin")
# Summer time begins on the Sunday after.
FRIDAY_NOON = datetime(2027, 3, 26, 12, 0, 7, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("words", "locale", "meant"),
    [
        ("in 30 minutes", "en_GB", "03-26 12:30"),
        ("Friday 20:00", "en_GB", "03-26 20:00"),
        ("friday 10am", "en_GB", "04-02 10:00"),
        ("Monday 20:00", "de", "03-29 20:00"),
        ("in 7 days", "en_GB", "04-02 12:00"),
        ("11:30", "en_GB", "03-27 11:30"),
        ("12:30", "en_GB", "03-26 12:30"),
        ("tomorrow 0:00", "en_GB", "03-27 00:00"),
        ("20:00 UTC", "en_GB", "03-26 21:00"),
        ("2027-04-05 19:00", "en_GB", "04-05 19:00"),
        ("Samstag 20:00", "de", "03-27 20:00"),
        ("em 2 horas", "pt_BR", "03-26 14:00"),
        ("Samstag 20 Uhr", "de", "03-27 20:00"),
        ("20:30 Uhr", "de", "03-26 20:30"),
        ("demain 20h", "fr", "03-27 20:00"),
        ("samedi 20h30", "fr", "03-27 20:30"),
        ("dans 2h", "fr", "03-26 14:00"),
        ("20h", "pt_BR", "03-26 20:00"),
        ("em 12h", "pt_BR", "03-27 00:00"),
        ("2h", "en_GB", "03-26 14:00"),
        ("30分後", "ja", "03-26 12:30"),
    ],
)
def test_a_start_is_read_in_the_servers_zone(words, locale, meant):
    start = read_start(words, locale, BERLIN, FRIDAY_NOON)
    assert f"{start.astimezone(BERLIN):%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("soonish", "could not read"),
        ("Saturday", "could not read"),
        ("tomorrow at 8", "could not read"),
        ("20", "could not read"),
        ("in 99999999999 years", "could not read"),
        ("2 hours ago", "has passed"),
        ("0001-01-01 00:01", "could not read|has passed"),
        ("9999-12-31 23:59", "could not read|90 days"),
        ("in 2 years", "90 days"),
    ],
)
def test_a_start_that_will_not_do_is_refused_with_the_reason(words, why):
    with pytest.raises(DeclinedError, match=why):
        read_start(words, "en_GB", BERLIN, FRIDAY_NOON)


@pytest.mark.parametrize(
    ("words", "hours"), [("in 3 days", 72), ("in 1 week", 168), ("in 2 hours", 2), ("30 min", 0.5)]
)
def test_a_wait_may_end_on_the_stroke_of_midnight_but_a_bare_day_is_no_time(words, hours):
    midnight = datetime(2027, 1, 9, tzinfo=BERLIN)
    now = midnight - timedelta(hours=hours)
    assert read_start(words, "en_GB", BERLIN, now) == midnight
    with pytest.raises(DeclinedError, match="could not read"):
        read_start("Sunday", "en_GB", BERLIN, now)


def test_next_week_keeps_the_hour_through_summer_time_and_skips_missed_weeks():
    start = FRIDAY_NOON.timestamp()
    plan = played(System.SWISS, 3, 0).plan._replace(weekly=True, starts_at=start)
    for weeks_away, day in ((0, "04-02"), (2.5, "04-16")):
        sequel = timing.next_week(plan, Stage.FINISHED, BERLIN, start + weeks_away * 7 * 86_400)
        assert f"{datetime.fromtimestamp(sequel.starts_at, BERLIN):%m-%d %H:%M}" == f"{day} 12:00"


def test_a_series_that_nobody_comes_to_stops():
    plan, weeks = played(System.SWISS, 3, 0).plan._replace(weekly=True, starts_at=1.0), 1
    while plan := timing.next_week(plan, Stage.TOO_FEW, BERLIN, 0):
        weeks += 1
    assert weeks == 4

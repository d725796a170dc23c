import random
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import discord
import pytest

from bot.chat.incoming.request import DeclinedError
from bot.features.tournaments import timing
from bot.features.tournaments.models import Stage
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.schedule.start_times import read_start
from tests.features.tournaments.fields import played

BERLIN = ZoneInfo("Europe/Berlin")
# Summer time begins on the Sunday after.
FRIDAY_NOON = datetime(2027, 3, 26, 12, 0, 7, tzinfo=BERLIN)
WAYS = {
    "en_GB": {
        "03-26 13:30": "in 1h30|in 1h 30m|1.5 hours|in an hour and 30 mins|90 minutes from now",
        "03-26 20:00": "8pm|8 P.M.|tonight at 8|at 20|20.00|3pm EST|22:00 UTC+3|<t:1806087600:F>",
        "03-27 00:00": "midnight|Friday 24:00|12am",
        "03-28 13:00": "in 48 hours|in 2 days at 1pm",
        "04-02 20:00": "next Friday 8pm|Fri 2nd April, 20:00|8pm on April 2|2/4 20:00",
        "04-03 20:00": "2027-04-03T20:00|2027-04-03T18:00Z",
    },
    "de": {
        "03-26 20:30": "20.30 Uhr|heute Abend um 8:30|20 Uhr 30|20h30",
        "03-26 13:30": "in 1,5 Stunden|in 1h30|in 1 Std. 30 Min.",
        "04-02 20:00": "2.4. 20 Uhr|am Fr., 02.04.2027 um 20.00|2. April 20:00|in 7 Tagen 20 Uhr",
    },
    "es": {
        "03-27 20:00": "mañana a las 20|SÁBADO 20h|el sabado a las 8 de la tarde|27 mar 20:00",
        "03-30 09:00": "mar 9:00|30 de marzo a las 9 de la mañana",
        "03-26 12:30": "dentro de media hora",
    },
    "fr": {
        "03-26 20:00": "ce soir à 8h|aujourd’hui 20 heures|20 H 00",
        "03-26 13:30": "dans 1h30",
        "04-01 12:00": "le 1er avril à midi",
    },
    "it": {"03-26 20:30": "venerdi alle ore 20.30|stasera alle 8:30", "03-26 13:00": "tra un'ora"},
    "ja": {
        "03-26 20:30": "２０：３０|２０時３０分|午後8時半|今夜8時30分から|金曜20時半",
        "03-26 13:30": "1時間半後|１時間３０分後",
        "04-02 20:00": "4月2日(金) 20時|2027年4月2日20:00|来週の金曜日 20時|7日後の20時",
    },
    "pl": {
        "03-27 20:00": "w sobotę o 20|jutro o godz. 20.00|27 marca 20:00|27.03 20:00",
        "03-26 13:00": "za godzinę",
        "03-29 20:00": "poniedzialek 20:00",
    },
    "pt_BR": {
        "03-26 20:30": "sexta-feira às 20h30|hoje 20h30min|8h30 da noite",
        "03-26 13:30": "daqui a 1h30",
        "03-29 20:00": "segunda 20 horas|seg 20h",
    },
    "ru": {
        "03-27 20:00": "в субботу в 8 вечера|ЗАВТРА в 20 часов|27 марта 2027 г. в 20.00",
        "03-27 19:00": "сб 21:00 мск",
        "03-26 13:00": "через час",
    },
    "tr": {
        "03-27 20:00": "CUMARTESİ 20.00|YARIN SAAT 20:00'DE|yarin akşam 8'de",
        "03-26 12:30": "30 DAKİKA SONRA|30 DAKIKA SONRA|yarım saat sonra",
        "04-06 20:00": "6 NİSAN SALI 20:00",
    },
}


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
        ("8:30 tonight", "en_GB", "03-26 20:30"),
        ("2 дня", "ru", "03-28 12:00"),
        ("в 2 часа дня", "ru", "03-26 14:00"),
        ("30分後", "ja", "03-26 12:30"),
        *(
            (words, locale, meant)
            for locale, table in WAYS.items()
            for meant, ways in table.items()
            for words in ways.split("|")
        ),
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
        ("10.04.", "could not read"),
        ("20 hours", "could not read"),
        ("today 11:00", "has passed"),
        ("Sunday 02:30", "skip 02:30"),
        ("next Saturday 20:00", "could be <t:.* or <t:"),
        ("8 o'clock", "`08:00` or `20:00`"),
        *(
            (words, "could not read")
            for words in (
                *(
                    "20:00-22:00",
                    "20:60",
                    "25:00",
                    "13am",
                    "20h30",
                    "in 1:30",
                    "in 2 hours 3 hours",
                ),
                *("31/04 20:00", "Monday 2 April 20:00", "April 20", "20:00 CST", "not 20:00"),
                *("Friday Saturday 20:00", "20:00 UTC+99", "<t:99999999999999999999>", " ", "in"),
            )
        ),
    ],
)
def test_a_start_that_will_not_do_is_refused_with_the_reason(words, why):
    with pytest.raises(DeclinedError) as refusal:
        read_start(words, "en_GB", BERLIN, FRIDAY_NOON)
    assert re.search(why, str(refusal.value).format(**refusal.value.values))


@pytest.mark.parametrize(
    ("words", "hours"), [("in 3 days", 72), ("in 1 week", 168), ("in 2 hours", 2), ("30 min", 0.5)]
)
def test_a_wait_may_end_on_the_stroke_of_midnight_but_a_bare_day_is_no_time(words, hours):
    midnight = datetime(2027, 1, 9, tzinfo=BERLIN)
    now = midnight - timedelta(hours=hours)
    assert read_start(words, "en_GB", BERLIN, now) == midnight
    with pytest.raises(DeclinedError, match="could not read"):
        read_start("Sunday", "en_GB", BERLIN, now)


@pytest.mark.parametrize(
    ("words", "discord_locale", "meant"),
    [
        ("03/02/2026 20:00", "en-GB", "02-03 20:00"),
        ("03/02/2026 20:00", "en-US", "03-02 20:00"),
        ("03/02 20:00", "es-419", "02-03 20:00"),
        ("3/2 20:00", "ja", "03-02 20:00"),
        ("26/3/2 20:00", "ja", "03-02 20:00"),
        ("25/02 20:00", "en-US", "02-25 20:00"),
        ("03.02. 08:00", "en-US", "02-03 08:00"),
    ],
)
def test_a_dates_order_is_that_of_the_writers_discord(words, discord_locale, meant):
    start = read_start(words, "en_GB", BERLIN, datetime(2026, 1, 9, tzinfo=UTC), discord_locale)
    assert f"{start.astimezone(BERLIN):%m-%d %H:%M}" == meant


def test_every_discord_locale_reads_english_and_an_american_must_say_which_eight():
    for locale in discord.Locale:
        start = read_start("25/04 20:00", "en_GB", BERLIN, FRIDAY_NOON, locale.value)
        assert start == datetime(2027, 4, 25, 20, tzinfo=BERLIN)
    with pytest.raises(DeclinedError, match="morning or evening"):
        read_start("Friday 8:30", "en_GB", BERLIN, FRIDAY_NOON, "en-US")


@pytest.mark.parametrize(
    ("now", "words", "meant"),
    [
        ("2026-01-31T22:10+01", "20:00", "2026-02-01T20:00+01"),
        ("2026-01-31T22:10+01", "in 1 month", "2026-02-28T22:10+01"),
        ("2026-12-31T22:10+01", "20:00", "2027-01-01T20:00+01"),
        ("2026-12-31T22:10+01", "2 Jan 20:00", "2027-01-02T20:00+01"),
        ("2027-12-31T22:10+01", "29/2 20:00", "2028-02-29T20:00+01"),
        ("2027-01-01T00:30+01", "23:45 UTC", "2026-12-31T23:45+00"),
        ("2026-03-28T20:00+01", "in 12 hours", "2026-03-29T09:00+02"),
        ("2026-10-24T20:00+02", "in 12 hours", "2026-10-25T07:00+01"),
        ("2026-10-25T02:40+02", "02:30", "2026-10-25T02:30+01"),
        ("2026-10-25T02:10+01", "in 10 minutes", "2026-10-25T02:20+01"),
    ],
)
def test_the_ends_of_months_and_years_and_clock_changes(now, words, meant):
    start = read_start(words, "en_GB", BERLIN, datetime.fromisoformat(now))
    assert start == datetime.fromisoformat(meant)


def test_a_time_that_comes_twice_is_refused():
    with pytest.raises(DeclinedError, match="comes twice"):
        read_start("02:30", "en_GB", BERLIN, datetime(2026, 10, 24, 20, tzinfo=BERLIN))


def test_any_jumble_of_words_is_read_or_refused():
    rng = random.Random(1)
    for locale, table in WAYS.items():
        words = [*re.split("[ |]", "|".join(table.values())), "0", "9" * 20, "²", "٣", "."]
        for _ in range(200):
            with suppress(DeclinedError):
                typed = " ".join(rng.choices(words, k=rng.randint(1, 4)))
                assert read_start(typed, locale, BERLIN, FRIDAY_NOON) > FRIDAY_NOON


def test_a_year_of_weeks_keeps_an_hour_that_the_clocks_skip_and_repeat():
    first = datetime(2027, 1, 3, 2, 30, tzinfo=BERLIN).timestamp()
    plan, starts = played(System.SWISS, 3, 0).plan._replace(weekly=True, starts_at=first), []
    for _ in range(52):
        plan = timing.next_week(plan, Stage.FINISHED, BERLIN, plan.starts_at + 60)
        starts.append(datetime.fromtimestamp(plan.starts_at, BERLIN))
    assert {f"{start:%a %H:%M}" for start in starts} == {"Sun 02:30"}
    assert (len({start.date() for start in starts}), f"{starts[-1]:%F}") == (52, "2028-01-09")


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

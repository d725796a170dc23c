"""Reads when a tournament is to start, from the organiser's own words.

Every word must be understood. What could mean two times is refused, never guessed.
"""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import product
from zoneinfo import ZoneInfo

from babel import Locale

from bot.chat.incoming.request import DeclinedError
from bot.features.tournaments.names import moment_text
from bot.features.tournaments.schedule.time_words import readings
from bot.i18n.folding import folded

_FURTHEST = timedelta(days=90)
# Whoever writes EST in July means New York's clocks. CST and IST each name several zones.
_ZONES = {
    name: zone
    for zone, names in {
        "America/New_York": "et est edt",
        "America/Chicago": "ct cdt",
        "America/Los_Angeles": "pt pst pdt",
        "America/Sao_Paulo": "brt",
        "Europe/London": "bst",
        "Europe/Berlin": "cet cest mez mesz",
        "Europe/Moscow": "msk мск",
        "Asia/Tokyo": "jst",
    }.items()
    for name in names.split()
}
_ZONE = re.compile(
    rf"(?<![a-z])(?:(?:utc|gmt)(?: ?([+-])(\d\d?)(?::?([0-5]\d))?)?|({'|'.join(_ZONES)}))$"
)

# These match the signs of time_words.py.
_AMOUNT = re.compile(r"(?:(\d+(?:\.\d+)?) )?(SEC|MIN|HOUR|HC|DAY|WEEK|MONTH|YEAR) (HALF )?")
_WAIT = re.compile(rf"(?P<before>IN )?(?P<amounts>(?:{_AMOUNT.pattern})+)(?P<after>IN |AGO )?")
_TIME = (
    r"(?P<at>(?:@ )*)(?:(?P<early>AM|PM|EVE) (?:@ )*)?(?P<hour>\d\d?)"
    r"(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d))? (?:(?:CLOCK|HC|HOUR) )?"
    r"| (?:(?P<mark>CLOCK|HC|HOUR) (?:(?P<past>\d\d?|HALF) (?:MIN )?)?)?)"
    r"(?:(?P<late>AM|PM|EVE) )?"
)
_DAY_AND_TIME = [re.compile(rf"(?P<day>(?:\S+ )*?){_TIME}"), re.compile(rf"{_TIME}(?P<day>.+)")]
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[./-](?P<month>\d\d?)[./-](?P<day>\d\d?)\.? ",
        r"(?P<day>\d\d?)\.? M(?P<month>\d+) (?:(?P<year>\d{4}) )?",
        r"M(?P<month>\d+) (?P<day>\d\d?) (?:(?P<year>\d{4}) )?",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)(?:\.(?P<year>\d\d|\d{4}))?\.? ",
    )
]
_IN_LOCAL_ORDER = re.compile(r"(\d\d?)[/-](\d\d?)(?:[/-](\d\d?|\d{4}))? ")


def read_start(
    words: str, locale: str, zone: ZoneInfo, now: datetime, discord_locale: str = "en-GB"
) -> datetime:
    """In the reader's language, their Discord's or English. Slow at first: keep it off the loop."""
    habits = Locale.parse(discord_locale, sep="-")
    languages = dict.fromkeys([locale.partition("_")[0], habits.language, "en"])
    start = None
    with suppress(ValueError, OverflowError, OSError):
        start = _read(folded(words), list(languages), now.astimezone(zone), habits)
    if start is None:
        raise DeclinedError(
            "I could not read a time in that: write it like `in 30 minutes`, `20:00` or `Friday 20:00`."
        )
    require_ahead(start.timestamp(), now)
    return start


def require_ahead(starts_at: float, now: datetime) -> None:
    if starts_at <= now.timestamp():
        raise DeclinedError(
            "I read that as {when}, which has passed: give a later time, or none to start on your tap.",
            when=moment_text(starts_at),
        )
    if starts_at > (now.astimezone(UTC) + _FURTHEST).timestamp():
        raise DeclinedError(
            "I read that as {when}, which is more than 90 days away: give an earlier time.",
            when=moment_text(starts_at),
        )


def moments(wall: datetime, zone: tzinfo | None) -> list[datetime]:
    """When the zone's clocks show that: never if they skip it, and twice if they go back over it."""
    both = {wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(each for each in both if each.astimezone(zone).replace(tzinfo=None) == wall)


def _read(words: str, languages: list[str], now: datetime, habits: Locale) -> datetime | None:
    if stamp := re.fullmatch(r"<t:(\d+)(?::\w)?>", words):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    if re.match(r"\d{4}-\d\d-\d\dt\d\d:", words):
        given = datetime.fromisoformat(words.upper())
        return given.astimezone(UTC) if given.tzinfo else _once(given, now)
    if named := _ZONE.search(words):
        words, now = words[: named.start()], now.astimezone(_zone(named))
    for language in languages:
        for signs in readings(words, language):
            if start := _after_wait(signs, now):
                return start
            day_first = re.sub(r"(.+)(D0 EVE )$", r"\2\1", signs)
            for found in filter(None, (each.fullmatch(day_first) for each in _DAY_AND_TIME)):
                if start := _on_day(found, now, habits, language):
                    return start
    return None


def _zone(named: re.Match[str]) -> tzinfo:
    sign, hours, minutes, name = named.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes))
    return (
        ZoneInfo(_ZONES[name]) if name in _ZONES else timezone(-offset if sign == "-" else offset)
    )


def _after_wait(signs: str, now: datetime) -> datetime | None:
    """Days keep the time of day across a clock change, while hours are counted as they pass."""
    found = _WAIT.fullmatch(re.sub(r"^(IN .*(?:HOUR|HC) \d\d) $", r"\1 MIN ", signs))
    if not found or not (found["before"] or found["after"] or re.match(r"[\d.]+ (?!HC)", signs)):
        return None
    # Alone, "20 hours" is a time of day to many.
    if re.fullmatch(r"(1[3-9]|2[0-3]) HOUR ", signs):
        return None
    parts = _AMOUNT.findall(found["amounts"].replace("HC", "HOUR"))
    sign = -1 if found["after"] == "AGO " else 1
    amounts = {unit: sign * (float(count or 1) + bool(half) / 2) for count, unit, half in parts}
    years, months, weeks, days, hours, minutes, seconds = (
        amounts.get(unit, 0.0) for unit in ("YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MIN", "SEC")
    )
    if len(amounts) < len(parts) or months % 1 or years % 1 or not all(p[0] for p in parts[1:]):
        return None
    if years or months or weeks or days:
        year, month = divmod(int((now.year + years) * 12 + now.month - 1 + months), 12)
        day = min(now.day, calendar.monthrange(year, month + 1)[1])
        now = now.replace(year, month + 1, day) + timedelta(days, weeks=weeks)
    return now.astimezone(UTC) + timedelta(hours=hours, minutes=minutes, seconds=seconds)


def _on_day(found: re.Match[str], now: datetime, habits: Locale, language: str) -> datetime | None:
    days = list(_days(found["day"].replace("@ ", ""), now, habits))
    if not days or (since_midnight := _time_of_day(found, habits, language)) is None:
        return None
    walls = [datetime.combine(day, time()) + since_midnight for day in days]
    if "NEXT " in found["day"] and len(walls) > 1:
        one, other = (moment_text(wall.replace(tzinfo=now.tzinfo).timestamp()) for wall in walls)
        raise DeclinedError("That could be {one} or {other}: give the date.", one=one, other=other)
    ahead = (
        wall
        for wall in walls
        if any(
            wall.replace(tzinfo=now.tzinfo, fold=n).timestamp() > now.timestamp() for n in (0, 1)
        )
    )
    return _once(next(ahead, walls[0]), now)


def _once(wall: datetime, now: datetime) -> datetime:
    found = moments(wall, now.tzinfo)
    if not found:
        raise DeclinedError(
            "The clocks go forward that night and skip {time}: give another time.",
            time=f"{wall:%H:%M}",
        )
    if len(found) > 1 and found[0] > now:
        raise DeclinedError(
            "The clocks go back that night, so {time} comes twice: give another time, or give it in UTC.",
            time=f"{wall:%H:%M}",
        )
    return found[-1]


def _time_of_day(found: re.Match[str], habits: Locale, language: str) -> timedelta | None:
    hour, period, mark = int(found["hour"]), found["early"] or found["late"], found["mark"]
    minute = 30 if found["past"] == "HALF" else int(found["minute"] or found["past"] or 0)
    second = int(found["second"] or 0)
    # A lone number may be a day, and a lone "2 hours" is no time of day.
    is_marked = found["minute"] or period or mark in ("CLOCK", "HC")
    if not (is_marked or (mark and (found["at"] or found["day"])) or (found["at"] and hour > 12)):
        return None
    if minute > 59 or second > 59 or (hour, minute, second) > (24, 0, 0):
        return None
    if found["early"] and found["late"] and (found["early"] == "AM") != (found["late"] == "AM"):
        return None
    if (period == "AM" and hour > 12) or (period == "EVE" and (hour < 4 or hour == 12)):
        return None
    if period and hour <= 12:
        hour = hour % 12 + (0 if period == "AM" else 12)
    has_twelve_hours = "h" in habits.time_formats["short"].pattern or mark == "CLOCK"
    is_unsure = not period and hour < 12 and not found["hour"].startswith("0")
    if is_unsure and has_twelve_hours and language == "en":
        raise DeclinedError(
            "That could be morning or evening: write `{morning}` or `{evening}`.",
            morning=f"{hour:02}:{minute:02}",
            evening=f"{hour + 12}:{minute:02}",
        )
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _days(signs: str, now: datetime, habits: Locale) -> Iterator[date]:
    """The days that may be meant, of which it is the first whose time has not passed."""
    today = now.date()
    named = re.findall(r"W(\d) ", signs)
    rest = re.sub(r"W\d ", "", signs, count=1)
    if not signs:
        yield from (today, today + timedelta(1))
    elif near := re.fullmatch(r"D(\d) ", signs):
        yield today + timedelta(int(near[1]))
    elif re.fullmatch(r"(IN )?(\d+ )?(DAY|WEEK) (?(1)|IN )", signs):
        yield (_after_wait(signs, now) or now).astimezone(now.tzinfo).date()
    elif named and rest in ("", "NEXT ", "NEXTWEEK "):
        this_week = today + timedelta(int(named[0]) - today.weekday())
        # Some mean this week's by "next Friday", and some the next's.
        if not rest or (rest == "NEXT " and this_week > today):
            yield this_week
        yield this_week + timedelta(weeks=1)
    elif (day := _date(rest, today, habits)) and named in ([], [str(day.weekday())]):
        yield day


def _date(signs: str, today: date, habits: Locale) -> date | None:
    orders = [found.groupdict() for each in _DATES if (found := each.fullmatch(signs))]
    if found := _IN_LOCAL_ORDER.fullmatch(signs):
        pattern = habits.date_formats["short"].pattern.lower()
        usual = sorted(("day", "month", "year"), key=lambda field: pattern.index(field[0]))
        if len(found[3] or "") in (0, 4):
            usual.sort(key="year".__eq__)
        orders.append(dict(zip(usual, found.groups(), strict=True)))
        # No month is the 25th, so 25/03 and 03/25 mean the same to everyone.
        orders.append(orders[0] | {"day": orders[0]["month"], "month": orders[0]["day"]})
    for fields, years_on in product(orders, (0, 1)):
        year = fields["year"] or str(today.year + years_on)
        with suppress(ValueError):
            day = date(
                int(year) + 2000 * (len(year) == 2), int(fields["month"]), int(fields["day"])
            )
            if fields["year"] or day >= today:
                return day
    return None

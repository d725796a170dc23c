"""Reads when a tournament is to start, from the organiser's own words."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.chat.incoming.request import DeclinedError

_FURTHEST = timedelta(days=90)
_SECOND, _DAY, _WEEK = timedelta(seconds=1), timedelta(days=1), timedelta(weeks=1)
# The library cannot read "20 Uhr", and takes the French and Portuguese "20h" for twenty hours.
_O_CLOCK = {"de": r"(?<![:.])\b(\d\d?) ?uhr\b"} | dict.fromkeys(
    ("fr", "pt"), r"(?<!dans )(?<!em )(?<!daqui a )\b(\d\d?) ?h\b(?! ?\d)"
)


def read_start(
    words: str, locale: str, zone: ZoneInfo, now: datetime, app_locale: str = "en"
) -> datetime:
    """In the reader's language, their Discord's or English. Slow at first: keep it off the loop."""
    now = now.astimezone(zone)
    languages = list(dict.fromkeys(each.partition("_")[0] for each in (locale, app_locale, "en")))
    for language in _O_CLOCK.keys() & languages:
        words = re.sub(_O_CLOCK[language], r"\1:00", words, flags=re.IGNORECASE)
    try:
        start = _parsed(words, languages, now)
    except OverflowError:
        start = None
    if start is None:
        raise DeclinedError(
            "I could not read a time in that: write it like `in 30 minutes`, `20:00` or `Friday 20:00`."
        )
    # On a Friday the library takes "Friday 20:00" for next week's, even at noon.
    if start - now > _WEEK and _parsed(words, languages, now - _DAY) == start - _WEEK:
        start -= _WEEK
    when = f"<t:{int(start.timestamp())}:F>"
    if start <= now:
        raise DeclinedError(
            "I read that as {when}, which has passed: give a later time, or none to start on your tap.",
            when=when,
        )
    if start - now > _FURTHEST:
        raise DeclinedError(
            "I read that as {when}, which is more than 90 days away: give an earlier time.",
            when=when,
        )
    return start.astimezone(UTC)


def _parsed(words: str, languages: list[str], now: datetime) -> datetime | None:
    """None also where the library would make up the time of day."""
    start, has_time = _found(words, languages, now)
    if start is None or has_time:
        return start and start.astimezone(now.tzinfo)
    # A bare day is taken for midnight. "In 3 days" can fall there too, but moves with the clock.
    if _found(words, languages, now + _SECOND)[0] != start + _SECOND:
        return None
    # In "tomorrow at 8" the number is ignored, as another in its place shows.
    changed = re.sub(r"\d+(?=\D*$)", lambda number: str(int(number[0]) + 1), words)
    if changed != words and _found(changed, languages, now)[0] == start:
        return None
    return start.astimezone(now.tzinfo)


def _found(words: str, languages: list[str], now: datetime) -> tuple[datetime | None, bool]:
    """The library's reading, and whether it saw a time of day in the words."""
    from dateparser.date import DateDataParser

    found = DateDataParser(
        languages,
        use_given_order=True,
        settings={
            "PREFER_DATES_FROM": "future",
            "RELATIVE_BASE": now,
            "RETURN_AS_TIMEZONE_AWARE": True,
            "RETURN_TIME_AS_PERIOD": True,
            "TIMEZONE": str(now.tzinfo),
        },
    ).get_date_data(words)
    return found.date_obj, found.period == "time"

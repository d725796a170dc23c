"""Reads when a tournament is to start, from the organiser's own words."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.ui.request import DeclinedError

_FURTHEST = timedelta(days=90)
_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)


def read_start(
    words: str, locale: str, zone: ZoneInfo, now: datetime, app_locale: str = "en"
) -> datetime:
    """In the reader's language, their Discord's or English. Slow at first: keep it off the loop."""
    now = now.astimezone(zone)
    languages = list(dict.fromkeys(each.partition("_")[0] for each in (locale, app_locale, "en")))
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
    """None also for a day with no time, which the library would take for midnight."""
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
    start = found.date_obj
    if start is None or (found.period != "time" and start.time() == datetime.min.time()):
        return None
    return start.astimezone(now.tzinfo)

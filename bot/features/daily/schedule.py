"""When a server's post is due. Its hour and its day are the server's own."""

from datetime import UTC, datetime, time, timedelta
from itertools import count

from bot.features.daily.store import DailyPost

# A post that the bot was down for comes this much late, or not at all.
_LATEST = timedelta(hours=6)


def next_post(post: DailyPost, now: datetime) -> datetime:
    """No later than `now` if it is due. No day gets a second post."""
    zone = post.time_zone
    last, today = datetime.fromtimestamp(post.posted_at, zone).date(), now.astimezone(zone).date()
    local = (datetime.combine(today + timedelta(days), time(post.hour), zone) for days in count())
    return next(
        moment
        for moment in (each.astimezone(UTC) for each in local)
        if moment.timestamp() > post.chosen_at
        if now - moment < _LATEST
        if moment.astimezone(zone).date() > last
    )


def opens_week(post: DailyPost, now: datetime) -> bool:
    """Monday's post does, or else the first after it."""
    last = datetime.fromtimestamp(post.posted_at, post.time_zone)
    return last.isocalendar()[:2] != now.astimezone(post.time_zone).isocalendar()[:2]

"""When a tournament starts, how long a round may last, and when next week's is."""

import math
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from bot.features.tournaments.models import Plan, Stage, Tournament
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.schedule.start_times import moments
from bot.storage.models import Pace
from bot.tables.clock import TURN_SECONDS
from bot.tables.lengths import usual_seconds

# For an organiser who never taps Start.
SIGN_UP_SECONDS = 7 * 86_400
MOST_EMPTY_WEEKS = 4
REMINDER_SECONDS = 600
_LIMIT_OVER_USUAL = 1.5
_LIMIT_STEPS = {Pace.BLITZ: 60, Pace.LIVE: 300, Pace.SLOW: 86_400}


def round_seconds(plan: Plan) -> int:
    step = _LIMIT_STEPS[plan.pace]
    return step * math.ceil(_LIMIT_OVER_USUAL * usual_seconds(2, plan.target, plan.pace) / step)


def due_at(tournament: Tournament) -> float:
    """When sign-up closes, or the round's time is up."""
    if tournament.stage is Stage.SIGN_UP:
        return tournament.plan.starts_at or tournament.since + SIGN_UP_SECONDS
    return tournament.since + round_seconds(tournament.plan)


def is_missed(plan: Plan, now: float) -> bool:
    """Of one that is due. So long after its time, those who signed up are no longer there."""
    return plan.starts_at is None or now - plan.starts_at > max(1800, TURN_SECONDS[plan.pace])


def takes_late_entries(tournament: Tournament) -> bool:
    is_swiss = tournament.plan.system is System.SWISS
    return is_swiss and tournament.stage is Stage.RUNNING and tournament.round <= 1


def pairs_late_entries(tournament: Tournament, now: float) -> bool:
    """Later, the match would hold up the round, and whoever has the bye may have walked off."""
    early = max(min(300, round_seconds(tournament.plan) / 2), TURN_SECONDS[tournament.plan.pace])
    return takes_late_entries(tournament) and now - tournament.since <= early


def next_week(plan: Plan, stage: Stage, zone: ZoneInfo, now: float) -> Plan | None:
    """What follows one that ended so: the same time by the server's clocks, summer or winter.

    A week in which the clocks skip that time is left out, or all later weeks would be an hour off.
    """
    empty_weeks = 0 if stage is Stage.FINISHED else plan.empty_weeks + (stage is Stage.TOO_FEW)
    if not (plan.weekly and plan.starts_at) or empty_weeks >= MOST_EMPTY_WEEKS:
        return None
    wall = datetime.fromtimestamp(plan.usual_start or plan.starts_at, zone).replace(tzinfo=None)
    weekly = (moments(wall + timedelta(weeks=weeks), zone) for weeks in count(1))
    starts_at = next(each[0].timestamp() for each in weekly if each and each[0].timestamp() > now)
    return plan._replace(starts_at=starts_at, empty_weeks=empty_weeks, usual_start=None)

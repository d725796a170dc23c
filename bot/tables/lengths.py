"""How long a match usually takes, and the default that keeps a slow one short."""

from bot.engine.rules import Rules
from bot.storage.models import Pace
from bot.storage.servers import ServerSettings

# The shortest that is rated.
SLOW_TARGET = 30

# By players: the turns of one round, and the line through the median turns to each target.
# From `python -m bench.lengths`.
_TURNS = {2: (24, -18, 2.91), 3: (22, -23, 2.28), 4: (20, -34, 2.0)}
# Guessed, not measured: most turns use little of their time.
_TURN_SECONDS = {Pace.BLITZ: 6, Pace.LIVE: 10, Pace.SLOW: 3 * 3600}


def usual_turns(players: int, target: int) -> float:
    one_round, base, a_point = _TURNS[players]
    return max(one_round, base + a_point * target)


def usual_seconds(players: int, target: int, pace: Pace) -> float:
    return usual_turns(players, target) * _TURN_SECONDS[pace]


def usual_target(target: int, pace: Pace) -> int:
    """A default that suits an evening would take five weeks at a day a turn."""
    return min(target, SLOW_TARGET) if pace is Pace.SLOW else target


def usual_terms(
    server: ServerSettings, target: int | None, pace: Pace | None
) -> tuple[Rules, Pace]:
    """What was chosen, and else the default. A server's own pace goes with its own target."""
    pace = pace or server.pace
    default = server.target if pace is server.pace else usual_target(server.target, pace)
    return Rules(target or default), pace

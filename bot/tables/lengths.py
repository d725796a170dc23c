"""How long a match usually takes."""

from bot.storage.models import Pace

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

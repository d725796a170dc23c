"""The analysis at work: a hint for one position, and every choice of a round rated.

The analysis is imported only when it is called, so that only the processes that think load numpy.
"""

from typing import NamedTuple

from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.reasons import Reason, Why, explain
from bot.computer.student import Idea
from bot.engine.match import Match
from bot.engine.moves import Lay, Move
from bot.engine.views import SeatView, public_view, seat_view

HINT_PLAYOUTS = 2000
# Moves closer than this are alike, such as one tile at either end of the opening double.
_ALIKE = 0.001


class Hint(NamedTuple):
    """`reason` favours `move` over `rival`, which is the best tile when `move` holds back."""

    move: Move
    rival: Move | None = None
    reason: Reason | None = None


class RatedMove(NamedTuple):
    """A move that was a choice. `round` and `number` count from 1. Only a mistake has a reason.

    Where holding back was best, `among_lays` is the same move set against the best tile instead.
    """

    round: int
    number: int
    seat: int
    played: Move
    analysis: Analysis
    reason: Reason | None
    among_lays: "RatedMove | None" = None

    @property
    def chance(self) -> float:
        return self.analysis.chances[self.played]

    @property
    def idea(self) -> Idea | None:
        return self.reason.idea if self.reason else None

    @property
    def cost(self) -> float:
        return self.analysis.cost(self.played)


class RatedRound(NamedTuple):
    """`before` and `after` hold each seat's chance by the score alone. `after` needs an ending."""

    before: tuple[float, ...]
    moves: tuple[RatedMove, ...]
    after: tuple[float, ...] | None


def find_hint(view: SeatView, seed: int) -> Hint:
    from bot.computer.coaching.analysis import analyse

    analysis = analyse(view, seed, HINT_PLAYOUTS)
    best, *others = analysis.chances
    if isinstance(best, Lay) and len(view.hand) == 1:
        return Hint(best, reason=Reason(Why.GOES_OUT))
    if isinstance(best, Lay):
        others = [move for move in others if analysis.cost(move) > _ALIKE]
        # Another tile makes a more telling comparison than a draw does.
        others.sort(key=lambda move: not isinstance(move, Lay))
    else:
        others = others[:1]
    hints = [Hint(best, other, explain(view, best, other, analysis.solved)) for other in others]
    explained = (each for each in hints if each.reason and each.reason.why is not Why.UNEXPLAINED)
    return next(explained, hints[0] if hints else Hint(best))


def rate_round(match: Match, number: int, seed: int) -> RatedRound:
    """Each move is judged on its own seat's view, so later moves change nothing about it."""
    from bot.computer.coaching.analysis import analyse
    from bot.computer.coaching.prospects import score_chances

    positions, rated = match.positions(number), []
    for count, (seat, played) in enumerate(positions[-1].round.history, 1):
        view = seat_view(positions[count - 1], seat)
        if len(view.legal) > 1:
            analysis = analyse(view, hash((seed, number, count)))
            move = _judged(view, RatedMove(number, count, seat, played, analysis, None))
            if move.reason and not isinstance(analysis.best, Lay):
                among_lays = move._replace(analysis=analysis.among_lays(), reason=None)
                move = move._replace(among_lays=_judged(view, among_lays))
            rated.append(move)
    before, after = (score_chances(public_view(positions[at])) for at in (0, -1))
    return RatedRound(before, tuple(rated), after if positions[-1].round.outcome else None)


def _judged(view: SeatView, move: RatedMove) -> RatedMove:
    analysis = move.analysis
    if not analysis.is_mistake(move.played):
        return move
    return move._replace(reason=explain(view, analysis.best, move.played, analysis.solved))

"""One player's account of a match, summed up from its rated rounds."""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from statistics import fmean
from typing import NamedTuple

from bot.computer.coaching.coach import RatedMove, RatedRound
from bot.computer.student import Idea
from bot.engine.moves import Lay

_COSTLIEST = 3
# A move that throws away this share of what the round had at stake scores 37%.
_GRAVE = 0.08
# Less than this at stake counts as this, so that a decided match magnifies nothing.
_LEAST_STAKE = 0.1
# However many good moves surround a mistake, the accuracy is not shown as 100%.
_BEST_WITH_A_MISTAKE = 0.99


class Point(NamedTuple):
    """The player's chance after `move`, or between rounds."""

    round: int
    chance: float
    move: RatedMove | None = None


class Report(NamedTuple):
    """The curve's change from start to end is `others` + `luck` - `cost`.

    `cost` is what the player's own choices lost, and `others` what all other moves gave or took.
    `costliest` are the choices to learn from, and `by_idea` what the mistakes of each idea cost.
    """

    curve: tuple[Point, ...]
    choices: int
    mistakes: int
    accuracy: float | None
    costliest: tuple[RatedMove, ...]
    cost: float
    others: float
    luck: float
    by_idea: dict[Idea, float]
    never_held_back: bool

    def in_percent(self) -> tuple[int, int, int, int, int]:
        """Start, own choices, others' moves, luck and end, rounded so that they add up."""
        start, end = self.curve[0].chance, self.curve[-1].chance
        first, own, others, last = (round(100 * n) for n in (start, -self.cost, self.others, end))
        return first, own, others, last - first - own - others, last

    @property
    def passes_a_hundred(self) -> bool:
        """Sums can, as a chance that was won back can be lost again. The reader needs telling."""
        return max(map(abs, self.in_percent())) > 100


def report_for(
    rounds: Sequence[RatedRound],
    team: tuple[int, ...],
    seat: int,
    unchosen: Container[tuple[int, int]] = (),
    *,
    has_left: bool = False,
) -> Report:
    """`unchosen` holds the round and number of each move that was made for its player.

    The account of a player who `has_left` stops at their last choice.
    """
    if has_left:
        rounds = _until_last_choice(rounds, seat, unchosen)
    curve, own, others = [Point(1, rounds[0].before[seat])], [], 0.0
    for number, rated in enumerate(rounds, 1):
        for move in rated.moves:
            if move.seat == seat and (move.round, move.number) not in unchosen:
                own.append(move)
                curve.append(Point(number, move.chance, move))
            elif move.seat in team:
                others -= move.cost
            else:
                others += move.cost * _share(rated.before, seat, move.seat)
        if rated.after:
            curve.append(Point(number, rated.after[seat]))
    mistakes = sorted((move for move in own if move.reason), key=lambda move: -move.cost)
    cost = sum(move.cost for move in own)
    never_held_back = all(isinstance(move.played, Lay) for move in own)
    by_idea: dict[Idea, float] = defaultdict(float)
    for move in mistakes:
        if idea := lesson_of(move, never_held_back=never_held_back):
            by_idea[idea] += move.cost
    ceiling = _BEST_WITH_A_MISTAKE if mistakes else 1.0
    return Report(
        curve=tuple(curve),
        choices=len(own),
        mistakes=len(mistakes),
        accuracy=min(ceiling, fmean(map(_accuracy, own))) if own else None,
        costliest=_to_learn_from(mistakes, never_held_back=never_held_back),
        cost=cost,
        others=others,
        luck=curve[-1].chance - curve[0].chance + cost - others,
        by_idea=dict(by_idea),
        never_held_back=never_held_back,
    )


def lesson_of(mistake: RatedMove, *, never_held_back: bool) -> Idea | None:
    """Whatever holding back would have gained, someone who never does it has that to learn."""
    is_news = never_held_back and not isinstance(mistake.analysis.best, Lay)
    return Idea.HOLD if is_news else mistake.idea


def _to_learn_from(mistakes: list[RatedMove], *, never_held_back: bool) -> tuple[RatedMove, ...]:
    """The costliest of all, then the costliest of other ideas, and failing those of any."""
    holds = [move for move in mistakes if move.among_lays] if never_held_back else []
    # Someone who never holds back is told so once, and otherwise gets their best tile.
    lays = [move.among_lays for move in holds[1:] if move.among_lays and move.among_lays.reason]
    left = sorted([*(m for m in mistakes if m not in holds), *lays], key=lambda move: -move.cost)
    chosen = holds[:1]
    taught = {Idea.HOLD, chosen[0].idea} if chosen else set()
    while left and len(chosen) < _COSTLIEST:
        fresh = (m for m in left if m.idea and m.idea not in taught)
        move = mistakes[0] if mistakes[0] in left else next(fresh, left[0])
        left.remove(move)
        chosen.append(move)
        taught.add(move.idea)
    return tuple(sorted(chosen, key=lambda move: -move.cost))


def _until_last_choice(
    rounds: Sequence[RatedRound], seat: int, unchosen: Container[tuple[int, int]]
) -> Sequence[RatedRound]:
    own = [(m.round, m.number) for rated in rounds for m in rated.moves if m.seat == seat]
    number, count = max((place for place in own if place not in unchosen), default=(1, 0))
    last = rounds[number - 1]
    moves = tuple(move for move in last.moves if move.number <= count)
    return [*rounds[: number - 1], RatedRound(last.before, moves, None)]


def _share(chances: tuple[float, ...], seat: int, rival: int) -> float:
    """What a rival throws away goes to the other sides in proportion to their chances."""
    return min(1.0, chances[seat] / max(1 - chances[rival], 1e-9))


def _accuracy(move: RatedMove) -> float:
    return math.exp(-move.cost / max(move.analysis.stake, _LEAST_STAKE) / _GRAVE)

"""Why one move is better than another: what it gains, in the student's ideas.

Every reason is worked out from what the seat could see. The interfaces put them into words.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from bot.computer.board import SHOWING, Tiles
from bot.computer.counting import After, Count, Outlook, fitting, listed
from bot.computer.student import WORTH, Idea
from bot.engine.moves import Action, Lay, Move, Side
from bot.engine.tiles import Tile
from bot.engine.views import SeatView

# In the pips of WORTH: an endgame's result gives way to an idea that gains more than this.
_SOLVED_WORTH = 12
# More tiles than this are counted, not named.
_MOST_NAMED = 4


class Why(Enum):
    """What the better move gains. `n` is its figure, and `m` the other's."""

    GOES_OUT = auto()
    FORCES_WIN = auto()  # of n points, where the other wins nothing
    WINS_MORE = auto()  # n points rather than m, with perfect play
    LOSES_LESS = auto()  # n points rather than m, with perfect play
    UNEXPLAINED = auto()

    SHUTS_OUT = auto()  # no unseen tile fits, rather than m
    SHUTS_END = auto()  # the side, and only the tiles fit
    CURVES = auto()  # the tiles match but do not fit; n unseen tiles do, rather than m
    SCARCE_NUMBER = auto()  # the side shows the number; n unseen tiles fit, rather than m
    FEWER_REPLIES = auto()  # n unseen tiles fit, rather than m

    STAYS_SHUT = auto()  # no unseen tile fits, rather than m
    DRAWS_TIGHT = auto()  # n unseen tiles fit, rather than m
    PASSES_TIGHT = auto()  # the same
    SAVES_LAST_TILE = auto()
    SAVES_OPTIONS = auto()  # n of the hand's tiles fit, rather than m
    WAITS_IN_VAIN = auto()  # the other holds back, and leaves no less room

    BLOCKS = auto()  # with the lighter hand
    CUTS_LOSS = auto()  # by blocking without it
    AVOIDS_BLOCK = auto()  # without the lighter hand
    BLOCKS_LATER = auto()  # although the hand is the lighter

    SHEDS_MORE = auto()  # n pips rather than m
    RACES = auto()  # sheds n pips and leaves m tiles, where the other holds back

    READS = auto()  # the tiles fit but were declined; n others fit, rather than m

    ALWAYS_ANSWERS = auto()  # after the other move the hand could not follow the tiles
    MORE_ANSWERS = auto()  # it could not follow n unseen tiles, rather than m
    MORE_OPTIONS = auto()  # n of the hand's tiles fit, rather than m

    GUARDS = auto()  # after the other move the tiles would block the round
    WAITS_ON_GUARD = auto()  # the same, by holding back


class Sequel(NamedTuple):
    """The unseen tiles that could follow a move, or the count if it blocks the round."""

    replies: tuple[Tile, ...] = ()
    block: Count | None = None


class Reason(NamedTuple):
    """`sequels` holds the better move and then the other, but none that goes out."""

    why: Why
    idea: Idea | None = None
    n: int = 0
    m: int = 0
    tiles: tuple[Tile, ...] = ()
    side: Side | None = None
    number: int | None = None
    sequels: tuple[tuple[Move, Sequel], ...] = ()


# A fact, after what it gains in the student's reckoning.
_Facts = Iterator[tuple[float, Reason]]


def explain(
    view: SeatView, better: Move, worse: Move, solved: Mapping[Move, int] | None = None
) -> Reason:
    """The weightiest fact in the better move's favour. `solved` holds an endgame's results."""
    outlook = Outlook(view)
    good, bad = After(outlook, better), After(outlook, worse)
    if not good.hand:
        return Reason(Why.GOES_OUT)
    facts = [*_endings(good, bad), *_solved(solved, better, worse), *_pips(good, bad)]
    if bad.hand and not (good.blocks or bad.blocks):
        facts += [*_room(good, bad), *_answers(good, bad)]
    reason = max(facts, key=lambda fact: fact[0], default=(0, Reason(Why.UNEXPLAINED)))[1]
    sequels = (
        (after.move, Sequel(listed(after.replies), after.count() if after.blocks else None))
        for after in (good, bad)
        if after.hand
    )
    return reason._replace(sequels=tuple(sequels))


def _endings(good: After, bad: After) -> _Facts:
    worth = WORTH[Idea.BLOCK]
    if not bad.hand:
        yield worth, Reason(Why.SAVES_LAST_TILE, Idea.HOLD)
    elif good.blocks and not bad.blocks:
        yield worth, Reason(Why.BLOCKS if good.count().is_lighter else Why.CUTS_LOSS, Idea.BLOCK)
    elif bad.blocks and not good.blocks:
        why = Why.BLOCKS_LATER if bad.count().is_lighter else Why.AVOIDS_BLOCK
        yield worth, Reason(why, Idea.BLOCK)


def _solved(solved: Mapping[Move, int] | None, better: Move, worse: Move) -> _Facts:
    if solved and (n := solved[better]) > (m := solved[worse]):
        why = Why.LOSES_LESS if n <= 0 else Why.WINS_MORE if m > 0 else Why.FORCES_WIN
        yield _SOLVED_WORTH, Reason(why, None, abs(n), abs(m))


def _pips(good: After, bad: After) -> _Facts:
    if good.holds_back or not bad.holds_back:
        if good.shed > bad.shed:
            yield good.shed - bad.shed, Reason(Why.SHEDS_MORE, Idea.SHED, good.shed, bad.shed)
    elif good.replies.bit_count() > bad.replies.bit_count():
        yield good.shed / 2, Reason(Why.RACES, Idea.SHED, good.shed, good.hand.bit_count())
    else:
        yield good.shed / 2, Reason(Why.WAITS_IN_VAIN, Idea.HOLD, good.hand.bit_count())


def _room(good: After, bad: After) -> _Facts:
    """What the others can do next."""
    n, m = good.replies.bit_count(), bad.replies.bit_count()
    if n < m:
        yield WORTH[Idea.ROOM] * (m - n), _how_tighter(good, bad)._replace(n=n, m=m)
    unlikely = good.outlook.unlikely
    likely, likelier = ((after.replies & ~unlikely).bit_count() for after in (good, bad))
    if likely < likelier and (declined := good.replies & unlikely):
        gain = WORTH[Idea.ROOM] * (likelier - likely) - 1
        yield gain, Reason(Why.READS, Idea.READ, likely, likelier, listed(declined))


def _how_tighter(good: After, bad: After) -> Reason:
    """The means by which one move leaves less room than the other."""
    if not isinstance(good.move, Lay):
        tight = Why.DRAWS_TIGHT if good.move is Action.DRAW else Why.PASSES_TIGHT
        return Reason(tight if good.replies else Why.STAYS_SHUT, Idea.HOLD)
    if not good.replies:
        return Reason(Why.SHUTS_OUT, Idea.ROOM)
    if good.replies.bit_count() <= _MOST_NAMED and _shut_ends(good) and not _shut_ends(bad):
        return Reason(
            Why.SHUTS_END, Idea.ROOM, tiles=listed(good.replies), side=_shut_ends(good)[0]
        )
    if _misfits(good).bit_count() > _misfits(bad).bit_count():
        return Reason(Why.CURVES, Idea.ROOM, tiles=listed(_misfits(good)))
    number = good.board.ends[good.move.side].number
    if number not in (end.number for end in bad.board.ends):
        return Reason(Why.SCARCE_NUMBER, Idea.ROOM, side=good.move.side, number=number)
    return Reason(Why.FEWER_REPLIES, Idea.ROOM)


def _answers(good: After, bad: After) -> _Facts:
    """What the hand can do after that."""
    if bad.traps and not good.traps:
        why = Why.WAITS_ON_GUARD if good.holds_back else Why.GUARDS
        yield WORTH[Idea.GUARD], Reason(why, Idea.GUARD, tiles=listed(bad.traps))
    if (n := good.unanswered.bit_count()) < (m := bad.unanswered.bit_count()) and good.replies:
        why = Why.MORE_ANSWERS if n else Why.ALWAYS_ANSWERS
        yield WORTH[Idea.ANSWER] * (m - n), Reason(why, Idea.ANSWER, n, m, listed(bad.unanswered))
    if (n := good.options.bit_count()) > (m := bad.options.bit_count()):
        if good.holds_back:
            yield n - m, Reason(Why.SAVES_OPTIONS, Idea.HOLD, n, m)
        else:
            yield n - m, Reason(Why.MORE_OPTIONS, Idea.ANSWER, n, m)


def _misfits(after: After) -> Tiles:
    one, other = (SHOWING[end.number] for end in after.board.ends)
    return (one | other) & after.outlook.unseen & ~after.replies


def _shut_ends(after: After) -> list[Side]:

    return [side for side in Side if not fitting(after.board, side) & after.outlook.unseen]

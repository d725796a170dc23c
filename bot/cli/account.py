"""A match in readable lines, for `bendomino replay`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.engine.errors import Fault
from bot.engine.match import Match
from bot.engine.moves import Action, Lay
from bot.engine.record import IllegalRecordError
from bot.engine.round import Ending, Outcome, Round
from bot.engine.tiles import count_pips
from bot.storage.models import Finish

_ACTIONS = {Action.DRAW: "draws", Action.PASS: "passes"}
_ENDINGS = {
    Ending.OUT: "A player went out",
    Ending.RING: "Blocked by a closed ring",
    Ending.NOTHING_FITS: "Blocked, as no tile could be laid",
    Ending.ALL_PASSED: "Blocked, as everyone passed",
}
_FINISHES = {
    Finish.PLAYED_OUT: "The match",
    Finish.RESIGNED: "The match ended by resignation, and",
    Finish.WALKOUT: "The match was abandoned, and",
    Finish.FORFEIT: "The match was forfeited, and",
    Finish.TIME_LIMIT: "The match ran out of time, and",
}
_FAULTS = {
    Fault.ROUND_OVER: "the round was already over",
    Fault.CANNOT_DRAW: "the stock is empty, or this player has already drawn",
    Fault.MUST_LAY: "the player can lay a tile, and here the rules say that they must",
    Fault.MUST_DRAW: "a player must draw before passing while the stock lasts",
    Fault.NOT_IN_HAND: "the player does not hold that tile",
    Fault.ONLY_DRAWN_TILE: "after a draw only the drawn tile may be laid",
    Fault.NO_MATCH: "the tile does not have that end's number",
    Fault.NEEDS_BEND: "the tile can bend either way, so the move must say left or right",
    Fault.WRONG_BEND: "the tile bends the other way there",
    Fault.NO_FIT: "the tile would run into the chain",
}


class Settlement(NamedTuple):
    """How the bot settled a match that someone left, or that was not played out."""

    how: Finish
    left: list[int]
    winners: list[int]


def ending_in(record: object, players: int) -> Settlement | None:
    """Other programs may use the key as they like, so any other shape is passed over."""
    match record:
        case {"ending": {"how": str(how), "left": list(left), "winners": list(winners)}}:
            is_seated = all(type(at) is int and 1 <= at <= players for at in left + winners)
            if is_seated and how in _FINISHES:
                return Settlement(Finish(how), [at - 1 for at in left], [at - 1 for at in winners])
    return None


def account(match: Match, ending: Settlement | None = None) -> Iterator[str]:
    rules = match.rules
    house_rules = "".join(f", {name.replace('_', ' ')}" for name in rules.house_rules)
    yield f"{match.players} players, to {rules.target}{house_rules}"
    for number, played in enumerate(match.rounds, 1):
        yield f"Round {number}: seat {played.opener + 1} opens with {played.chain.laid[0].tile}"
        for count, (seat, move) in enumerate(played.history, 1):
            deed = f"lays {move}" if isinstance(move, Lay) else _ACTIONS[move]
            yield f"  {count:3}. seat {seat + 1} {deed}"
        if played.outcome:
            yield from _round_end(played, played.outcome)
    yield "Scores: " + ", ".join(f"seat {at} has {n}" for at, n in enumerate(match.scores, 1))
    if ending:
        if ending.left:
            yield f"Left the match: {_seats(ending.left)}"
        yield f"{_FINISHES[ending.how]} went to {_seats(ending.winners)}"
    elif match.is_over:
        yield f"The match went to {_seats(match.winners)}"
    elif legal := match.round.legal_moves():
        yield f"Seat {match.round.turn + 1} is on turn: {', '.join(sorted(map(str, legal)))}"


def illegal_move_text(error: IllegalRecordError) -> str:
    where = f"round {error.round_number}, move {error.move_number} ({error.move})"
    return f"Illegal: {where}: {error.fault}: {_FAULTS[error.fault]}"


def _round_end(played: Round, outcome: Outcome) -> Iterator[str]:
    yield f"  {_ENDINGS[outcome.ending]}: {outcome.points} points to {_seats(outcome.winners)}"
    for number, hand in enumerate(played.hands, 1):
        if hand:
            tiles = " ".join(map(str, sorted(hand)))
            yield f"    seat {number} held {tiles} ({count_pips(hand)} pips)"


def _seats(seats: Iterable[int]) -> str:
    return " and ".join(f"seat {seat + 1}" for seat in seats) or "nobody"

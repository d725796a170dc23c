"""What messages are made from. Neither view can hold a tile that its reader may not see."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cachetools import FIFOCache, cached

from bot.engine.match import Match
from bot.engine.moves import Action, Lay, Move
from bot.engine.rules import HAND_SIZES
from bot.engine.tiles import Tile
from bot.engine.views import (
    FinishedRound,
    PublicView,
    SeatView,
    finished_rounds,
    public_view,
    seat_view,
)
from bot.storage.models import Cause, Result, Status, TableInfo
from bot.tables import clock, scoring
from bot.tables.table import Table


class Turn(NamedTuple):
    """One seat's turn as the table saw it: nothing says whether a draw or pass was by choice."""

    seat: int
    drew: bool
    laid: Lay | None
    passed: bool
    timed_out: bool


@dataclass(frozen=True, slots=True)
class TableView:
    info: TableInfo
    position: int
    deadline: float
    public: PublicView | None = None
    turns: tuple[Turn, ...] = ()
    finished: tuple[FinishedRound, ...] = ()
    result: Result | None = None

    @property
    def on_turn(self) -> int | None:
        playing = self.info.status is Status.PLAYING
        return self.public.turn if self.public and playing else None


class OwnTurn(NamedTuple):
    """What only its player knows of a turn."""

    drawn: Tile | None
    drew_by_itself: bool
    passed_by_itself: bool


@dataclass(frozen=True, slots=True)
class HandView:
    """`last_choice` and the keys of `own_turns` index `table.turns`."""

    table: TableView
    seat: SeatView
    last_choice: int | None
    own_turns: dict[int, OwnTurn]
    kept_tile: Tile | None
    is_drawing: bool


class _Seen(NamedTuple):
    # Held, so that its id cannot pass to another.
    table: Table
    view: TableView
    causes: list[tuple[Cause, ...]]


def table_view(table: Table) -> TableView:
    return _seen(table).view


# A move's table and hands are all made from one. Hashing a table would cost more than it saves.
@cached(FIFOCache(maxsize=16), key=id)
def _seen(table: Table) -> _Seen:
    info, match = table.info, table.match
    if match is None:
        return _Seen(table, TableView(info, table.position, clock.deadline(info)), [])
    turns, causes = _turns(table, match)
    view = TableView(
        info=info,
        position=table.position,
        deadline=clock.deadline(info),
        public=public_view(match),
        turns=tuple(turns),
        finished=finished_rounds(match),
        result=scoring.result_of(info, match, table.log)
        if info.status is Status.FINISHED
        else None,
    )
    return _Seen(table, view, causes)


def hand_view(table: Table, seat: int) -> HandView:
    match = table.match or table.running_match()
    stock = iter(match.round.deal[HAND_SIZES[match.players] * match.players :])
    own, last_choice, kept = {}, None, None
    seen = _seen(table)
    for at, (turn, causes) in enumerate(zip(seen.view.turns, seen.causes, strict=True)):
        drawn = next(stock) if turn.drew else None
        if turn.seat == seat:
            first, last = causes[0] is Cause.FORCED, causes[-1] is Cause.FORCED
            own[at] = OwnTurn(drawn, turn.drew and first, turn.passed and last)
            last_choice = at if Cause.CHOSEN in causes else last_choice
            kept = None if turn.laid or match.round.outcome else drawn
    is_drawing = table.draws_itself and match.round.turn == seat
    return HandView(seen.view, seat_view(match, seat), last_choice, own, kept, is_drawing)


def _turns(table: Table, match: Match) -> tuple[list[Turn], list[tuple[Cause, ...]]]:
    """The round's turns, and what brought about the moves of each."""
    history = match.round.history
    entries = table.log[table.position - len(history) :]
    turns: list[Turn] = []
    causes: list[tuple[Cause, ...]] = []
    drew = False
    for (seat, move), (_, cause) in zip(history, entries, strict=True):
        if drew:
            turns.pop()
        causes.append((*causes.pop(), cause) if drew else (cause,))
        turns.append(_turn(seat, move, drew, Cause.TIMEOUT in causes[-1]))
        drew = move is Action.DRAW
    return turns, causes


@lru_cache(maxsize=4096)
def _turn(seat: int, move: Move, had_drawn: bool, timed_out: bool) -> Turn:
    laid = move if isinstance(move, Lay) else None
    return Turn(seat, had_drawn or move is Action.DRAW, laid, move is Action.PASS, timed_out)

"""What messages are made from. Neither view can hold a tile that its reader may not see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from cachetools import FIFOCache, cached

from bot.engine.moves import Action, Lay, Move
from bot.engine.round import Round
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

# A round can pass without a choice for a player. More would not fit in a message.
_ROUNDS_RETOLD = 2


class Turn(NamedTuple):
    """One seat's turn as the table saw it: nothing says whether a draw or pass was by choice."""

    seat: int
    drew: bool
    laid: Lay | None
    passed: bool
    timed_out: bool
    # A computer played it for a person who was away.
    stood_in: bool = False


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


class Story(NamedTuple):
    """A round as one player knows it. `last_choice` and the keys of `own` index `turns`."""

    turns: tuple[Turn, ...]
    own: dict[int, OwnTurn]
    last_choice: int | None


@dataclass(frozen=True, slots=True)
class HandView:
    table: TableView
    seat: SeatView
    story: Story
    # The rounds just before this one, oldest first, that have ended since the player last chose.
    missed: tuple[Story, ...]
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
@cached(FIFOCache(maxsize=64), key=id)
def _seen(table: Table) -> _Seen:
    info, match = table.info, table.match
    if match is None:
        return _Seen(table, TableView(info, table.position, clock.deadline(info)), [])
    turns, causes = _turns(table, match.round, table.position)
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
    match, seen = table.match or table.running_match(), _seen(table)
    story = _story(match.round, seat, seen.view.turns, seen.causes)
    stories, end = [story], table.position
    for later, past in islice(pairwise(reversed(match.rounds)), _ROUNDS_RETOLD):
        was_away = any(turn.stood_in and turn.seat == seat for turn in stories[0].turns)
        if stories[0].last_choice is not None or (was_away and len(stories) > 1):
            break
        # Less the later round's moves and its deal.
        end -= len(later.history) + 1
        stories.insert(0, _story(past, seat, *_turns(table, past, end)))
    latest = max(story.own, default=None)
    is_kept = latest is not None and not (story.turns[latest].laid or match.round.outcome)
    kept = story.own[latest].drawn if latest is not None and is_kept else None
    is_drawing = table.draws_itself and match.round.turn == seat
    return HandView(seen.view, seat_view(match, seat), story, tuple(stories[:-1]), kept, is_drawing)


def _story(
    played: Round, seat: int, turns: Sequence[Turn], causes: list[tuple[Cause, ...]]
) -> Story:
    players = len(played.hands)
    stock = iter(played.deal[HAND_SIZES[players] * players :])
    own, last_choice = {}, None
    for at, (turn, why) in enumerate(zip(turns, causes, strict=True)):
        drawn = next(stock) if turn.drew else None
        if turn.seat == seat:
            first, last = why[0] is Cause.FORCED, why[-1] is Cause.FORCED
            own[at] = OwnTurn(drawn, turn.drew and first, turn.passed and last)
            last_choice = at if Cause.CHOSEN in why else last_choice
    return Story(tuple(turns), own, last_choice)


def _turns(table: Table, played: Round, end: int) -> tuple[list[Turn], list[tuple[Cause, ...]]]:
    """The turns of a round whose log stops at `end`, and what brought about the moves of each."""
    entries = table.log[end - len(played.history) : end]
    turns: list[Turn] = []
    causes: list[tuple[Cause, ...]] = []
    drew = False
    for (seat, move), (_, cause) in zip(played.history, entries, strict=True):
        if drew:
            turns.pop()
        causes.append((*causes.pop(), cause) if drew else (cause,))
        is_computers = Cause.COMPUTER in causes[-1] and cause is not Cause.CHOSEN
        stood_in = is_computers and table.info.seats[seat].is_person
        turns.append(_turn(seat, move, drew, Cause.TIMEOUT in causes[-1], stood_in))
        drew = move is Action.DRAW
    return turns, causes


@lru_cache(maxsize=4096)
def _turn(seat: int, move: Move, had_drawn: bool, timed_out: bool, stood_in: bool) -> Turn:
    laid, drew = move if isinstance(move, Lay) else None, had_drawn or move is Action.DRAW
    return Turn(seat, drew, laid, move is Action.PASS, timed_out, stood_in)

"""What messages are made from. Neither view can hold a tile that its reader may not see."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.engine.match import Match
from bot.engine.moves import Action, Lay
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


@dataclass(frozen=True, slots=True)
class HandView:
    """`last_choice` indexes `table.turns`: the latest in which the person did anything at all."""

    table: TableView
    seat: SeatView
    last_choice: int | None
    forced_passes: frozenset[int]
    kept_tile: Tile | None


def table_view(table: Table) -> TableView:
    info, match = table.info, table.match
    if match is None:
        return TableView(info, table.position, clock.deadline(info))
    return TableView(
        info=info,
        position=table.position,
        deadline=clock.deadline(info),
        public=public_view(match),
        turns=tuple(turn for turn, _ in _turns(table, match)),
        finished=finished_rounds(match),
        result=scoring.result_of(info, match) if info.status is Status.FINISHED else None,
    )


def hand_view(table: Table, seat: int) -> HandView:
    match = table.match or table.running_match()
    own = {
        index: (turn, causes)
        for index, (turn, causes) in enumerate(_turns(table, match))
        if turn.seat == seat
    }
    latest = own[max(own)][0] if own else None
    kept = latest and latest.drew and not latest.laid and not match.round.outcome
    return HandView(
        table=table_view(table),
        seat=seat_view(match, seat),
        last_choice=max((at for at, (_, why) in own.items() if Cause.CHOSEN in why), default=None),
        forced_passes=frozenset(at for at, (_, why) in own.items() if Cause.FORCED in why),
        kept_tile=match.round.hands[seat][-1] if kept else None,
    )


def _turns(table: Table, match: Match) -> list[tuple[Turn, set[Cause]]]:
    history = match.round.history
    entries = table.log[table.position - len(history) :]
    turns: list[tuple[Turn, set[Cause]]] = []
    drew = False
    for (seat, move), entry in zip(history, entries, strict=True):
        causes = {entry.cause} | (turns.pop()[1] if drew else set())
        turn = Turn(
            seat,
            drew=drew or move is Action.DRAW,
            laid=move if isinstance(move, Lay) else None,
            passed=move is Action.PASS,
            timed_out=Cause.TIMEOUT in causes,
        )
        turns.append((turn, causes))
        drew = move is Action.DRAW
    return turns

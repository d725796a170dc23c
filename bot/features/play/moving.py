"""Making a move, by a tap or by typing it."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import MatchId, button, menu
from bot.chat.incoming.commands import Command, Field, Suggestions
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.table_access import TableAccess
from bot.engine.errors import InvalidError
from bot.engine.moves import Lay, Move, parse_move
from bot.engine.tiles import Tile
from bot.features.play import typed_moves
from bot.features.play.own_matches import OwnMatches
from bot.tables import turns
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.wording.describe import move_label


@dataclass
class Moving:
    own: OwnMatches
    registry: Registry
    sync: MessageSync
    tables: TableAccess

    @button("move")
    async def tap_move(
        self, request: Request, match_id: MatchId, position: int, move: Move
    ) -> None:
        await self._tap(request, match_id, position, move)

    @menu("pick")
    async def pick_move(
        self, request: Request, match_id: MatchId, position: int, _end: str, move: Move
    ) -> None:
        await self._tap(request, match_id, position, move)

    async def _tap(self, request: Request, match_id: int, position: int, move: Move) -> None:
        async with self.tables.move_tapped(request, match_id):
            try:
                await self._move(request, match_id, move, position)
            except RefusedError:
                await self.sync.redraw_hand(match_id, request.user_id)
                raise

    @Suggestions
    async def suggest(self, request: Request, typed: str) -> dict[str, str]:
        try:
            legal = _legal_moves(request, await self._table_to_move_at(request))
        except (DeclinedError, RefusedError):
            return {}
        tr = request.tr
        return {str(m): move_label(tr, m) for m in legal if typed_moves.is_suggested(tr, m, typed)}

    @Command(
        "play",
        "Type a move instead of tapping it",
        move=Field("Such as 3-6 A, 0-0 B left, draw or pass", suggestions=suggest),
    )
    async def type_move(self, request: Request, move: str) -> None:
        table = await self._table_to_move_at(request)
        move = typed_moves.in_english(request.tr, move)
        try:
            typed = parse_move(move)
        except InvalidError:
            typed = _only_move_with(request, table, move)
        await self.sync.answer_with_hand(
            request, await self._move(request, table.info.id, typed, None)
        )

    async def _move(
        self, request: Request, match_id: int, move: Move, position: int | None
    ) -> Table:
        return await self.registry.change(
            match_id, lambda table: turns.person_moves(table, request.user_id, move, position)
        )

    async def _table_to_move_at(self, request: Request) -> Table:
        tables = await self.own.meant(request)
        on_turn = [table for table in tables if table.is_turn_of(request.user_id)]
        here = [table for table in on_turn if table.info.venue == request.venue]
        if len(here or on_turn) > 1:
            raise DeclinedError(
                "It is your turn at several tables: use `/bendomino hand` to pick one."
            )
        return (here or on_turn or tables)[0]


def _legal_moves(request: Request, table: Table) -> tuple[Move, ...]:
    turns.require_turn(table, request.user_id, None)
    return table.running_match().round.legal_moves()


def _only_move_with(request: Request, table: Table, text: str) -> Move:
    """A bare tile is enough where it has only one place to go."""
    try:
        tile = Tile.parse(text)
    except InvalidError:
        raise DeclinedError(
            "I cannot read that as a move: pick one from the list, or type it like `3-6 A`, `0-0 B left`, `draw` or `pass`."
        ) from None
    moves = [m for m in _legal_moves(request, table) if isinstance(m, Lay) and m.tile == tile]
    if not moves:
        raise DeclinedError("You cannot lay that tile now: pick a move from the list.")
    if len(moves) > 1:
        raise DeclinedError(
            "That tile can go in more than one place: pick the move from the list, or add the end, like `3-6 A`."
        )
    return moves[0]

"""Matches for the benchmarks to store."""

import random
from collections.abc import Iterator

from bot.computer.levels import plain_move
from bot.engine.rules import Rules
from bot.engine.views import seat_view
from bot.storage.models import Pace, Seat, TableInfo, Venue
from bot.tables import lobby, turns
from bot.tables.table import Table


def plain_match(dice: random.Random, players: int = 0, target: int = 100) -> Iterator[Table]:
    """A slow match between people: as it is dealt, and after each move."""
    players = players or dice.choice((2, 2, 3, 4))
    # Each seat's user id is its number, until real ones take their place.
    seats = tuple(Seat(number) for number in range(1, players + 1))
    table = Table(TableInfo(0, Venue(0, 0), Rules(target=target), Pace.SLOW, seats))
    table = turns.dealt(lobby.begin(table, lambda info: info.stakes), dice)
    yield table
    while table.info.status.is_open:
        match = table.running_match()
        move = plain_move(seat_view(match, match.round.turn))
        table = turns.dealt(turns.person_moves(table, match.round.turn + 1, move, None), dice)
        yield table

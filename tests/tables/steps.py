"""Tables for the pure steps to work on. People's ids are 1, 2, ... in seat order."""

from random import Random

from bot.engine.record import parse_deal
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from bot.storage.models import Pace, Seat, TableInfo, Venue
from bot.tables import lobby, scoring, turns
from bot.tables.refusals import RefusedError
from bot.tables.table import Table

# Seat 1 opens with 6-6, so seat 2 is on turn, with 0-6, 1-6 and 2-6 to lay.
FIRST_OPENS = "6-6 0-0 0-1 0-2 0-3 0-4 0-5  0-6 1-6 2-6 1-1 1-2 1-3 1-4"


class Stacked(Random):
    def __init__(self, first_tiles):
        super().__init__(0)
        self.first = parse_deal(first_tiles)

    def sample(self, tiles, count):
        return [*self.first, *(tile for tile in ALL_TILES if tile not in self.first)]


def waiting(people=2, pace=Pace.LIVE, **rules):
    seats = tuple(Seat(number, f"P{number}") for number in range(1, people + 1))
    return Table(TableInfo(1, Venue(1, 1), Rules(**rules), pace, seats))


def start(table, user_id, rated_today=0):
    return lobby.start(table, user_id, lambda info: scoring.stakes_of(info, rated_today, 30))


def playing(people=2, deal=FIRST_OPENS, **terms):
    return turns.dealt(start(waiting(people, **terms), 1), Stacked(deal))


def refusal(step, *arguments):
    try:
        step(*arguments)
    except RefusedError as error:
        return error.reason.name
    return None

"""The positions of the lessons. Each teaches one thing in one move."""

import json
from enum import Enum
from functools import cache
from pathlib import Path

from bot.engine.chain import Chain
from bot.engine.moves import Lay, Side, parse_lay
from bot.engine.record import replay
from bot.engine.tiles import Tile
from bot.engine.views import SeatView, seat_view
from bot.puzzles.position import Position


class Topic(Enum):
    MATCH = 1
    FIT = 2
    DOUBLE = 3
    RING = 4


def _position(opening: str, line: str, hand: str) -> Position:
    chain = Chain.opened_with(Tile.parse(opening))
    for text in line.split(","):
        chain = chain.lay(parse_lay(text))
    return Position(chain, tuple(map(Tile.parse, hand.split())))


POSITIONS = {
    Topic.MATCH: _position("6-6", "4-6 B", "2-4 3-5"),
    Topic.FIT: _position("6-6", "4-6 B, 2-4 B", "1-2 2-5"),
    Topic.DOUBLE: _position("6-6", "4-6 B, 2-4 B, 2-5 B", "5-5"),
    Topic.RING: _position(
        "5-5", "2-5 B, 1-5 A, 2-3 B, 3-4 B, 0-4 B, 1-2 A, 0-0 B right", "0-2 2-6"
    ),
}


def choices(topic: Topic) -> list[Lay]:
    """The moves to offer, wrong ones too: trying one is how its rule is learnt."""
    chain, hand = POSITIONS[topic]
    matching = [placement.move for placement in chain.placements(hand)]
    tiles = {move.tile for move in matching}
    return matching + [Lay(tile, Side.B) for tile in hand if tile not in tiles]


def is_passed(topic: Topic, after: Position) -> bool:
    """Any legal move will do, until the task is to close the ring."""
    return topic is not Topic.RING or after.chain.is_ring


@cache
def idea_positions(idea: str) -> tuple[SeatView, ...]:
    """From duels. In each, the student's move is the only one that the analysis finds best."""
    rounds = json.loads(Path(__file__).with_name("ideas.json").read_bytes())[idea]
    record = {"format": 1, "players": 2, "rules": {"target": 100, "no_stalling": True}}
    return tuple(seat_view(replay(record | {"rounds": [each]}), 0) for each in rounds)

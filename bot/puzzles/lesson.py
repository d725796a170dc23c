"""The positions of the lesson. Each teaches one thing in one move."""

from enum import Enum

from bot.engine.chain import Chain
from bot.engine.moves import Lay, Side, parse_lay
from bot.engine.tiles import Tile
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

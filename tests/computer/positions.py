"""Positions for testing computers, from every kind of table."""

from dataclasses import replace

import pytest

from bot.engine.match import Match
from bot.engine.moves import parse_move
from bot.engine.record import parse_deal
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from bot.engine.views import seat_view
from tests.games import positions

TABLES = {
    "2": (2, Rules()),
    "3": (3, Rules()),
    "4": (4, Rules()),
    "teams": (4, Rules(teams=True)),
    "2-two-sided": (2, Rules(two_sided=True)),
    "3-two-sided": (3, Rules(two_sided=True, target=50)),
    "2-single-round": (2, Rules(single_round=True)),
    "4-all-house-rules": (4, Rules(teams=True, two_sided=True, single_round=True)),
    "2-long": (2, Rules(target=150)),
    "2-must-lay": (2, Rules(50, must_lay=True, no_stalling=True)),
    "4-no-stalling": (4, Rules(no_stalling=True)),
    "3-must-lay": (3, Rules(must_lay=True, no_stalling=True)),
}
DUELS = {name: rules for name, (players, rules) in TABLES.items() if players == 2}

every_duel = pytest.mark.parametrize("rules", DUELS.values(), ids=DUELS)
every_table = pytest.mark.parametrize(("players", "rules"), TABLES.values(), ids=TABLES)


def choices(seed, players=2, rules=TABLES["2"][1], whim=0.25):
    """The positions of a random match in which the seat on turn has more than one move."""
    return [m for m in positions(seed, players, rules, whim) if len(m.round.legal_moves()) > 1]


def on_turn(match):
    return seat_view(match, match.round.turn)


def view_after(*moves):
    """Seat 1 opens with 5-5, and watches seat 2, who holds 1-5 and 4-5 and will draw 0-2."""
    dealt = parse_deal("5-5 0-0 0-1 1-1 1-2 2-2 0-3  1-5 4-5 1-3 2-3 3-3 0-4 1-4  0-2 0-6")
    match = Match.begin(2, Rules(), (*dealt, *(tile for tile in ALL_TILES if tile not in dealt)))
    for move in moves:
        match = match.play(parse_move(move))
    return seat_view(match, 0)


def with_hidden_tiles_shuffled(match, rng):
    current = match.round
    others = [seat for seat in range(match.players) if seat != current.turn]
    hidden = [*current.stock, *(tile for seat in others for tile in current.hands[seat])]
    rng.shuffle(hidden)
    hands = list(current.hands)
    for seat in others:
        hands[seat] = tuple(hidden.pop() for _ in hands[seat])
    changed = replace(current, hands=tuple(hands), stock=tuple(hidden))
    return replace(match, rounds=(*match.rounds[:-1], changed))

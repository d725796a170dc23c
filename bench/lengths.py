"""Counts the turns of matches, for the lengths that lobbies give: `python -m bench.lengths`."""

import random
from statistics import linear_regression, median

from bot.computer.levels import plain_move
from bot.engine.match import Match
from bot.engine.moves import Action
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from bot.engine.views import seat_view
from bot.tables.lengths import usual_turns

TARGETS = (1, 30, 50, 100, 200)
MATCHES = 200


def turns_of(players: int, target: int, rng: random.Random) -> int:
    """Everyone lays their heaviest tile whenever they can."""
    rules = Rules(target, no_stalling=True)
    match, turns = Match.begin(players, rules, tuple(rng.sample(ALL_TILES, 28))), 0
    while not match.is_over:
        if match.needs_deal:
            match = match.deal(tuple(rng.sample(ALL_TILES, 28)))
        move = plain_move(seat_view(match, match.round.turn))
        match, turns = match.play(move), turns + (move is not Action.DRAW)
    return turns


if __name__ == "__main__":
    rng = random.Random(1)
    print(f"Median turns of {MATCHES} matches (and the lobby's figure), to", *TARGETS)
    for players in (2, 3, 4):
        medians = [median(turns_of(players, to, rng) for _ in range(MATCHES)) for to in TARGETS]
        slope, intercept = linear_regression(TARGETS[1:], medians[1:])
        pairs = zip(medians, TARGETS, strict=True)
        figures = (f"{turns:.0f} ({usual_turns(players, to):.0f})" for turns, to in pairs)
        print(f"{players} players:", *figures, f"= {intercept:.0f} + {slope:.2f} a point")

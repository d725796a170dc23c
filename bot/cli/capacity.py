"""`bendomino doctor --capacity`: estimates how many live tables this machine carries."""

import multiprocessing
import random
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice

from bot.computer.levels import plain_move
from bot.engine.match import Match
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from bot.engine.views import SeatView, seat_view
from bot.i18n.translator import ENGLISH
from bot.wording import scenes
from renderer.pictures import draw_hand

# A busy bot keeps two processes at work: the event loop and the one that draws.
_PROCESSES = 2
_POSITIONS = 20
# From the machine of docs/benchmarks.md: the tables that it carries, for each hand a second here.
_TABLES_PER_HAND = 1.0


def live_tables(seconds: float = 5.0) -> int:
    """By the clock and not by CPU time, so that shared cores and a host's quota count."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(_PROCESSES, context) as pool:
        hands = sum(pool.map(hands_a_second, [seconds] * _PROCESSES))
    return int(float(f"{hands * _TABLES_PER_HAND:.2g}"))


def hands_a_second(seconds: float) -> float:
    views = list(islice(_positions(), _POSITIONS))
    # The first pass makes the sprites, which a running bot has.
    for view in views:
        draw_hand(scenes.hand(ENGLISH, view))
    began, count, again = time.monotonic(), 0, cycle(views)
    while (elapsed := time.monotonic() - began) < seconds:
        draw_hand(scenes.hand(ENGLISH, next(again)))
        count += 1
    return count / elapsed


def _positions() -> Iterator[SeatView]:
    dice = random.Random(0)
    while True:
        match = Match.begin(2, Rules(), tuple(dice.sample(ALL_TILES, len(ALL_TILES))))
        while match.round.outcome is None:
            yield (view := seat_view(match, match.round.turn))
            match = match.play(plain_move(view))

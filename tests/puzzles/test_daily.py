import hashlib
from datetime import date, timedelta
from itertools import permutations, product

import pytest

from bot.engine.errors import Fault, IllegalMoveError
from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.puzzles.daily import WEEK, puzzle_for
from bot.puzzles.solver import analyse, layout_of

MONDAY = date(2027, 1, 4)
DAYS = [MONDAY + timedelta(days) for days in range(7)]


def rings_by_brute_force(chain, hand):
    """Tries every tile, end and bend in every order, remembering nothing."""
    if chain.is_ring:
        return {layout_of(chain)}
    rings = set()
    for tile, side, bend in product(hand, Side, Bend):
        try:
            after = chain.lay(Lay(tile, side, bend))
        except IllegalMoveError:
            continue
        rings |= rings_by_brute_force(after, set(hand) - {tile})
    return rings


@pytest.mark.parametrize("day", DAYS)
def test_a_puzzle_has_one_solution_and_a_trap(day):
    puzzle = puzzle_for(day)
    (solution,), traps, _ = analyse(puzzle)
    assert len(rings_by_brute_force(*puzzle)) == 1
    assert len(solution) == WEEK[day.weekday()].needed < len(puzzle.hand)
    position = puzzle
    for move in traps[0][:-1]:
        position = position.after(move)
    with pytest.raises(IllegalMoveError) as refused:
        position.after(traps[0][-1])
    assert refused.value.fault is Fault.NO_FIT


def test_the_same_ring_in_another_order_is_the_same_solution():
    puzzle = puzzle_for(MONDAY)
    (solution,) = analyse(puzzle).solutions
    layouts = []
    for tiles in permutations(move.tile for move in solution):
        for first in puzzle.chain.lays(tiles[:1]):
            chain = puzzle.chain.lay(first)
            rings = (chain.lay(last) for last in chain.lays(tiles[1:]))
            layouts += [layout_of(ring) for ring in rings if ring.is_ring]
    assert len(layouts) > len(set(layouts)) == 1


def test_the_week_gets_harder():
    sizes = [analyse(puzzle_for(day)).layouts for day in DAYS]
    assert sizes == sorted(set(sizes))


def test_a_date_keeps_its_puzzle():
    """Posted buttons and shared results name only the date."""
    puzzles = map(puzzle_for, DAYS)
    text = " ".join(f"{[laid[1:] for laid in p.chain.laid]} {p.hand}" for p in puzzles)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "0a1ad7c2276db419"

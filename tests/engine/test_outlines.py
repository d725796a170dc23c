"""The lattice against real tiles: 120° arcs of radius 12 to 33 mm, placed by trigonometry alone."""

import cmath
import math
from collections import Counter

import pytest
from shapely import Polygon

from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.engine.rules import Rules
from tests.games import positions

INNER, OUTER = 12, 33
MIDDLE = (INNER + OUTER) / 2


def lay_tile(point, direction, bend):
    """A tile's outline, and the point and direction at its far end."""
    centre = point + direction * 1j * bend * MIDDLE
    spokes = [
        (point - centre) / MIDDLE * cmath.exp(1j * bend * math.radians(degrees))
        for degrees in range(0, 121, 10)
    ]
    edge = [centre + OUTER * s for s in spokes] + [centre + INNER * s for s in reversed(spokes)]
    far_direction = direction * cmath.exp(1j * bend * math.radians(120))
    return Polygon([(z.real, z.imag) for z in edge]), (centre + MIDDLE * spokes[-1], far_direction)


def real_table(played):
    outline, far = lay_tile(0j, 1, Bend.RIGHT)
    outlines, ends = [outline], [(0j, -1), far]
    sides = [move.side for _, move in played.history if isinstance(move, Lay)]
    for side, laid in zip(sides, played.chain.laid[1:], strict=True):
        outline, ends[side] = lay_tile(*ends[side], laid.bend)
        outlines.append(outline)
    return outlines, ends


def test_a_tile_fits_on_the_lattice_exactly_when_its_outline_overlaps_no_other():
    verdicts = Counter()
    for seed in range(60):
        for match in positions(seed, 2, Rules(single_round=True, two_sided=seed % 2 == 0), 0.3):
            chain = match.round.chain
            outlines, ends = real_table(match.round)
            for side in Side:
                q, r = chain.ends[side].pose.joint
                on_lattice = MIDDLE * complex(math.sqrt(3) * (q + r / 2), 1.5 * r)
                assert ends[side][0] == pytest.approx(on_lattice, abs=1e-6)
                for bend in Bend:
                    tile, _ = lay_tile(*ends[side], bend)
                    touching = (other for other in outlines if tile.intersects(other))
                    is_clear = all(tile.intersection(other).area < 1 for other in touching)
                    assert chain.has_room(side, bend) == is_clear
                    verdicts[is_clear] += 1
    assert min(verdicts[True], verdicts[False]) > 500

"""Tiles, judged from the pixels alone."""

import cmath
import math

import pytest
from PIL import ImageFilter

from bench.drawing_cases import growth
from renderer.pictures import draw_table
from renderer.scene import LEFT, RIGHT, Board, OpenEnd, Piece, Spot, TableScene
from renderer.surface import theme
from tests.renderer.pixels import above_end_bar, coloured, middle


def lone_tile(heading, bend, near=1, far=4):
    spot = Spot(0, 0, heading)
    behind = OpenEnd("A", spot._replace(heading=(heading + 3) % 6), near, True, True)
    return above_end_bar(draw_table(TableScene(Board((Piece(spot, bend, near, far),), (behind,)))))


def travel(picture, near=1, far=4):
    return middle(picture, theme.PIPS[far]) - middle(picture, theme.PIPS[near])


def widths(picture, near=1, far=4):
    """How far the tile reaches to the left and to the right of the line between its pips."""
    step = travel(picture, near, far)
    start = middle(picture, theme.PIPS[near]) + step / 2

    def reach(side):
        for distance in range(200):
            point = start + side * distance * step / abs(step)
            red, _, _ = picture.getpixel((int(point.real), int(-point.imag)))
            if red < 120:
                return distance
        raise AssertionError("the tile has no edge")

    return reach(1j), reach(-1j)


@pytest.mark.parametrize("heading", range(6))
def test_a_right_bend_is_drawn_as_a_right_bend(heading):
    """A road that bends right bulges to the left of the straight line along it."""
    left, right = widths(lone_tile(heading, RIGHT))
    assert left > 1.3 * right


@pytest.mark.parametrize("heading", range(6))
def test_a_left_bend_is_drawn_as_a_left_bend(heading):
    left, right = widths(lone_tile(heading, LEFT))
    assert right > 1.3 * left


def test_the_engines_rising_numbers_bend_right_on_the_table():
    left, right = widths(above_end_bar(draw_table(TableScene(growth("1-4")[-1]))))
    assert left > 1.3 * right


@pytest.mark.parametrize("bend", [LEFT, RIGHT])
@pytest.mark.parametrize("heading", range(6))
def test_the_table_is_neither_turned_nor_mirrored(heading, bend):
    expected = cmath.rect(1, math.radians(60 * (heading + bend)))
    assert abs(cmath.phase(travel(lone_tile(heading, bend)) / expected)) < math.radians(3)


def test_a_tile_has_its_real_proportions():
    """It is 21 mm wide, and the middles of its halves lie 22.5 mm apart."""
    picture = lone_tile(1, RIGHT)
    assert sum(widths(picture)) / abs(travel(picture)) == pytest.approx(21 / 22.5, rel=0.05)


@pytest.mark.parametrize("number", range(1, 7))
def test_a_half_shows_its_number_of_separate_pips(number):
    pips = coloured(lone_tile(0, RIGHT, near=0, far=number), theme.PIPS[number])
    pips = pips.crop(pips.getbbox())
    left = {(x, y) for x in range(pips.width) for y in range(pips.height) if pips.getpixel((x, y))}
    blobs = 0
    while left:
        blobs += 1
        edge = {left.pop()}
        while edge:
            edge = left & {
                (x + dx, y + dy) for x, y in edge for dx in (-1, 0, 1) for dy in (-1, 0, 1)
            }
            left -= edge
    assert blobs == number


def test_edges_are_smooth():
    """Around a pip lie many shades between its colour and the tile's."""
    picture = lone_tile(0, RIGHT)
    around = coloured(picture, theme.PIPS[1]).filter(ImageFilter.MaxFilter(5)).getbbox()
    assert len(picture.crop(around).getcolors()) >= 6

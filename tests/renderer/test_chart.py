import math

import pytest

from bench.drawing_cases import ratings
from renderer.chart import gridlines
from renderer.pictures import draw_rating_chart
from renderer.surface import theme
from tests.renderer.pixels import area, middle, opened

PLOT = (100, 110, 1000, 500)


def chart(*values):
    return ratings(1)._replace(ratings=values)


@pytest.mark.parametrize(
    ("lowest", "highest"), [(1000, 1000), (999.5, 1000.2), (870, 1460), (-35, 12), (0, 90_000)]
)
def test_a_few_gridlines_enclose_the_ratings(lowest, highest):
    marks = gridlines(lowest, highest)
    assert marks[0] <= lowest <= highest <= marks[-1]
    assert 3 <= len(marks) <= 6


def test_a_rising_rating_rises():
    plot = opened(draw_rating_chart(chart(900, 1100))).crop(PLOT)
    earlier, later = (middle(plot.crop((x, 0, x + 200, 390)), theme.GOLD) for x in (0, 700))
    assert later.imag > earlier.imag + 200


@pytest.mark.parametrize("points", [ratings(1), chart(1000, 1000, 1000), ratings(5000)])
def test_any_history_leaves_a_mark(points):
    assert area(opened(draw_rating_chart(points)).crop(PLOT), theme.GOLD) > 100


@pytest.mark.parametrize("values", [(), (math.nan,), (1000, math.inf)])
def test_what_cannot_be_charted_is_refused(values):
    with pytest.raises(ValueError, match="at least one point"):
        draw_rating_chart(chart(*values))

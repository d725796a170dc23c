import io

import pytest
from PIL import Image, ImageSequence

from bench.drawing_cases import MIDGAME, growth, snake
from renderer.pictures import draw_replay
from renderer.surface import theme
from tests.renderer.pixels import area, coloured


def frames(boards):
    gif = Image.open(io.BytesIO(draw_replay(boards)))
    return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]


@pytest.fixture(scope="module")
def midgame():
    return frames(growth(MIDGAME))


def test_the_chain_grows_by_a_tile_a_frame(midgame):
    ivory = [area(picture, theme.IVORY) for picture, _ in midgame]
    assert len(ivory) == 9
    assert ivory == sorted(set(ivory))


def test_the_frame_is_steady(midgame):
    """The fives lie on the second and third tiles, and never move once both are down."""
    assert len({coloured(picture, theme.PIPS[5]).tobytes() for picture, _ in midgame[3:]}) == 1


def test_the_last_frame_is_held(midgame):
    *steps, last = (duration for _, duration in midgame)
    assert last >= 4 * max(steps)


def test_a_round_of_all_28_tiles_is_far_under_2_mb():
    folded = snake("LRLRLRLLRLRLRRLRLRLLRLRLRRL")
    assert len(folded) == 28
    assert len(draw_replay(folded)) < 1_000_000


def test_a_round_of_one_tile_is_one_frame():
    assert len(frames(growth("6-6"))) == 1


def test_no_boards_are_refused():
    with pytest.raises(ValueError, match="at least one board"):
        draw_replay([])

import pytest

from bench.drawing_cases import MIDGAME, RING, round_end
from renderer.pictures import draw_round_end
from renderer.surface import theme
from tests.renderer.pixels import area, opened


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (round_end(MIDGAME, (3, 0, 4), winners=(2,)), "3 + 14 = 17 points"),
        (round_end(MIDGAME, (2, 0), winners=(2,)), "1 point"),
        (round_end(RING, (2, 4, 3, 4), winners=(1, 3)), "18 + 43 = 61 points"),
        (round_end(MIDGAME, (1, 1), winners=()), "A tie: no points"),
    ],
)
def test_the_sum_is_spelled_out(scene, words):
    assert scene.scoring == words


def test_every_tile_of_a_large_hand_is_face_up():
    scene = round_end("6-6", (0, 27), winners=(1,))
    lone = scene._replace(
        hands=(scene.hands[0], scene.hands[1]._replace(tiles=((0, 0),) * 26 + ((1, 1),)))
    )
    everything, two_ones = (area(opened(draw_round_end(s)), theme.PIPS[1]) for s in (scene, lone))
    # The set has eight halves with a one.
    assert everything / two_ones == pytest.approx(8 / 2, rel=0.1)

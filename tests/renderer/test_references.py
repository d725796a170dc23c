import pytest
from PIL import ImageChops

from bench.drawing_cases import MIDGAME, TWO_SEATS, growth, hard_cases
from renderer.pictures import draw_table
from renderer.scene import TableScene
from tests.renderer.pixels import opened
from tests.renderer.references import FOLDER, NAMES, look_alike

SCENE = TableScene(growth(MIDGAME)[-1], TWO_SEATS)


@pytest.mark.parametrize("name", NAMES)
def test_picture_looks_like_its_reference(name, tmp_path):
    drawn = tmp_path / f"{name}.png"
    drawn.write_bytes(hard_cases()[name]())
    alike = look_alike(opened(drawn.read_bytes()), opened((FOLDER / drawn.name).read_bytes()))
    assert alike, f"See {drawn}. If it is right, run: python -m tests.renderer.references"


def test_the_comparison_notices_one_pip():
    first, *rest = SCENE.board.pieces
    board = SCENE.board._replace(pieces=(first._replace(far=5), *rest))
    one_more = draw_table(SCENE._replace(board=board))
    assert not look_alike(opened(draw_table(SCENE)), opened(one_more))


def test_the_comparison_notices_one_digit():
    other_stock = draw_table(SCENE._replace(strip=TWO_SEATS._replace(stock=("8", "stock"))))
    assert not look_alike(opened(draw_table(SCENE)), opened(other_stock))


def test_the_comparison_notices_a_faint_tint():
    picture = opened(draw_table(SCENE))
    assert not look_alike(picture, picture.point(lambda value: value + 4))


def test_the_comparison_forgives_words_that_moved_a_pixel():
    picture = opened(draw_table(SCENE))
    moved = picture.copy()
    moved.paste(ImageChops.offset(picture.crop((830, 0, 1000, 90)), 1, 0), (830, 0))
    assert moved != picture
    assert look_alike(picture, moved)

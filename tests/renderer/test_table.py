from itertools import combinations, pairwise

import pytest

from bench.drawing_cases import (
    DEAD_END,
    MIDGAME,
    RING,
    TALL,
    TWO_SEATS,
    WIDE,
    growth,
    played,
    snake,
)
from bot.engine.views import finished_rounds
from bot.i18n.translator import ENGLISH
from bot.wording import scenes
from renderer.parts import layout
from renderer.pictures import draw_table
from renderer.scene import HandScene, TableScene
from renderer.surface import theme
from renderer.surface.geometry import Arc, direction, joint
from renderer.table import arrange
from tests.renderer.pixels import above_end_bar, area, changed, middle, opened

# The longest threads there can be, in the three directions of the lattice.
THREADS = [snake("LR" * 14), snake("RL" * 14), snake("LL" + "RL" * 13)]


@pytest.fixture(scope="module")
def rounds():
    matches = [list(played(seed, players=2))[-1] for seed in range(6)]
    replays = [scenes.replay(ENGLISH, each) for match in matches for each in finished_rounds(match)]
    return [*replays, growth(TALL), growth(WIDE), growth(RING), *THREADS]


def framed(board):
    return arrange(HandScene(board, (), strip=TWO_SEATS))


def test_the_zoom_only_steps_out_and_seldom(rounds):
    steps = []
    for boards in rounds:
        # A ring gives up its close-ups, and may grow into their room.
        zooms = [framed(board).camera.zoom for board in boards if board.ends]
        assert all(before >= after for before, after in pairwise(zooms))
        steps.append(len(set(zooms)) - 1)
    assert max(steps) <= 5
    assert sum(steps) / len(steps) <= 3


def test_every_tile_and_marker_is_on_the_felt(rounds):
    for board in (board for boards in rounds for board in boards):
        plan = framed(board)
        rims = [Arc.of(p).point(along, 33 / 22.5) for p in board.pieces for along in (0, 60, 120)]
        ahead = [joint(end.spot) + direction(60 * end.spot.heading) for end in board.ends]
        for pixel in map(plan.camera.pixel, rims + ahead):
            assert 0 < pixel.real < plan.felt.width
            assert 0 < pixel.imag < plan.felt.height


def test_ends_get_close_ups_whenever_the_chain_is_too_small_to_read(rounds):
    small = [
        plan
        for boards in rounds
        for plan in (framed(board) for board in boards if board.ends)
        if plan.camera.zoom < layout.READABLE_ZOOM
    ]
    assert {len(plan.cards) for plan in small} == {2}


def test_close_ups_go_beside_a_tall_chain_and_below_a_wide_one():
    tall, wide = framed(growth(TALL)[-1]), framed(growth(WIDE)[-1])
    assert all(card.left > tall.felt.right for card in tall.cards)
    assert all(card.top > wide.felt.bottom for card in wide.cards)


def test_the_longest_thread_still_shows_its_end_large():
    board = THREADS[0][-2]
    plan = framed(board)
    card = plan.cards[1]
    picture = opened(draw_table(TableScene(board, TWO_SEATS)))
    close_up = picture.crop((card.left, card.top, card.right, card.bottom))
    assert area(close_up, theme.PIPS[board.ends[1].number]) > 400


def test_an_ordinary_table_is_1000_by_750_and_small():
    encoded = draw_table(TableScene(growth(MIDGAME)[-1], TWO_SEATS))
    assert opened(encoded).size == (1000, 750)
    assert len(encoded) < 60 * 1024


def test_the_newest_tile_is_the_one_in_gold():
    picture = above_end_bar(draw_table(TableScene(growth("5-5, 2-5 B, 1-2 B")[-1])))
    gold = middle(picture, theme.GOLD)
    assert (
        abs(gold - middle(picture, theme.PIPS[1])) < 60 < abs(gold - middle(picture, theme.PIPS[5]))
    )


def test_free_bends_differ_on_the_felt_and_in_the_bar_without_colour():
    board = growth("2-5")[-1]
    a, b = board.ends
    rooms = {(0, 0): "dead end", (1, 0): "left only", (0, 1): "right only", (1, 1): "either bend"}
    greys = [
        opened(draw_table(TableScene(board._replace(ends=(end, b))))).convert("L")
        for end in (a._replace(left_free=x, right_free=y, room=rooms[x, y]) for x, y in rooms)
    ]
    shapes = [grey.point(lambda value: 255 * (value > 200)) for grey in greys]
    for one, other in combinations(shapes, 2):
        for part in ((0, 0, 1000, 680), (0, 680, 500, 750)):
            assert changed(one.crop(part), other.crop(part))


def test_a_dead_end_loses_its_colour():
    board = growth(DEAD_END)[-1]
    picture = opened(draw_table(TableScene(board)))
    assert area(picture, theme.ENDS["A"]) > 1000
    assert area(picture, theme.ENDS["B"]) == 0


def test_ends_side_by_side_keep_both_letters_in_view():
    """On a large loop, markers that do not shrink would otherwise cover each other."""
    board = snake("LR" * 3 + "R" + "LR" * 3 + "R" + "LR" * 3)[-2]
    plan = framed(board)
    picture = opened(draw_table(TableScene(board, TWO_SEATS)))
    felt = picture.crop((0, plan.felt.top, plan.felt.right, plan.felt.bottom))
    assert plan.camera.zoom < layout.READABLE_ZOOM
    assert area(felt, theme.ENDS["A"]) == pytest.approx(area(felt, theme.ENDS["B"]), rel=0.15)


def test_a_closed_ring_turns_gold():
    *_, before, ring = (above_end_bar(draw_table(TableScene(b))) for b in growth(RING)[-2:])
    assert area(ring, theme.GOLD) > 8 * area(before, theme.GOLD)


def test_the_pointer_follows_the_turn():
    def pointer(seat):
        seats = tuple(each._replace(on_turn=each.number == seat) for each in TWO_SEATS.seats)
        scene = TableScene(growth("2-5")[-1], TWO_SEATS._replace(seats=seats))
        return middle(opened(draw_table(scene)).crop((0, 90, 1000, 110)), theme.GOLD).real

    assert pointer(1) < 220 < pointer(2) < 440

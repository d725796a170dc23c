from itertools import combinations

import pytest

from bench.drawing_cases import MIDGAME, NEARLY_A_RING, RING, chains, growth, tiles, turn, unplayed
from renderer.parts import layout
from renderer.pictures import draw_hand, draw_table
from renderer.scene import HandScene, TableScene
from renderer.surface import theme
from renderer.surface.camera import Extent
from renderer.surface.geometry import Box
from renderer.table import arrange
from tests.renderer.pixels import area, changed, middle, opened

CHAIN = chains(MIDGAME)[-1]


def move_cards(scene):
    picture = opened(draw_hand(scene))
    boxes = arrange(scene).cards
    return [picture.crop((box.left, box.top, box.right, box.bottom)) for box in boxes]


def rack(scene):
    picture = opened(draw_hand(scene))
    return picture.crop((0, layout.HEIGHT, picture.width, picture.height))


def overlap(one, other):
    across = one.left < other.right and other.left < one.right
    return across and one.top < other.bottom and other.top < one.bottom


@pytest.mark.parametrize("moves", range(1, 25))
def test_every_move_has_a_card_of_its_own(moves):
    plan = layout.for_moves(Extent.of(growth(MIDGAME)[3]), Box(0, 94, 1000, 586), moves)
    assert len(plan.cards) == moves
    assert not any(overlap(*pair) for pair in combinations([plan.felt, *plan.cards], 2))
    assert all(min(card.size) >= 150 and card.right <= 1000 for card in plan.cards)
    assert max(card.bottom for card in plan.cards) <= plan.bottom


def test_tiles_that_share_a_place_each_show_their_own_pips():
    scene = turn(chains("0-0")[-1], tiles("0-1 0-4"))
    labels = [ghost.label for ghost in scene.ghosts]
    assert labels == ["0-1 A", "0-1 B", "0-4 A", "0-4 B"]
    for label, card in zip(labels, move_cards(scene), strict=True):
        shown = [number for number in (1, 4) if area(card, theme.PIPS[number]) > 50]
        assert shown == [int(label[2])]
        assert area(card, theme.ENDS[label[-1]]) > 3000


def test_a_ghost_lies_where_the_tile_then_does():
    scene = turn(chains("1-2")[-1], tiles("2-4"))
    (card,) = move_cards(scene)
    laid = opened(draw_table(TableScene(growth("1-2, 2-4 B")[-1]))).crop((0, 0, 1000, 680))
    as_ghost, as_laid = (middle(p, theme.PIPS[4]) - middle(p, theme.PIPS[1]) for p in (card, laid))
    assert abs(as_ghost - as_laid) < 3


def test_a_card_carries_the_label_of_its_button():
    scene = turn(CHAIN, tiles("0-2"))
    renamed = scene._replace(ghosts=(scene.ghosts[0]._replace(label="0-2 B left"),))
    _, _, _, bottom = changed(*move_cards(scene), *move_cards(renamed))
    assert bottom <= 42


def test_a_tile_without_room_is_shown_in_red_after_the_moves():
    scene = turn(CHAIN, tiles("1-4 0-2"))
    assert [ghost.fits for ghost in scene.ghosts] == [False, True]
    move, misfit = move_cards(scene)
    assert area(move, theme.GHOST) > 1000
    assert area(move, theme.RED) == 0
    assert area(misfit.crop((0, 42, misfit.width, misfit.height - 34)), theme.RED) > 500


def test_meeting_the_other_end_is_told_apart_from_a_collision():
    chain = chains(NEARLY_A_RING)[-1]
    wrong = turn(chain, tiles("0-4"))
    colliding = wrong._replace(
        ghosts=(wrong.ghosts[0]._replace(meets_other_end=False, note="no room"),)
    )
    (wrong_card,), (colliding_card,) = move_cards(wrong), move_cards(colliding)
    note = (0, wrong_card.height - 30, wrong_card.width, wrong_card.height)
    assert changed(wrong_card.crop(note), colliding_card.crop(note))
    assert all(area(card, theme.GOLD) > 3000 for card in move_cards(turn(chain, tiles("3-4"))))


def test_only_playable_tiles_stand_out():
    picture = rack(turn(CHAIN, tiles("0-2 1-1")))
    assert middle(picture, theme.GOLD).real < 500 < middle(picture, theme.DIMMED_IVORY).real
    assert middle(picture, theme.IVORY).real < 500


def test_off_turn_no_tile_is_dimmed_or_gold():
    picture = rack(turn(CHAIN, tiles("0-2 1-1"))._replace(ghosts=()))
    assert area(picture, theme.GOLD) == 0
    assert middle(picture, theme.IVORY).real == pytest.approx(500, abs=5)


def test_the_drawn_tile_is_tagged_even_if_it_cannot_be_laid():
    hand = tiles("0-2 1-1")
    picture = rack(turn(CHAIN, hand, drawn=hand[1]))
    assert area(picture.crop((500, 0, 1000, picture.height)), theme.WHITE) > 2500
    assert area(picture, theme.GOLD) == 0


def test_21_tiles_are_all_shown_whole():
    young = chains(MIDGAME)[2]
    hand = unplayed(young)[:21]
    scene = turn(young, hand)._replace(ghosts=())
    ones = sum(tile.count(1) for tile in hand)
    assert area(rack(scene), theme.PIPS[1]) / ones > 100


def test_the_fullest_picture_is_not_too_tall():
    chain = chains("2-5", two_sided=True)[-1]
    hand = sorted(unplayed(chain), key=lambda tile: not {2, 5} & {*tile})[:21]
    scene = turn(chain, tuple(hand))
    assert len(scene.ghosts) == 24
    assert opened(draw_hand(scene)).height < 1100


def test_a_solved_puzzle_is_just_the_ring():
    ring = growth(RING)[-1]
    assert draw_hand(HandScene(ring, ())) == draw_table(TableScene(ring))

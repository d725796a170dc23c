"""The public table, and a player's private view of it."""

from renderer import cards, layout, theme
from renderer.camera import Extent
from renderer.canvas import Canvas
from renderer.chain import board_view
from renderer.end_bar import END_BAR_HEIGHT, draw_end_bar
from renderer.geometry import SWEEP, Arc, Box
from renderer.rack import draw_rack, rack_height
from renderer.scene import Ghost, HandScene, TableScene
from renderer.strip import STRIP_HEIGHT, draw_strip

_MOST_CARDS = 12


def table_picture(scene: TableScene) -> Canvas:
    return hand_picture(HandScene(scene.board, hand=(), strip=scene.strip))


def hand_picture(scene: HandScene) -> Canvas:
    """From the top: scores, the felt with its cards, the ends in words, the player's tiles."""
    board = scene.board
    plan = arrange(scene)
    rack_top = plan.bottom + END_BAR_HEIGHT
    canvas = Canvas.filled(layout.WIDTH, rack_top + rack_height(len(scene.hand)), theme.NIGHT)

    canvas.insert(board_view(board, plan.camera, plan.felt, _places(scene)), plan.felt.corner)
    chain = [Arc.of(piece) for piece in board.pieces]
    if scene.ghosts:
        for ghost, box in zip(sorted(_carded(scene), key=_misfits_last), plan.cards, strict=True):
            cards.draw_move(canvas, box, chain, ghost)
    elif plan.cards:
        for end, box in zip(board.ends, plan.cards, strict=True):
            cards.draw_close_up(canvas, box, chain, end)
    if scene.strip:
        draw_strip(canvas, scene.strip)
    draw_end_bar(canvas, board, plan.bottom)
    draw_rack(canvas, scene, rack_top)
    return canvas


def arrange(scene: HandScene) -> layout.Layout:
    # The room kept for a marker around the middle of a place covers all of that place.
    extent = Extent.of(scene.board, also=[place.point(SWEEP / 2) for place in _places(scene)])
    top = STRIP_HEIGHT if scene.strip else layout.GAP
    area = Box(0, top, layout.WIDTH, layout.HEIGHT - END_BAR_HEIGHT - top)
    if scene.ghosts:
        return layout.for_moves(extent, area, len(_carded(scene)))
    return layout.for_ends(extent, area, len(scene.board.ends))


def _carded(scene: HandScene) -> list[Ghost]:
    """Where a card for each move would push the board off a phone's screen, one for each place."""
    if len(scene.ghosts) <= _MOST_CARDS:
        return list(scene.ghosts)
    by_place = {(ghost.end, ghost.piece.bend, ghost.note): ghost for ghost in scene.ghosts}
    return list(by_place.values())


def _places(scene: HandScene) -> list[Arc]:
    """The four places at most that the player's tiles fit in."""
    blanks = {ghost.piece._replace(near=0, far=0) for ghost in scene.ghosts if ghost.fits}
    return [Arc.of(piece) for piece in sorted(blanks)]


def _misfits_last(ghost: Ghost) -> bool:
    return not ghost.fits

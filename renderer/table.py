"""The public table, and a player's private view of it."""

from typing import NamedTuple

from renderer.parts import cards, layout
from renderer.parts.chain import board_view
from renderer.parts.end_bar import END_BAR_HEIGHT, draw_end_bar
from renderer.parts.rack import draw_rack, rack_height
from renderer.parts.strip import STRIP_HEIGHT, draw_strip
from renderer.scene import Board, Ghost, HandScene, RackScene, Spot, Strip
from renderer.surface import png, theme
from renderer.surface.cache import cached, cached_briefly
from renderer.surface.camera import Extent
from renderer.surface.canvas import Canvas, Sprite
from renderer.surface.geometry import SWEEP, Arc, Box

_MOST_CARDS = 12
_RIM = 12
# In place of what a band does not show, so that it is found again whatever that was.
_ANY_STRIP, _ANY_BOARD, _ANY_SPOT = Strip((), ("", ""), ("", "")), Board((), ()), Spot(0, 0, 0)


class _Middle(NamedTuple):
    """The felt with its cards. Its first rows stay open, as the strip's pointer reaches them."""

    rim: Sprite
    rest: png.Band

    @property
    def nbytes(self) -> int:
        return self.rim.nbytes + self.rest.nbytes


def hand_png(scene: HandScene) -> bytes:
    """From the top: scores, the felt with its cards, the ends in words, the player's tiles.

    Off turn, the table and every hand share all but the first, and a move leaves most racks alone.
    """
    board, top = scene.board, _top(scene)
    if scene.ghosts:
        middle = _middle(scene)
    else:
        middle = _plain_middle(board, _ANY_STRIP if scene.strip else None)
    head = Canvas.filled(layout.WIDTH, top + _RIM, theme.NIGHT)
    head.draw(middle.rim, 1j * top)
    if scene.strip:
        draw_strip(head, scene.strip)
    ends = tuple(end._replace(spot=_ANY_SPOT) for end in board.ends)
    bands = [png.band(head.image), middle.rest, _end_bar(Board((), ends, board.banner))]
    if scene.hand:
        rack = _rack if scene.ghosts or scene.drawn else _plain_rack
        bands.append(rack(HandScene(_ANY_BOARD, scene.hand, scene.ghosts, scene.drawn)))
    return png.stack(bands)


def rack_png(scene: RackScene) -> bytes:
    return png.stack([_margin(), _plain_rack(HandScene(_ANY_BOARD, scene.hand, (), scene.drawn))])


@cached
def _margin() -> png.Band:
    return png.band(Canvas.filled(layout.WIDTH, layout.GAP, theme.NIGHT).image)


def _middle(scene: HandScene) -> _Middle:
    board, plan, top = scene.board, arrange(scene), _top(scene)
    canvas = view = board_view(board, plan.camera, plan.felt, _places(scene))
    if plan.cards:
        canvas = Canvas.filled(layout.WIDTH, plan.bottom - top, theme.NIGHT)
        canvas.insert(view, plan.felt.left)
    chain = [Arc.of(piece) for piece in board.pieces]
    boxes = [box._replace(top=box.top - top) for box in plan.cards]
    if scene.ghosts:
        for ghost, box in zip(sorted(_carded(scene), key=_misfits_last), boxes, strict=True):
            cards.draw_move(canvas, box, chain, ghost)
    elif boxes:
        for end, box in zip(board.ends, boxes, strict=True):
            cards.draw_close_up(canvas, box, chain, end)
    rim = canvas.image.crop((0, 0, layout.WIDTH, _RIM))
    return _Middle(Sprite(rim), png.band(canvas.image, _RIM))


@cached_briefly
def _plain_middle(board: Board, strip: Strip | None) -> _Middle:
    return _middle(HandScene(board, hand=(), strip=strip))


@cached
def _end_bar(board: Board) -> png.Band:
    canvas = Canvas.filled(layout.WIDTH, END_BAR_HEIGHT, theme.NIGHT)
    draw_end_bar(canvas, board, 0)
    return png.band(canvas.image)


def _rack(scene: HandScene) -> png.Band:
    canvas = Canvas.filled(layout.WIDTH, rack_height(len(scene.hand)), theme.NIGHT)
    draw_rack(canvas, scene, 0)
    return png.band(canvas.image)


_plain_rack = cached_briefly(_rack)


def _top(scene: HandScene) -> int:
    return STRIP_HEIGHT if scene.strip else layout.GAP


def arrange(scene: HandScene) -> layout.Layout:
    # The room kept for a marker around the middle of a place covers all of that place.
    extent = Extent.of(scene.board, also=[place.point(SWEEP / 2) for place in _places(scene)])
    top = _top(scene)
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

"""Every picture the bot shows. Each function returns encoded bytes and may run on any thread."""

import io
import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw

from renderer.scene import RIGHT, Board, HandScene, Piece, RoundEndScene, Spot, TableScene


def draw_table(scene: TableScene) -> bytes:
    return _png(_plain(scene.board, ""))


def draw_hand(scene: HandScene) -> bytes:
    labels = " ".join(ghost.label for ghost in scene.ghosts)
    return _png(_plain(scene.board, f"{scene.hand} {labels}"))


def draw_round_end(scene: RoundEndScene) -> bytes:
    return _png(_plain(scene.board, "\n".join(str(hand.tiles) for hand in scene.hands)))


@cache
def draw_rules() -> bytes:
    return _png(_plain(Board((Piece(Spot(0, 0, 0), RIGHT, 2, 5),), ()), "Up bends right"))


def draw_replay(boards: Sequence[Board]) -> bytes:
    first, *rest = (_plain(board, "") for board in boards)
    out = io.BytesIO()
    first.save(out, "GIF", save_all=True, append_images=rest, duration=600, loop=0)
    return out.getvalue()


def draw_rating_chart(points: Sequence[tuple[float, float]]) -> bytes:
    return _png(_plain(Board((), ()), f"Rating {points[-1][1]:.0f}"))


def _plain(board: Board, caption: str) -> Image.Image:
    image = Image.new("P", (1000, 750), (24, 74, 60))
    draw = ImageDraw.Draw(image)
    for (q, r, heading), bend, near, far in board.pieces:
        facing = heading * 60 - bend * 90
        x = 500 + 30 * (math.sqrt(3) * (q + r / 2) - math.cos(math.radians(facing)))
        y = 375 - 30 * (1.5 * r - math.sin(math.radians(facing)))
        start, finish = sorted((-facing, -facing - bend * 120))
        draw.arc((x - 44, y - 44, x + 44, y + 44), start, finish, "ivory", 28)
        for number, turn in ((near, 30), (far, 90)):
            angle = math.radians(facing + bend * turn)
            at = (x + 30 * math.cos(angle), y - 30 * math.sin(angle))
            draw.text(at, str(number), "black", anchor="mm")
    draw.text((10, 10), caption, "white")
    return image


def _png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=1)
    return out.getvalue()

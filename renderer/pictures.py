"""Every picture that the bot shows, as encoded bytes.

The same scene always gives the same bytes, and any thread may call any function.
"""

from collections.abc import Sequence
from functools import cache

from renderer.cache import CACHE
from renderer.chart import rating_picture
from renderer.replay import replay_gif
from renderer.round_end import round_end_picture
from renderer.rules import rules_picture
from renderer.scene import Board, HandScene, RoundEndScene, TableScene
from renderer.table import hand_picture, table_picture


def draw_table(scene: TableScene) -> bytes:
    """The public board, as a PNG."""
    return table_picture(scene).png()


def draw_hand(scene: HandScene) -> bytes:
    """The board, one player's tiles and a card for each of their moves, as a PNG."""
    return hand_picture(scene).png()


def draw_round_end(scene: RoundEndScene) -> bytes:
    """The last board of a round with all hands face up, as a PNG."""
    return round_end_picture(scene).png()


@cache
def draw_rules() -> bytes:
    """How tiles bend and fit, as a PNG."""
    return rules_picture().png()


def draw_replay(boards: Sequence[Board]) -> bytes:
    """A looping GIF with a frame for each board, in the order played. Needs at least one."""
    return replay_gif(boards)


def draw_rating_chart(points: Sequence[tuple[float, float]]) -> bytes:
    """A PNG of (Unix time, rating) after each rated match. Needs at least one point."""
    return rating_picture(points).png()


def free_memory() -> None:
    """Drop what is kept from one picture to the next."""
    CACHE.clear()

"""Every picture that the bot shows, as encoded bytes.

The same scene always gives the same bytes, and any thread may call any function.
"""

from collections.abc import Sequence

from renderer.chart import rating_picture
from renderer.replay import replay_gif
from renderer.round_end import round_end_picture
from renderer.rules import rules_picture
from renderer.scene import (
    Board,
    BracketScene,
    ChartScene,
    HandScene,
    PodiumScene,
    RackScene,
    RoundEndScene,
    RulesScene,
    StandingsScene,
    TableScene,
)
from renderer.surface.cache import BANDS, CACHE, LOCK
from renderer.table import hand_png, rack_png
from renderer.tournament import bracket_picture, podium_picture, standings_picture


def draw_table(scene: TableScene) -> bytes:
    """The public board, as a PNG."""
    return hand_png(HandScene(scene.board, hand=(), strip=scene.strip))


def draw_hand(scene: HandScene) -> bytes:
    """The board, one player's tiles and a card for each of their moves, as a PNG."""
    return hand_png(scene)


def draw_rack(scene: RackScene) -> bytes:
    """One player's tiles alone, as a PNG. Needs at least one."""
    return rack_png(scene)


def draw_round_end(scene: RoundEndScene) -> bytes:
    """The last board of a round with all hands face up, as a PNG."""
    return round_end_picture(scene).png()


def draw_rules(scene: RulesScene) -> bytes:
    """How tiles bend and fit, as a PNG."""
    return rules_picture(scene).png()


def draw_replay(boards: Sequence[Board]) -> bytes:
    """A looping GIF. Needs at least one board."""
    return replay_gif(boards)


def draw_rating_chart(scene: ChartScene) -> bytes:
    """The rating after each rated match, as a PNG. Needs at least one."""
    return rating_picture(scene).png()


def draw_standings(scene: StandingsScene) -> bytes:
    """A Swiss tournament's table, as a PNG."""
    return standings_picture(scene).png()


def draw_bracket(scene: BracketScene) -> bytes:
    """Up to three rounds of a knockout, as a PNG."""
    return bracket_picture(scene).png()


def draw_podium(scene: PodiumScene) -> bytes:
    """The first three of a tournament, as a PNG."""
    return podium_picture(scene).png()


def free_memory() -> None:
    """Drop what is kept from one picture to the next."""
    with LOCK:
        CACHE.clear()
        BANDS.clear()

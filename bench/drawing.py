"""Measure drawing against its targets, in CPU time, over boards from whole matches."""

import argparse
import io
import platform
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

import cairosvg  # type: ignore[import-untyped]
import chess
import chess.svg
import PIL
from PIL import Image

from bench.drawing_cases import played
from bot.engine.match import Match
from bot.engine.views import finished_rounds, public_view, seat_view
from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import ENGLISH, Translator
from bot.wording import scenes
from renderer.pictures import draw_hand, draw_replay, draw_round_end, draw_table
from renderer.surface.cache import BANDS, CACHE

KIB, MIB = 2**10, 2**20
# The two slow yardsticks and the cold figures take one position in this many.
SAMPLE_EVERY = 15

Draw = Callable[[], bytes]


class Tally:
    """CPU milliseconds and file sizes, by the name of what was drawn."""

    def __init__(self) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)
        self.sizes: dict[str, list[float]] = defaultdict(list)

    def run(self, name: str, draw: Draw) -> bytes:
        # Each picture is drawn whole, though in play the table and the hands share parts.
        BANDS.clear()
        start = time.process_time()
        encoded = draw()
        self.times[name].append(1000 * (time.process_time() - start))
        self.sizes[name].append(len(encoded) / KIB)
        return encoded

    def mean(self, name: str) -> float:
        return statistics.mean(self.times[name])


def chess_board(moves: int) -> chess.Board:
    rng, board = random.Random(moves), chess.Board()
    while board.ply() < moves and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return board


def draw_chess(board: chess.Board) -> bytes:
    return bytes(cairosvg.svg2png(bytestring=chess.svg.board(board, size=800).encode()))


def save_plainly(picture: Image.Image) -> bytes:
    out = io.BytesIO()
    picture.save(out, "PNG")
    return out.getvalue()


def table_of(match: Match, tr: Translator = ENGLISH) -> Draw:
    return partial(draw_table, scenes.table(tr, public_view(match)))


def hand_of(match: Match, tr: Translator = ENGLISH) -> Draw:
    return partial(draw_hand, scenes.hand(tr, seat_view(match, match.round.turn)))


def measure(matches: Sequence[Sequence[Match]]) -> tuple[Tally, int]:
    """The timings, and the bytes cached once boards and hands are drawn in every language."""
    positions = [each for match in matches for each in match if not each.round.outcome]
    tally = Tally()
    for position in positions[::SAMPLE_EVERY]:
        for name, draw in (("board", table_of(position)), ("hand", hand_of(position))):
            CACHE.clear()
            tally.run(f"{name}, empty cache", draw)
    CACHE.clear()
    for position in positions:
        tally.run("board, first pass", table_of(position))
        tally.run("hand, first pass", hand_of(position))
    cached = int(CACHE.currsize)
    draw_chess(chess.Board())
    # Interleaved, so that a busy machine slows all sides alike.
    for number, position in enumerate(positions):
        board = tally.run("board", table_of(position))
        tally.run("hand", hand_of(position))
        if number % SAMPLE_EVERY == 0:
            rgb = Image.open(io.BytesIO(board)).convert("RGB")
            tally.run("board, saved as RGB", partial(save_plainly, rgb))
            tally.run("python-chess", partial(draw_chess, chess_board(number % 77)))
    catalogues = Catalogues()
    languages = [ENGLISH, *map(catalogues.translator, catalogues.files)]
    # Each language draws its labels once, as English has.
    for position, tr in zip(positions, cycle(languages)):
        hand_of(position, tr)()
    for position, tr in zip(positions, cycle(languages)):
        tally.run("hand, English", hand_of(position))
        tally.run("hand, all languages", hand_of(position, tr))
    cached = max(cached, int(CACHE.currsize))
    for *_, match in matches:
        for finished in finished_rounds(match):
            tally.run(
                "round end",
                partial(draw_round_end, scenes.round_end(ENGLISH, finished, match.rules)),
            )
            tally.run("replay", partial(draw_replay, scenes.replay(ENGLISH, finished)))
    return tally, cached


def report(tally: Tally, cached: int) -> bool:
    """Print the figures, and return whether every target is met."""
    print(f"Python {platform.python_version()}, Pillow {PIL.__version__}, {platform.machine()}\n")
    print(f"{'':22}{'drawn':>6}{'mean ms':>9}{'95% ms':>8}{'median KiB':>12}{'most KiB':>10}")
    for name, times in sorted(tally.times.items()):
        slow, sizes = sorted(times)[len(times) * 95 // 100], tally.sizes[name]
        print(
            f"{name:22}{len(times):6}{tally.mean(name):9.1f}{slow:8.1f}"
            f"{statistics.median(sizes):12.1f}{max(sizes):10.1f}"
        )
    speed_up = tally.mean("python-chess") / tally.mean("board")
    share = tally.mean("board") / tally.mean("board, saved as RGB")
    size = statistics.median(tally.sizes["board"])
    mixed = tally.mean("hand, all languages") / tally.mean("hand, English")
    targets = {
        f"{mixed:.2f} of the time for English in all languages (at most 1.1)": mixed <= 1.1,
        f"{speed_up:.1f} times as fast as python-chess (at least 15)": speed_up >= 15,
        f"{share:.2f} of a plain RGB save (at most a third)": share <= 1 / 3,
        f"median board {size:.1f} KiB (at most 60)": size <= 60,
        f"{cached / MIB:.1f} MiB cached, bounded at {CACHE.maxsize // MIB} (at most 64)": (
            cached <= CACHE.maxsize <= 64 * MIB
        ),
    }
    print()
    for figure, met in targets.items():
        print(f"{'met' if met else 'MISSED':8}{figure}")
    return all(targets.values())


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.drawing", description=__doc__)
    parser.add_argument("--matches", type=int, default=9, help="how many to play (default: 9)")
    count = parser.parse_args().matches
    if count < 1:
        parser.error("--matches must be 1 or more")
    matches = [list(played(seed, players=2 + seed % 3)) for seed in range(count)]
    return 0 if report(*measure(matches)) else 1


if __name__ == "__main__":
    raise SystemExit(main())

"""`bendomino arena`: plays computer opponents against each other and compares them."""

import argparse
import json
import sys
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from bot.cli.errors import CommandError
from bot.computer.arena import PLAYERS, Result, Tally, play_match
from bot.engine.record import Json
from bot.engine.rules import HAND_SIZES, MAX_PLAYERS
from bot.runtime.workers import Workers, usable_cores

_MAX_MATCHES = 100_000
_MAX_JOBS = 60  # Windows cannot wait on more processes.
_PROGRESS_LINES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sides", nargs="+", choices=PLAYERS, metavar="PLAYER", help="2 to 4 of: %(choices)s"
    )
    parser.add_argument(
        "--matches",
        type=_count_up_to(_MAX_MATCHES),
        default=100,
        metavar="N",
        help="how many matches to 100 points (default: %(default)s)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="S",
        help="the same seed plays the same matches (default: %(default)s)",
    )
    parser.add_argument(
        "--teams", action="store_true", help="the first and third players against the other two"
    )
    parser.add_argument("--records", type=Path, metavar="DIR", help="save each match's record here")
    parser.add_argument(
        "--jobs",
        type=_count_up_to(_MAX_JOBS),
        default=min(usable_cores(), _MAX_JOBS),
        metavar="N",
        help="how many processes to play in (default: one for each core)",
    )


def run(arguments: argparse.Namespace) -> int:
    sides, matches, seed = arguments.sides, arguments.matches, arguments.seed
    if len(sides) not in HAND_SIZES:
        raise CommandError(f"name 2, 3 or 4 players, not {len(sides)}, such as: arena hard easy")
    if arguments.teams and len(sides) != MAX_PLAYERS:
        raise CommandError("--teams needs 4 players, such as: arena hard easy hard easy --teams")
    totals = [Tally() for _ in sides]
    play = partial(play_match, sides, seed, teams=arguments.teams)
    with closing(_play(play, matches, arguments.jobs)) as results:
        for number, result in enumerate(results, 1):
            if arguments.records:
                name = f"{'-'.join(sides)}-seed{seed}-{number:0{len(str(matches))}}.json"
                _save(result.record, arguments.records / name)
            for total, tally in zip(totals, result.tallies, strict=True):
                total.add(tally)
            _show_progress(number, matches)
    _print_table(sides, totals)
    return 0


def _count_up_to(limit: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= limit:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {limit}")
        return int(text)

    return count


def _play(play: Callable[[int], Result], matches: int, jobs: int) -> Generator[Result, None, None]:
    with closing(Workers(jobs)) as workers:
        try:
            queue = deque(workers.submit(play, n + 1) for n in range(matches))
            while queue:
                yield queue.popleft().result()
        except BrokenExecutor:
            raise CommandError("a worker died: if memory ran out, try fewer --jobs") from None


def _save(record: Json, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record) + "\n", encoding="utf-8")
    except OSError as error:
        reason = "it is not a folder" if path.parent.is_file() else error.strerror
        raise CommandError(f"cannot save records in {path.parent}: {reason}") from None


def _show_progress(done: int, matches: int) -> None:
    """Rewrites one line on a terminal, and keeps a log file to a few."""
    line = f"Played {done} of {matches}"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == matches else "", file=sys.stderr, flush=True)
    elif done * _PROGRESS_LINES // matches > (done - 1) * _PROGRESS_LINES // matches:
        print(line, file=sys.stderr)


def _print_table(sides: list[str], totals: list[Tally]) -> None:
    row = "{:<8}  {:>13}  {:>8}  {:>16}  {:>16}".format
    print(row("Player", "Wins", "Win rate", "95% interval", "CPU per decision"))
    for side, total in zip(sides, totals, strict=True):
        low, high = total.interval()
        wins, rate = f"{total.wins}/{total.matches}", f"{total.wins / total.matches:.1%}"
        milliseconds = 1000 * total.cpu_seconds / max(total.decisions, 1)
        print(row(side, wins, rate, f"{low:.1%} to {high:.1%}", f"{milliseconds:.2f} ms"))

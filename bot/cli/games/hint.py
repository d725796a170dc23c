"""`bendomino hint`: prints a computer's move for the seat on turn in a record."""

import argparse
from pathlib import Path

from bot.cli.errors import CommandError
from bot.cli.games.record_files import read_record
from bot.computer.levels import Level, choose_move
from bot.engine.errors import InvalidError
from bot.engine.match import Match
from bot.engine.record import IllegalRecordError, replay
from bot.engine.views import seat_view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a record that stops mid-round")
    parser.add_argument(
        "--level",
        choices=[level.value for level in Level],
        default=Level.EXPERT.value,
        help="which computer to ask (default: %(default)s)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="settles ties between equally good moves (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    match = _load(arguments.file)
    if match.round.outcome:
        over = "match" if match.is_over else "last round"
        raise CommandError(
            f"{arguments.file}: the {over} is over, so nobody is on turn."
            " Remove moves from the end to ask about an earlier position"
        )
    print(choose_move(Level(arguments.level), seat_view(match, match.round.turn), arguments.seed))
    return 0


def _load(path: Path) -> Match:
    try:
        return replay(read_record(path))
    except InvalidError as error:
        raise CommandError(f"{path}: {error}") from None
    except IllegalRecordError as error:
        where = f"round {error.round_number}, move {error.move_number}"
        raise CommandError(
            f"{path}: {where} ({error.move}) is illegal: {error.fault}."
            " `bendomino replay` explains why"
        ) from None

"""`bendomino replay FILE...`: judges match records, tells their story and draws them."""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bot.cli.account import Settlement, account, ending_in, illegal_move_text
from bot.cli.errors import CommandError
from bot.cli.games.record_files import read_record
from bot.engine.errors import InvalidError
from bot.engine.match import Match
from bot.engine.record import IllegalRecordError, error_verdict, replay, verdict
from bot.engine.views import FinishedRound, PublicView, finished_rounds, public_view
from bot.i18n.translator import ENGLISH
from bot.wording import scenes
from renderer.pictures import draw_replay, draw_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="a match record")
    parser.add_argument("--json", action="store_true", help="print one verdict a line")
    parser.add_argument(
        "--png", metavar="DIR", type=Path, help="write each last board as DIR/<file stem>.png"
    )
    parser.add_argument(
        "--gif",
        metavar="DIR",
        type=Path,
        help="animate each round that is over as DIR/<file stem>-round-<n>.gif",
    )
    parser.epilog = "Exits with 1 if any record is illegal or malformed."


def run(arguments: argparse.Namespace) -> int:
    if arguments.png or arguments.gif:
        _refuse_shared_stems(arguments.files)
    status = 0
    for path in arguments.files:
        match, ending, error = _judge(path)
        if arguments.json:
            print(json.dumps(error_verdict(error) if error else match and verdict(match)))
        else:
            print(_story(path, match, ending, error))
        if match:
            _write_pictures(match, ending, path.stem, arguments.png, arguments.gif)
        status = 1 if error else status
    return status


def _judge(
    path: Path,
) -> tuple[Match | None, Settlement | None, InvalidError | IllegalRecordError | None]:
    """The last legal position, how the bot settled it, and what went wrong after it."""
    try:
        match = replay(record := read_record(path))
    except IllegalRecordError as error:
        return error.match, None, error
    except InvalidError as error:
        return None, None, error
    return match, ending_in(record, match.players), None


def _story(
    path: Path, match: Match | None, ending: Settlement | None, error: Exception | None
) -> str:
    if match is None:
        return f"{path}: bad-record: {error}"
    fault = [illegal_move_text(error)] if isinstance(error, IllegalRecordError) else []
    return "\n".join([f"{path}:", *account(match, ending), *fault])


def _refuse_shared_stems(files: list[Path]) -> None:
    stems = Counter(path.stem for path in {path.absolute() for path in files})
    for stem, count in stems.items():
        if count > 1:
            raise CommandError(
                f"{count} records are named {stem}, so their pictures would overwrite each other. "
                "Rename one, or draw them into different folders."
            )


def _write_pictures(
    match: Match, ending: Settlement | None, stem: str, png: Path | None, gif: Path | None
) -> None:
    last = public_view(match)
    if png:
        scene = scenes.table(ENGLISH, replace(last, turn=None) if ending else last)
        _write(png / f"{stem}.png", draw_table(scene))
    if gif:
        rounds: list[FinishedRound | PublicView] = [*finished_rounds(match)]
        if ending and not match.round.outcome:
            rounds.append(last)
        for number, played in enumerate(rounds, 1):
            _write(gif / f"{stem}-round-{number}.gif", draw_replay(scenes.replay(ENGLISH, played)))


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None

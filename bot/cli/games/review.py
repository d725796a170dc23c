"""`bendomino review FILE`: rates every choice in a record, and sums them up for each seat."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from bot.cli.account import illegal_move_text
from bot.cli.games.record_files import read_record
from bot.computer.coaching.coach import RatedMove, rate_round
from bot.computer.coaching.report import Report, report_for
from bot.engine.errors import InvalidError
from bot.engine.record import IllegalRecordError, Json, error_verdict, replay
from bot.i18n.translator import ENGLISH
from bot.wording.reasons import reason_text, sequel_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a record, finished or not")
    parser.add_argument("--json", action="store_true", help="print one object, with every choice")
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="fixes the guesses at hidden tiles (default: %(default)s)",
    )
    parser.epilog = "Exits with 1 if the record is illegal or malformed."


def run(arguments: argparse.Namespace) -> int:
    try:
        match = replay(read_record(arguments.file))
    except (InvalidError, IllegalRecordError) as error:
        text = (
            f"bad-record: {error}" if isinstance(error, InvalidError) else illegal_move_text(error)
        )
        print(json.dumps(error_verdict(error)) if arguments.json else f"{arguments.file}: {text}")
        return 1
    rounds = [rate_round(match, at + 1, arguments.seed) for at in range(len(match.rounds))]
    reports = [report_for(rounds, match.rules.team_of(s), s) for s in range(match.players)]
    if arguments.json:
        moves = [_move_json(move) for rated in rounds for move in rated.moves]
        seats = [_seat_json(seat, report) for seat, report in enumerate(reports, 1)]
        print(json.dumps({"moves": moves, "seats": seats}))
    else:
        print("\n\n".join("\n".join(_account(*each)) for each in enumerate(reports, 1)))
    return 0


def _move_json(move: RatedMove) -> Json:
    return {
        "round": move.round,
        "move": move.number,
        "seat": move.seat + 1,
        "played": str(move.played),
        "best": str(move.analysis.best if move.cost else move.played),
        "chance": _rounded_down(move.chance),
        "cost": _rounded_down(move.cost),
        "mistake": move.reason is not None,
        "why": _why(move),
    }


def _rounded_down(share: float) -> float:
    """So that a chance and a cost never add up to more than 1."""
    return int(share * 10_000) / 10_000


def _seat_json(seat: int, report: Report) -> Json:
    figures = {key: getattr(report, key) for key in ("accuracy", "cost", "others", "luck")}
    rounded = {key: value and round(value, 4) for key, value in figures.items()}
    return {"seat": seat, "choices": report.choices, "mistakes": report.mistakes, **rounded}


def _why(move: RatedMove) -> str | None:
    if move.reason is None:
        return None
    return reason_text(ENGLISH, move.reason, move.analysis.best, move.played, mark="")


def _account(seat: int, report: Report) -> Iterator[str]:
    if report.accuracy is None:
        yield f"Seat {seat}: no choices to judge"
    else:
        counts = f"choices: {report.choices}, mistakes: {report.mistakes}"
        yield f"Seat {seat}: accuracy {report.accuracy:.0%} ({counts})"
    last_of_round = {point.round: point.chance for point in report.curve}
    yield "  Chance of winning, by round: " + ", ".join(f"{n:.0%}" for n in last_of_round.values())
    start, own, others, luck, end = report.in_percent()
    yield (
        f"  From {start}% to {end}%: in percentage points, own choices {own:+},"
        f" the others' moves {others:+}, the deal and the draws {luck:+}"
    )
    if report.passes_a_hundred:
        yield "  A chance can be lost and won back many times, so these totals can pass 100."
    for move in report.costliest:
        where, best = f"Round {move.round}, move {move.number}", move.analysis.best
        better = f"{best} ({move.analysis.chances[best]:.0%})"
        yield f"  {where}: played {move.played} ({move.chance:.0%}), better {better}"
        yield f"    {_why(move)}"
        yield from (
            (f"    {line}" for line in sequel_lines(ENGLISH, move.reason)) if move.reason else ()
        )

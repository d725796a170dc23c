"""Match records: writing, replaying and judging them. Records count from 1."""

import json
from typing import Any

from bot.engine.errors import Fault, IllegalMoveError, InvalidError
from bot.engine.match import Match
from bot.engine.moves import Move, parse_move
from bot.engine.round import Ending, Outcome
from bot.engine.rules import Rules
from bot.engine.tiles import Tile

FORMAT = 1

Json = dict[str, Any]


class IllegalRecordError(Exception):
    """A well-formed record with an illegal move. `match` is the position just before it."""

    def __init__(self, fault: Fault, match: Match, move: Move) -> None:
        super().__init__(fault)
        self.fault = fault
        self.match = match
        self.move = move
        self.round_number = len(match.rounds)
        self.move_number = len(match.round.history) + 1


def write_deal(deal: tuple[Tile, ...]) -> str:
    return " ".join(map(str, deal))


def parse_deal(text: str) -> tuple[Tile, ...]:
    return tuple(map(Tile.parse, text.split()))


def to_record(match: Match) -> Json:
    return {
        "format": FORMAT,
        "players": match.players,
        "rules": match.rules.to_json(),
        "rounds": [
            {"deal": write_deal(each.deal), "moves": [str(move) for _, move in each.history]}
            for each in match.rounds
        ],
    }


def replay(record: object) -> Match:
    """Play a decoded record through. Raises InvalidError or IllegalRecordError."""
    if not isinstance(record, dict):
        raise InvalidError("a record must be one JSON object")
    version = _field(record, "format", int, "a whole number")
    if version != FORMAT:
        raise InvalidError(f"format {version} is not known: this version reads format {FORMAT}")
    players = _field(record, "players", int, "2, 3 or 4")
    rules = Rules.from_json(record.get("rules", {}))
    match: Match | None = None
    for number, entry in enumerate(_field(record, "rounds", list, "a list"), 1):
        try:
            deal, moves = _parse_round(entry)
            match = match.deal(deal) if match else Match.begin(players, rules, deal)
        except InvalidError as error:
            raise InvalidError(f"round {number}: {error}") from None
        for move in moves:
            try:
                match = match.play(move)
            except IllegalMoveError as error:
                raise IllegalRecordError(error.fault, match, move) from None
    if match is None:
        raise InvalidError('"rounds" is empty: a record needs at least one deal')
    return match


def verdict(match: Match) -> Json:
    current = match.round
    return {
        "scores": list(match.scores),
        **_winner_keys(match.winners),
        "rounds": [_round_verdict(each.outcome) for each in match.rounds if each.outcome],
        "turn": None if current.outcome else current.turn + 1,
        "legal": sorted(map(str, current.legal_moves())),
    }


def error_verdict(error: InvalidError | IllegalRecordError) -> Json:
    if isinstance(error, InvalidError):
        return {"error": "bad-record", "message": str(error)}
    return {"error": error.fault.value, "round": error.round_number, "move": error.move_number}


def _round_verdict(outcome: Outcome) -> Json:
    end = "out" if outcome.ending is Ending.OUT else "blocked"
    return {"end": end, **_winner_keys(outcome.winners), "points": outcome.points}


def _winner_keys(winners: tuple[int, ...]) -> Json:
    keys: Json = {"winner": winners[0] + 1 if winners else None}
    if len(winners) > 1:
        keys["winners"] = sorted(seat + 1 for seat in winners)
    return keys


def _parse_round(entry: object) -> tuple[tuple[Tile, ...], list[Move]]:
    if not isinstance(entry, dict):
        raise InvalidError('it must be an object with "deal" and "moves"')
    deal = parse_deal(_field(entry, "deal", str, "text: 28 tiles with spaces between them"))
    moves = []
    for number, text in enumerate(_field(entry, "moves", list, "a list"), 1):
        if not isinstance(text, str):
            raise InvalidError(f"move {number} must be text, such as '3-6 A'")
        try:
            moves.append(parse_move(text))
        except InvalidError as error:
            raise InvalidError(f"move {number}: {error}") from None
    return deal, moves


def _field(holder: Json, key: str, kind: type, expected: str) -> Any:  # noqa: ANN401
    if key not in holder:
        raise InvalidError(f'"{key}" is missing')
    if type(holder[key]) is not kind:
        raise InvalidError(f'"{key}" must be {expected}, not {json.dumps(holder[key])[:40]}')
    return holder[key]

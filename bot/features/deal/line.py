"""One way through a day's rounds. The day's secret and the moves so far decide all of it."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from hashlib import sha256
from typing import NamedTuple

from bot.computer.levels import Level
from bot.engine.match import Match
from bot.engine.moves import Action, Move, parse_move
from bot.engine.record import write_deal
from bot.engine.round import Round
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import SeatView, seat_view
from bot.storage.models import Cause, Pace, Seat, Status, TableInfo, Venue
from bot.tables.table import Table

ROUNDS = 4
PLAYER = 0
RIVAL = Level.MEDIUM

_STANDARD = Rules(no_stalling=True)
# No score ends the deal early.
_RULES = replace(_STANDARD, target=10_000)
# A line makes its forced draws at once, so its table is never waiting to.
_SEATS = (Seat(1, auto_draw=False), Seat(None, level=RIVAL))
_INFO = TableInfo(0, Venue(0, 0), _RULES, Pace.LIVE, _SEATS, Status.PLAYING)


class Position(NamedTuple):
    secret: str
    number: int
    round: Round

    @property
    def view(self) -> SeatView:
        """As the first round of a match, so that no earlier score changes what a move is worth."""
        return seat_view(Match(_STANDARD, (self.round,), (0, 0)), self.round.turn)

    @property
    def seed(self) -> int:
        """The same for everyone who gets here, and so also the position's name."""
        return _digest(self.secret, self.number, *(move for _, move in self.round.history))


@dataclass(frozen=True)
class Line:
    """Its table is never stored or registered: it only lets a hand be shown as in a match."""

    secret: str
    table: Table
    match: Match
    auto_draw: bool

    @classmethod
    def of(cls, secret: str, moves: str = "", *, auto_draw: bool = True) -> "Line":
        match = Match.begin(len(_SEATS), _RULES, deal := _deal(secret, 1))
        table = Table(_INFO).logged(match, write_deal(deal), Cause.DEAL)
        start = cls(secret, table, match, auto_draw)
        return reduce(Line.after, map(_parsed, filter(None, moves.split(","))), start)

    @property
    def moves(self) -> str:
        return ",".join(text for text, cause in self.table.log if cause is not Cause.DEAL)

    @property
    def is_over(self) -> bool:
        return self.match.round.outcome is not None

    @property
    def position(self) -> Position:
        return Position(self.secret, len(self.match.rounds), self.match.round)

    @property
    def forced_move(self) -> Move | None:
        """One that the player is not asked to tap."""
        legal = self.match.round.legal_moves()
        is_forced = legal == (Action.PASS,) or (legal == (Action.DRAW,) and self.auto_draw)
        return legal[0] if is_forced else None

    def after(self, move: Move) -> "Line":
        """With the next round dealt, if this move ends one."""
        cause = Cause.CHOSEN
        if self.match.round.turn != PLAYER:
            cause = Cause.COMPUTER
        elif isinstance(move, Action) and self.forced_move:
            cause = Cause.FORCED
        match = self.match.play(move)
        table = self.table.logged(match, str(move), cause)
        if match.needs_deal and len(match.rounds) < ROUNDS:
            match = match.deal(deal := _deal(self.secret, len(match.rounds) + 1))
            table = table.logged(match, write_deal(deal), Cause.DEAL)
        return Line(self.secret, table, match, self.auto_draw)

    def before(self, number: int, count: int) -> tuple[Position, Move]:
        """A move of a round, both counted from 1, and where it was made."""
        position = Position(self.secret, number, self.match.positions(number)[count - 1].round)
        return position, self.match.rounds[number - 1].history[count - 1].move


def partings(own: Line, other: Line) -> list[tuple[Position, Move, Move]]:
    """In each round, the first choice that the two made differently."""
    found = []
    for number, pair in enumerate(zip(own.match.rounds, other.match.rounds, strict=True), 1):
        turns = enumerate(zip(*(each.history for each in pair), strict=False), 1)
        for count, (ours, theirs) in turns:
            if ours != theirs:
                # Only an upgrade in the middle of the day can have changed a reply.
                if ours.seat == PLAYER:
                    found.append((*own.before(number, count), theirs.move))
                break
    return found


def mark_of(secret: str, user_id: int) -> str:
    return f"{_digest(secret, 'person', user_id):x}"


_parsed = lru_cache(maxsize=256)(parse_move)


@lru_cache(maxsize=32)
def _deal(secret: str, number: int) -> tuple[Tile, ...]:
    # Not random.shuffle, which a new version of Python may change in the middle of a day.
    return tuple(sorted(ALL_TILES, key=lambda tile: _digest(secret, "deal", number, tile)))


def _digest(*parts: object) -> int:
    return int.from_bytes(sha256("|".join(map(str, parts)).encode()).digest()[:16])

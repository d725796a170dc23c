"""A table: who sits at a match, its log, and the position that the log replays to."""

from dataclasses import dataclass, replace
from typing import Any

from bot.computer.levels import Level
from bot.engine.errors import IllegalMoveError
from bot.engine.match import Match
from bot.engine.moves import Action, parse_move
from bot.engine.record import parse_deal
from bot.storage.errors import UnreadableMatchError
from bot.storage.models import Cause, Entry, Finish, Seat, Status, TableInfo, shared_entry
from bot.tables.refusals import Refusal, RefusedError


@dataclass(frozen=True, slots=True)
class Table:
    info: TableInfo
    log: tuple[Entry, ...] = ()
    match: Match | None = None

    @classmethod
    def replayed(cls, info: TableInfo, log: tuple[Entry, ...]) -> "Table":
        match: Match | None = None
        try:
            for seat in info.computers:
                Level(seat.level or "")
            for text, cause in log:
                if match is None:
                    match = Match.begin(len(info.seats), info.rules, parse_deal(text))
                elif cause is Cause.DEAL:
                    match = match.deal(parse_deal(text))
                else:
                    match = match.play(parse_move(text))
        except (AttributeError, IllegalMoveError, TypeError, ValueError):
            raise UnreadableMatchError(f"match {info.id} does not replay") from None
        is_running = match is not None and match.round.outcome is None
        is_over = match is not None and (match.is_over or info.finish is not Finish.PLAYED_OUT)
        if (info.status is Status.PLAYING and not is_running) or (
            info.status is Status.FINISHED and not is_over
        ):
            raise UnreadableMatchError(f"match {info.id} has an incomplete log")
        return cls(info, log, match)

    @property
    def position(self) -> int:
        """Rises with every deal and move, so a button can name the position it was made for."""
        return len(self.log)

    @property
    def on_turn(self) -> Seat | None:
        if self.match is None or self.info.status is not Status.PLAYING:
            return None
        return self.info.seats[self.match.round.turn]

    @property
    def draws_itself(self) -> bool:
        """The person on turn can only draw, and leaves that to the bot."""
        seat = self.on_turn
        if not (self.match and seat and seat.is_present and seat.auto_draw):
            return False
        return self.match.round.legal_moves() == (Action.DRAW,)

    @property
    def awaits_telling(self) -> bool:
        """A guest has yet to get the turn's alert through, so its time cannot run out."""
        info = self.info
        is_untold = bool(self.on_turn) and info.alerted and not info.told
        return is_untold and info.venue.delivery.clock_needs_telling

    @property
    def was_played(self) -> bool:
        return any(entry.cause is Cause.CHOSEN for entry in self.log)

    @property
    def leaves_nothing(self) -> bool:
        """A lobby that never began, or a match in company that its one player never moved in."""
        info = self.info
        if info.status.is_open or info.status is Status.FINISHED:
            return False
        is_unplayed = info.is_practice and info.venue.delivery.has_company and not self.was_played
        return self.match is None or is_unplayed

    def is_turn_of(self, user_id: int) -> bool:
        return self.on_turn is not None and self.on_turn.user_id == user_id

    def running_match(self) -> Match:
        self.require_open()
        if self.match is None:
            raise RefusedError(Refusal.NOT_STARTED)
        return self.match

    def require_open(self) -> None:
        if not self.info.status.is_open:
            raise RefusedError(Refusal.MATCH_OVER if self.match else Refusal.LOBBY_CLOSED)

    def require_seat(self, user_id: int) -> int:
        seat = self.info.seat_of(user_id)
        if seat is None:
            raise RefusedError(Refusal.NOT_SEATED)
        return seat

    def amended(self, **changes: Any) -> "Table":  # noqa: ANN401
        return replace(self, info=replace(self.info, **changes))

    def with_seat(self, at: int, **changes: Any) -> "Table":  # noqa: ANN401
        seats = list(self.info.seats)
        seats[at] = replace(seats[at], **changes)
        return self.amended(seats=tuple(seats))

    def with_new_turn(self) -> "Table":
        return self.amended(
            turn_number=self.info.turn_number + 1, alerted=False, reminded=False, told=False
        )

    def logged(self, match: Match, text: str, cause: Cause) -> "Table":
        return Table(self.info, (*self.log, shared_entry(text, cause)), match)

"""Who may play or see which day's deals. Nobody is given any attempt but their own."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

from bot.chat.incoming.request import DeclinedError, Request
from bot.computer.levels import Level
from bot.engine.moves import Move
from bot.features.deal.attempts import Attempt, AttemptStore, ComputerAttempt
from bot.features.deal.line import ROUNDS, Line
from bot.features.deal.referee import Referee
from bot.features.deal.watches import Watches
from bot.i18n.translator import translatable
from bot.runtime.background import Background
from bot.runtime.locks import Locks
from bot.runtime.workers import WorkerError
from bot.storage.exclusions import ExclusionStore
from bot.storage.people import PeopleStore
from bot.tables.refusals import Refusal, RefusedError

_OVER = translatable("That deal is over: use `/bendomino daily` for today's.")


@contextmanager
def thinking() -> Iterator[None]:
    try:
        yield
    except WorkerError:
        raise DeclinedError(
            "The computer could not answer, and nothing is lost: try again."
        ) from None


@dataclass
class Deals:
    background: Background
    exclusions: ExclusionStore
    people: PeopleStore
    referee: Referee
    store: AttemptStore
    watches: Watches

    def __post_init__(self) -> None:
        self._playing = Locks[date]()

    async def open(self, request: Request, day: date, now: datetime) -> Attempt:
        """Seeing a day's deals is beginning its one attempt, ranked or not."""
        await self._require_welcome(request)
        if attempt := await self._own(request, day):
            return attempt
        if not 0 <= (now.date() - day).days <= 1:
            raise DeclinedError(_OVER)
        with thinking():
            auto_draw = (await self.people.preferences(request.user_id)).auto_draw
            dealt = Line.of(await self.store.open_day(day), auto_draw=auto_draw)
            line = await self.referee.to_next_tap(request.user_id, dealt)
        await self.store.begin(request.user_id, day, line, now)
        return await self._begun(request, day)

    async def move(
        self, request: Request, day: date, position: int, move: Move, now: datetime
    ) -> Attempt:
        """The attempt as it then stands. A tap on an earlier position changes nothing."""
        await self._require_welcome(request)
        attempt = await self._begun(request, day)
        line = attempt.play.line
        if position != line.table.position or move not in line.match.round.legal_moves():
            return attempt
        with thinking():
            play = await self.referee.after(request.user_id, attempt.play, move)
        moved = await self.store.advance(attempt, play, request.venue.scope_id, request.name, now)
        if play.line.is_over:
            self.watches.table_changed(request.venue)
        elif line.position.number < play.line.position.number == ROUNDS:
            self.background.spawn(partial(self._have_computers_ready, day))
        return moved or await self._begun(request, day)

    async def finished(self, request: Request, day: date) -> Attempt:
        """The only way to anything that shows more than a hand."""
        attempt = await self._begun(request, day)
        if not attempt.play.line.is_over:
            raise DeclinedError("Finish that deal first: use `/bendomino daily`.")
        return attempt

    async def computers(self, day: date) -> list[ComputerAttempt]:
        """Best first. They play when they are first asked for, if anyone has opened that day."""
        found = await self.store.computers(day)
        if len(found) == len(Level) or (secret := await self.store.secret(day)) is None:
            return found
        async with self._playing.of(day):
            played = {each.level for each in await self.store.computers(day)}
            for level in (each for each in Level if each not in played):
                with thinking():
                    play = await self.referee.played_by(level, secret)
                await self.store.add_computer(day, level, play)
        return await self.store.computers(day)

    async def _have_computers_ready(self, day: date) -> None:
        # Whoever needs them will ask again.
        with suppress(DeclinedError):
            await self.computers(day)

    async def _own(self, request: Request, day: date) -> Attempt | None:
        auto_draw = (await self.people.preferences(request.user_id)).auto_draw
        return await self.store.of(request.user_id, day, auto_draw=auto_draw)

    async def _begun(self, request: Request, day: date) -> Attempt:
        if (attempt := await self._own(request, day)) is None:
            raise DeclinedError(_OVER)
        return attempt

    async def _require_welcome(self, request: Request) -> None:
        if await self.exclusions.is_excluded(request.venue.scope_id, request.user_id):
            raise RefusedError(Refusal.EXCLUDED, user_id=request.user_id)

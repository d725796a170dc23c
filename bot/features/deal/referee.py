"""Rates each choice as it is made and finds the replies, in a process that live play outranks."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache

from bot.computer.coaching.ratings import Analysis
from bot.computer.levels import Level, choose_move
from bot.computer.thinker import Thinker
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.features.deal import scoring
from bot.features.deal.line import PLAYER, RIVAL, Line, Position
from bot.features.deal.scoring import Choice, Result
from bot.runtime.locks import Locks
from bot.runtime.workers import Lane, WorkerPool

T = TypeVar("T")

# Behind a live match's computers, and ahead of reviews. Each job is one position.
DEALING = Lane("dealing", processes=1, niceness=15, hang_seconds=120, by_socket=True)
# Who is waiting when the computers play the day for themselves.
_NOBODY = 0
# Under 1 kB each.
_CACHED_POSITIONS = 20_000


class Play(NamedTuple):
    """A line, and what its choices lost."""

    line: Line
    choices: tuple[Choice, ...] = ()

    @property
    def result(self) -> Result:
        return Result(scoring.score(self.choices), *self.line.match.scores)


@dataclass
class Referee:
    """Every method raises WorkerError if its worker fails twice."""

    workers: WorkerPool

    def __post_init__(self) -> None:
        # Its own seeds are never used: each position brings one.
        self._thinker = Thinker(self.workers, Random(), DEALING)
        self._known: LRUCache[object, Any] = LRUCache(_CACHED_POSITIONS)
        self._finding = Locks[object]()

    async def to_next_tap(self, user_id: int, line: Line) -> Line:
        while not line.is_over:
            if line.match.round.turn != PLAYER:
                line = line.after(await self._move(user_id, RIVAL, line.position))
            elif forced := line.forced_move:
                line = line.after(forced)
            else:
                break
        return line

    async def after(self, user_id: int, play: Play, move: Move) -> Play:
        """The move must be one of the legal ones, as they are written."""
        position, choices = play.line.position, play.choices
        if len(position.round.legal_moves()) > 1:
            number = len(position.round.history) + 1
            analysis = await self.analysis(user_id, position)
            choices += (scoring.rate(position.number, number, analysis, move),)
        return Play(await self.to_next_tap(user_id, play.line.after(move)), choices)

    async def played_by(self, level: Level, secret: str) -> Play:
        play = Play(await self.to_next_tap(_NOBODY, Line.of(secret)))
        while not play.line.is_over:
            move = await self._move(_NOBODY, level, play.line.position)
            play = await self.after(_NOBODY, play, move)
        return play

    async def analysis(self, user_id: int, position: Position) -> Analysis:
        return await self._once(user_id, position, _analyse)

    async def _move(self, user_id: int, level: Level, position: Position) -> Move:
        if len(legal := position.round.legal_moves()) == 1:
            return legal[0]
        return await self._once(user_id, position, choose_move, level)

    async def _once(
        self, user_id: int, position: Position, job: Callable[..., T], *first: object
    ) -> T:
        key = (seed := position.seed, *first)
        async with self._finding.of(key):
            if key not in self._known:
                found = await self._thinker.run([user_id], job, *first, position.view, seed)
                self._known[key] = found
            return cast(T, self._known[key])


def _analyse(view: SeatView, seed: int) -> Analysis:
    # Imported here so that only the worker pays for numpy.
    from bot.computer.coaching.analysis import analyse

    return analyse(view, seed)

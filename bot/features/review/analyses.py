"""Has finished matches analysed, a round at a time and behind all else, and keeps the results."""

from collections.abc import Awaitable, Callable

from cachetools import LRUCache

from bot.computer.coaching.coach import RatedRound, rate_round
from bot.engine.match import Match
from bot.runtime.fair_queue import FairQueue
from bot.runtime.workers import Lane, WorkerError, WorkerPool

# A process of its own at the lowest priority, so that no computer's move waits for a review.
REVIEWING = Lane("reviewing", processes=1, niceness=19, hang_seconds=120)

# About 25 kB each.
_CACHED_ROUNDS = 400


class Analyses:
    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._rounds: LRUCache[tuple[int, int], RatedRound] = LRUCache(_CACHED_ROUNDS)
        self._queue = FairQueue()

    def cached(self, match_id: int, round_number: int) -> RatedRound | None:
        return self._rounds.get((match_id, round_number))

    async def rounds(
        self,
        user_id: int,
        match_id: int,
        match: Match,
        before_round: Callable[[int], Awaitable[None]],
    ) -> list[RatedRound]:
        """`before_round` hears of each round that has to be waited for."""
        rated: list[RatedRound] = []
        for number in range(1, len(match.rounds) + 1):
            if (found := self.cached(match_id, number)) is None:
                await before_round(number)
                found = await self._rate(user_id, match_id, match, number)
            rated.append(found)
        return rated

    async def _rate(self, user_id: int, match_id: int, match: Match, number: int) -> RatedRound:
        # Waiting here rather than in the lane lets players of one match share each round's work.
        async with self._queue.turn(user_id):
            if (rated := self.cached(match_id, number)) is None:
                # The seed of `bendomino review`, so that both give the same account.
                try:
                    rated = await self._workers.run(REVIEWING, rate_round, match, number, 0)
                except Exception as error:
                    # To the reader, a job that fails is the same as a worker that does.
                    raise WorkerError from error
                self._rounds[match_id, number] = rated
            return rated

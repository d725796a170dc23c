"""Showing is catching up: one job per message, run until it has shown the newest state."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.chat.outgoing import troubles
from bot.chat.outgoing.waiting_line import Urgency, WaitingLine
from bot.runtime.background import Background, Job
from bot.runtime.tuning import Tuning

_log = logging.getLogger(__name__)


class Subject(NamedTuple):
    """Whose failure it would be."""

    # For the log, such as "in offer 3".
    where: str
    apologise: Job


@dataclass(eq=False)
class CoalescingJob:
    """Requests made while the job runs merge into one more run, so none can overtake another.

    It never gives up. `_on_rest` is called whenever it stops, caught up or not. With an
    `_urgency`, each run first waits in line.
    """

    _retries: "CoalescingJobs"
    _subject: Subject
    _job: Job
    _on_rest: Callable[[], None]
    _urgency: Urgency | None = None
    _wanted: bool = False
    _running: bool = False
    _failures: int = 0
    _met_outage: bool = False

    @property
    def is_caught_up(self) -> bool:
        return not (self._wanted or self._running)

    def request(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            self._retries.withdraw(self)
            self._retries.background.spawn(self._run)
        else:
            self.review()

    def review(self) -> None:
        if self._urgency:
            self._retries.line.review(self._urgency)

    async def retry(self) -> None:
        self.request()

    async def _run(self) -> None:
        try:
            while self._wanted:
                if self._urgency:
                    await self._retries.line.wait(self._urgency)
                self._wanted, began = False, time.monotonic()
                await self._job()
                if self._met_outage:
                    self._retries.retry_all()
                self._failures, self._met_outage = 0, False
        except Exception as error:
            self._failed(error, began)
        finally:
            self._running = False
        self._on_rest()

    def _failed(self, error: Exception, began: float) -> None:
        if not troubles.is_passing(error):
            _log.error("Unexpected error %s", self._subject.where, exc_info=error)
            self._retries.background.spawn(self._subject.apologise)
        elif not (self._met_outage and troubles.is_outage(error)):
            _log.warning("A delay %s: %r", self._subject.where, error)
        self._met_outage = troubles.is_outage(error)
        if self._met_outage:
            self._retries.retry_in_turn(self, began)
        else:
            # A request that came in meanwhile is news, and deserves the first, short delay.
            self._failures = 1 if self._wanted else self._failures + 1
            self._retries.retry_later(self, self._failures)
        self._wanted = True


@dataclass(eq=False)
class CoalescingJobs:
    """Makes jobs, and decides when those that failed try again.

    In an outage they take turns, one each short delay however many there are, and the first to
    get through brings all the others.
    """

    background: Background
    line: WaitingLine
    tuning: Tuning

    def __post_init__(self) -> None:
        self._in_turn: dict[CoalescingJob, None] = {}

    def new(
        self,
        subject: Subject,
        job: Job,
        on_rest: Callable[[], None],
        urgency: Urgency | None = None,
    ) -> CoalescingJob:
        return CoalescingJob(self, subject, job, on_rest, urgency)

    def retry_later(self, job: CoalescingJob, failures: int) -> None:
        self.background.later(job, self.tuning.message_retry_seconds[:failures][-1], job.retry)

    def retry_in_turn(self, job: CoalescingJob, began: float) -> None:
        if not self._in_turn:
            # discord.py may have spent the delay on retries of its own.
            delay = self.tuning.message_retry_seconds[0] - (time.monotonic() - began)
            self.background.later(self, delay, self._retry_next)
        self._in_turn[job] = None

    def retry_all(self) -> None:
        for job in list(self._in_turn):
            job.request()

    def withdraw(self, job: CoalescingJob) -> None:
        self.background.cancel(job)
        self._in_turn.pop(job, None)
        if not self._in_turn:
            self.background.cancel(self)

    async def _retry_next(self) -> None:
        if self._in_turn:
            self.background.later(self, self.tuning.message_retry_seconds[0], self._retry_next)
            next(iter(self._in_turn)).request()

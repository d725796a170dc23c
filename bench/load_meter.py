"""Measures spans of time while the bot is under load. Delays are worked out afterwards."""

import asyncio
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]

from tests.loopback import screen
from tests.loopback.ledger import Sighting, StoredMatch
from tests.loopback.model import Interaction
from tests.loopback.process import Bot

_SAMPLE_SECONDS = 2.0


@dataclass(frozen=True)
class Span:
    """CPU is in seconds. The main process's leaves out its workers, and memory takes them in."""

    name: str
    start: float
    end: float
    moves: int
    commits: int
    disk_bytes: int
    bot_cpu: float
    drawing_cpu: float
    thinking_cpu: float
    busiest_thread_cpu: float
    machine_cpu: float
    stolen_cpu: float
    harness_cpu: float
    peak_bytes: int
    tables: int

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def all_cpu(self) -> float:
        return self.bot_cpu + self.drawing_cpu + self.thinking_cpu

    def holds(self, moment: float) -> bool:
        return self.start <= moment < self.end


class Delays(NamedTuple):
    """From a tap to each thing it should bring about. Infinite if that never happened."""

    tapped_at: float
    channel_id: int
    # Until the answer left the bot. The others include the network.
    acknowledged: float
    table: float
    own_hand: float
    # None where a computer may move in between.
    next_hand: float | None


class _Reading(NamedTuple):
    at: float
    moves: int
    commits: int
    disk_bytes: int
    bot_cpu: float
    drawing_cpu: float
    thinking_cpu: float
    thread_cpu: dict[int, float]
    machine_cpu: float
    stolen_cpu: float
    harness_cpu: float


async def measure(bot: Bot, name: str, seconds: float) -> Span:
    first, peak_bytes = _read(bot), 0
    while (left := first.at + seconds - time.monotonic()) > 0:
        await asyncio.sleep(min(left, _SAMPLE_SECONDS))
        peak_bytes = max(peak_bytes, _resident_bytes(bot))
    last = _read(bot)
    threads = [cpu - first.thread_cpu.get(id_, 0) for id_, cpu in last.thread_cpu.items()]
    return Span(
        name,
        start=first.at,
        end=last.at,
        moves=last.moves - first.moves,
        commits=last.commits - first.commits,
        disk_bytes=last.disk_bytes - first.disk_bytes,
        bot_cpu=last.bot_cpu - first.bot_cpu,
        drawing_cpu=last.drawing_cpu - first.drawing_cpu,
        thinking_cpu=last.thinking_cpu - first.thinking_cpu,
        busiest_thread_cpu=max(threads),
        machine_cpu=last.machine_cpu - first.machine_cpu,
        stolen_cpu=last.stolen_cpu - first.stolen_cpu,
        harness_cpu=last.harness_cpu - first.harness_cpu,
        peak_bytes=peak_bytes,
        tables=bot.sql("SELECT count(*) FROM matches WHERE status = 'playing'")[0][0],
    )


def _resident_bytes(bot: Bot) -> int:
    """Summed over the bot and its workers, so shared pages count more than once."""
    total = 0
    for process_id in bot.family:
        with suppress(psutil.NoSuchProcess):
            total += psutil.Process(process_id).memory_info().rss
    return total


def delays(matches: Sequence[StoredMatch], interactions: Sequence[Interaction]) -> Iterator[Delays]:
    """One for each move, from its first tap: a second one only shows how long the wait was."""
    by_id, seen = {match.id: match for match in matches}, set()
    for tap in interactions:
        aim = screen.aim_of(tap.custom_id)
        if aim and aim not in seen:
            seen.add(aim)
            yield _delays_of(tap, by_id[aim[0]], aim[1])


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else math.nan


def _delays_of(tap: Interaction, match: StoredMatch, position: int) -> Delays:
    later = [each for each in match.sightings if (each.position or 0) > position]
    own = next((version.at for version, _ in later if version.reader is tap.user), math.inf)
    on_turn = next((each for each in later if _is_hand_on_turn(each, match)), None)
    hand = on_turn.version.at if on_turn else math.inf
    # A circle of passes brings the same picture back, which is taken for the earlier position.
    alike = [
        each
        for each in match.sightings
        if on_turn and each.version.at > tap.at and _look_alike(each, on_turn)
    ]
    table = min((each.at for each, _ in later + alike if each.reader is None), default=math.inf)
    return Delays(
        tapped_at=tap.at,
        channel_id=match.channel_id,
        acknowledged=(tap.answered_at if tap.acknowledged_at else math.inf) - tap.at,
        table=table - tap.at,
        own_hand=own - tap.at,
        next_hand=None if None in match.user_ids else hand - tap.at,
    )


def _look_alike(one: Sighting, other: Sighting) -> bool:
    return bool(screen.glimpse(one.version) == screen.glimpse(other.version))


def _is_hand_on_turn(sighting: Sighting, match: StoredMatch) -> bool:
    """It offers moves, or says that the bot is drawing for its owner."""
    reader, on_turn = sighting.version.reader, match.states[sighting.position or 0].round.turn
    return reader is not None and reader.id == match.user_ids[on_turn]


def _cpu(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def _read(bot: Bot) -> _Reading:
    # A forced pass is part of the move before it: it is saved and shown with that one.
    ((moves, commits),) = bot.sql(
        """SELECT count(*), (SELECT total(revision) FROM matches) FROM log
           WHERE match_id IN (SELECT id FROM matches WHERE status = 'playing')
           AND cause != 'deal' AND (cause, text) != ('forced', 'pass')"""
    )
    process, machine = psutil.Process(bot.process.pid), psutil.cpu_times()
    # Only the computers give way to the main process.
    workers = [(each.nice() > process.nice(), _cpu(each)) for each in process.children()]
    return _Reading(
        at=time.monotonic(),
        moves=moves,
        commits=commits,
        disk_bytes=process.io_counters().write_bytes,
        bot_cpu=_cpu(process),
        drawing_cpu=sum(cpu for gives_way, cpu in workers if not gives_way),
        thinking_cpu=sum(cpu for gives_way, cpu in workers if gives_way),
        thread_cpu={each.id: each.user_time + each.system_time for each in process.threads()},
        machine_cpu=machine.user + machine.nice + machine.system,
        # Only Linux tells.
        stolen_cpu=getattr(machine, "steal", 0.0),
        harness_cpu=time.process_time(),
    )

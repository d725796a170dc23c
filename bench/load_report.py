"""Turns measured spans into figures, and prints them side by side."""

import math
import os
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from bench.load_meter import Delays, Span, percentile
from bot.runtime.tuning import Tuning
from tests.loopback.server import Served

MEGABYTE = 10**6

_ACKNOWLEDGE_TARGET, _HAND_TARGET = 0.25, 1.0
_TABLE_TARGET, _CROWDED_TABLE_TARGET = 1.0, 30.0
# The bot paces itself a little below Discord's 50 requests a second.
_NEAR_REQUEST_LIMIT = 41
_NEAR_CPU_LIMIT = 0.9


@dataclass(frozen=True)
class Figures:
    span: Span
    acknowledged: list[float]
    tables: list[float]
    watched_tables: list[float]
    hands: list[float]
    own_hands: list[float]
    counted: int
    exempt: int
    rate_limited: int
    table_edits: int
    uploaded: int

    @classmethod
    def of(
        cls,
        span: Span,
        delays: Sequence[Delays],
        served: Sequence[Served],
        table_edits: Sequence[float],
        watched: Container[int],
    ) -> "Figures":
        taps = [each for each in delays if span.holds(each.tapped_at)]
        requests = [each for each in served if span.holds(each.at)]
        exempt = sum(each.route.kind.is_exempt for each in requests)
        return cls(
            span,
            acknowledged=[each.acknowledged for each in taps],
            tables=[each.table for each in taps],
            watched_tables=[each.table for each in taps if each.channel_id in watched],
            hands=[each.next_hand for each in taps if each.next_hand is not None],
            own_hands=[each.own_hand for each in taps],
            counted=len(requests) - exempt,
            exempt=exempt,
            rate_limited=sum(each.status == 429 for each in requests),
            table_edits=sum(map(span.holds, table_edits)),
            uploaded=sum(each.size for each in requests),
        )

    @property
    def is_on_time(self) -> bool:
        is_crowded = self.span.tables >= Tuning().crowded_tables
        return (
            percentile(self.acknowledged, 0.99) <= _ACKNOWLEDGE_TARGET
            and percentile(self.hands, 0.99) <= _HAND_TARGET
            and percentile(self.tables, 1)
            <= (_CROWDED_TABLE_TARGET if is_crowded else _TABLE_TARGET)
        )

    @property
    def bottleneck(self) -> str:
        cores, spent = os.cpu_count() or 1, self.span.machine_cpu + self.span.stolen_cpu
        limits = {
            "requests": self.per_second(self.counted) >= _NEAR_REQUEST_LIMIT,
            "thread": self.per_second(self.span.busiest_thread_cpu) >= _NEAR_CPU_LIMIT,
            "cores": self.per_second(spent) >= _NEAR_CPU_LIMIT * cores,
        }
        return ", ".join(name for name, is_reached in limits.items() if is_reached) or "-"

    def per_second(self, amount: float) -> float:
        return amount / self.span.seconds

    def per_move(self, amount: float) -> float:
        return amount / self.span.moves if self.span.moves else math.nan


def milliseconds(values: Sequence[float], share: float) -> str:
    value = percentile(values, share)
    return "never" if value == math.inf else f"{value * 1000:,.0f}"


_ROWS: dict[str, Callable[[Figures], str]] = {
    "": lambda f: f.span.name,
    "seconds": lambda f: f"{f.span.seconds:.0f}",
    "tables in play at the end": lambda f: f"{f.span.tables:,}",
    "taps a second": lambda f: f"{f.per_second(len(f.tables)):.1f}",
    "moves a second, the bot's too": lambda f: f"{f.per_second(f.span.moves):.1f}",
    "acknowledged, 99% (ms)": lambda f: milliseconds(f.acknowledged, 0.99),
    "acknowledged, slowest (ms)": lambda f: milliseconds(f.acknowledged, 1),
    "table updated, median (ms)": lambda f: milliseconds(f.tables, 0.5),
    "table updated, 99% (ms)": lambda f: milliseconds(f.tables, 0.99),
    "table updated, slowest (ms)": lambda f: milliseconds(f.tables, 1),
    "watched table, 99% (ms)": lambda f: milliseconds(f.watched_tables, 0.99),
    "next hand updated, median (ms)": lambda f: milliseconds(f.hands, 0.5),
    "next hand updated, 99% (ms)": lambda f: milliseconds(f.hands, 0.99),
    "next hand updated, slowest (ms)": lambda f: milliseconds(f.hands, 1),
    "own hand updated, median (ms)": lambda f: milliseconds(f.own_hands, 0.5),
    "own hand updated, 99% (ms)": lambda f: milliseconds(f.own_hands, 0.99),
    "table pictures a move": lambda f: f"{f.per_move(f.table_edits):.2f}",
    "counted requests a move": lambda f: f"{f.per_move(f.counted):.2f}",
    "counted requests a second": lambda f: f"{f.per_second(f.counted):.1f}",
    "exempt requests a move": lambda f: f"{f.per_move(f.exempt):.2f}",
    "uploaded a move (kB)": lambda f: f"{f.per_move(f.uploaded) / 1000:.0f}",
    "commits a move": lambda f: f"{f.per_move(f.span.commits):.2f}",
    "written to disk a move (kB)": lambda f: f"{f.per_move(f.span.disk_bytes) / 1000:.0f}",
    "429s": lambda f: str(f.rate_limited),
    "memory with workers (MB)": lambda f: f"{f.span.peak_bytes / MEGABYTE:.0f}",
    "main process, CPU a move (ms)": lambda f: f"{f.per_move(f.span.bot_cpu) * 1000:.1f}",
    "drawing, CPU a move (ms)": lambda f: f"{f.per_move(f.span.drawing_cpu) * 1000:.1f}",
    "computers, CPU a move (ms)": lambda f: f"{f.per_move(f.span.thinking_cpu) * 1000:.1f}",
    "all the bot's CPU (cores)": lambda f: f"{f.per_second(f.span.all_cpu):.2f}",
    "its busiest thread (cores)": lambda f: f"{f.per_second(f.span.busiest_thread_cpu):.2f}",
    "this benchmark's CPU (cores)": lambda f: f"{f.per_second(f.span.harness_cpu):.2f}",
    "whole machine's CPU (cores)": lambda f: f"{f.per_second(f.span.machine_cpu):.2f}",
    "taken by its host (cores)": lambda f: f"{f.per_second(f.span.stolen_cpu):.2f}",
    "delays within targets": lambda f: "yes" if f.is_on_time else "NO",
    "running out of": lambda f: f.bottleneck,
}


def print_figures(columns: Sequence[Figures]) -> None:
    rows = {label: [cell(figures) for figures in columns] for label, cell in _ROWS.items()}
    width = 2 + max(len(cell) for cells in rows.values() for cell in cells)
    for label, cells in rows.items():
        print(f"{label:32}" + "".join(cell.rjust(width) for cell in cells))

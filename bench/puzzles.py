"""Makes a year of daily puzzles and checks each: `python -m bench.puzzles [FIRST_DAY]`."""

import calendar
import sys
import time
from collections import defaultdict
from datetime import date, timedelta
from statistics import mean

from bot.puzzles.daily import puzzle_for
from bot.puzzles.solver import analyse, layout_of

DAYS = 365


def main(first: date) -> int:
    by_weekday: dict[int, list[tuple[int, int, int, int, float]]] = defaultdict(list)
    distinct, faulty = set(), []
    for day in (first + timedelta(days) for days in range(DAYS)):
        began = time.process_time()
        puzzle = puzzle_for(day)
        seconds = time.process_time() - began
        solutions, traps, layouts = analyse(puzzle)
        if len(solutions) != 1 or not traps:
            faulty.append(day)
            continue
        distinct.add((layout_of(puzzle.chain), puzzle.hand))
        figures = (len(puzzle.hand), len(solutions[0]), layouts, len(traps), seconds)
        by_weekday[day.weekday()].append(figures)
    print("day  tiles  to lay  layouts  traps  mean s  worst s")
    for weekday, rows in sorted(by_weekday.items()):
        tiles, to_lay, layouts, traps, seconds = map(mean, zip(*rows, strict=True))
        print(
            f"{calendar.day_abbr[weekday]} {tiles:6.1f} {to_lay:7.1f} {layouts:8.0f} {traps:6.1f} "
            f"{seconds:7.2f} {max(row[-1] for row in rows):8.2f}"
        )
    print(f"{DAYS} days from {first}: {len(distinct)} distinct, {len(faulty)} faulty {faulty}")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main(date.fromisoformat(sys.argv[1]) if sys.argv[1:] else date(2027, 1, 1)))

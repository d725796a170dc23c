"""What a long history costs, here and in another checkout: `python -m bench.growth CHECKOUT`."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from bench import history
from tests import postgres
from tests.databases import Place

_HERE = Path(__file__).resolve().parents[1]
_MATCHES_PER_PLAYER = 10
_SQLITE_SIZES = """SELECT coalesce(tbl_name, name), sum(pgsize)
                   FROM dbstat LEFT JOIN sqlite_master USING (name) GROUP BY 1"""
_POSTGRES_SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"

NewPlace = Callable[[], Place]


def python(checkout: Path, *arguments: object) -> str:
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.check_output(
        command, env=os.environ | {"PYTHONPATH": str(checkout)}, text=True
    )


def step(checkout: Path, name: str, place: Place, *more: object) -> list[float]:
    said = python(checkout, _HERE / "bench/growth_steps.py", name, place.setting, *more)
    return list(map(float, said.split()))


def filled(checkout: Path, place: Place, matches: int) -> int:
    step(checkout, "migrate", place)
    total = history.fill(place, matches, matches // _MATCHES_PER_PLAYER)
    if not place.is_sqlite:
        place.sql("ANALYZE")
    step(checkout, "rebuild", place)
    if not place.is_sqlite:
        place.sql("ANALYZE")
    return total


def sizes(place: Place) -> dict[str, int]:
    """Bytes by table, with its indexes."""
    return dict(place.sql(_SQLITE_SIZES if place.is_sqlite else _POSTGRES_SIZES))


def on_disk(place: Place, matches: int) -> list[float]:
    by_table = sizes(place)
    whole = Path(place.setting).stat().st_size if place.is_sqlite else sum(by_table.values())
    dailies = sum(by_table.get(table, 0) for table in history.DAILY_TABLES)
    return [whole / 1e6, (whole - dailies) / matches]


def copy(checkout: Path, source: Place, target: Place) -> list[float]:
    """Seconds for the whole command: elapsed, and of its own CPU."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    python(checkout, "-m", "bot", "copy", source.setting, target.setting)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [time.perf_counter() - began, sum(after[:2]) - sum(before[:2])]


def show(names: Sequence[str], figures: Sequence[Sequence[float]]) -> None:
    """`figures` has this checkout's last."""
    for name, *row in zip(names, *figures, strict=True):
        ratio = f"{row[-1] / row[0]:8.3f}" if len(row) > 1 else ""
        print(f"  {name:50}{''.join(f'{each:10.1f}' for each in row):>20}{ratio}", flush=True)


def measure(
    checkouts: list[Path], matches: int, new: NewPlace, new_target: NewPlace | None
) -> None:
    sides = [(checkout, new()) for checkout in checkouts]
    (total,) = {filled(checkout, place, matches) for checkout, place in sides}
    disk = ["on disk, MB", "  bytes a match, less the dailies"]
    show(disk, [on_disk(place, total) for _, place in sides])
    largest = sorted(sizes(sides[-1][1]).items(), key=lambda each: -each[1])
    for table, size in largest[:10]:
        show([f"    {table}"], [[size / total]])
    show(["start, ms of CPU"], [step(checkout, "start", place) for checkout, place in sides])
    show(
        ["void the oldest, s of CPU", "  another write, ms: 99th percentile", "  longest"],
        [step(checkout, "void", place, history.SERVER) for checkout, place in sides],
    )
    if new_target:
        copies = [copy(checkout, place, new_target()) for checkout, place in sides]
        show(["copy to the other kind, s", "  of the command's CPU"], copies)
    if len(sides) > 1:
        old = sides[0][1]
        upgrade = step(_HERE, "migrate", old) + on_disk(old, total)
        show(["upgrade the other's, s", "  of CPU", *(f"  then {n}" for n in disk)], [upgrade])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, nargs="?", help="a checkout, such as a release's")
    parser.add_argument("--matches", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--on", choices=("sqlite", "postgres"), help="only that database")
    parser.add_argument("--no-copy", action="store_true", help="leave out the copying")
    given = parser.parse_args()
    checkouts = [given.other.resolve(), _HERE] if given.other else [_HERE]
    with ExitStack() as resources:
        folder, numbers = Path(resources.enter_context(tempfile.TemporaryDirectory())), count()
        server = resources.enter_context(postgres.Postgres(durable=True))
        kinds: dict[str, NewPlace] = {
            "sqlite": lambda: Place(folder / f"{next(numbers)}.db"),
            "postgres": lambda: Place(postgres.create_database(server.port)),
        }
        for matches in given.matches:
            for kind, other_kind in (("sqlite", "postgres"), ("postgres", "sqlite")):
                if given.on in (None, kind):
                    heading = f"{matches:,} matches on {kind}"
                    print(f"{heading:52}{'other':>10}{'this':>10}{'ratio':>8}", flush=True)
                    target = None if given.no_copy else kinds[other_kind]
                    measure(checkouts, matches, kinds[kind], target)


if __name__ == "__main__":
    main()

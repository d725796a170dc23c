"""A pytest plugin: orders the tests for `pytest -n`, which gives each worker one stretch of them.

Tests of the real process mostly wait, so some workers begin with those while the others keep the
cores busy. The others begin with the long tests, so that none is left to run alone at the end.
"""

from itertools import groupby

import pytest


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    if workers == 1:
        return
    waiting = [item for item in items if item.path.parent.name == "process"]
    long = [item for item in items if item.get_closest_marker("long") and item not in waiting]
    first = {*waiting, *long}
    rest = [item for item in items if item not in first]
    stretches = [*_dealt(waiting, (workers + 1) // 2), *_dealt(long, workers // 2)]
    size = len(items) // workers
    for stretch in stretches:
        room = max(0, size - len(stretch))
        stretch += rest[:room]
        del rest[:room]
    items[:] = [item for stretch in (*stretches, rest) for item in stretch]


def _dealt(items, count):
    """A file stays whole, as its tests may share a fixture or a cached analysis."""
    files = [list(tests) for _, tests in groupby(items, lambda item: item.path)]
    return [[item for file in files[at::count] for item in file] for at in range(count)]

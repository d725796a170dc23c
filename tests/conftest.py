import gc
import os
import shutil
import tempfile

import pytest

from bot.cli.lasting_disk import HOST_VARIABLES

# Before numpy is imported, or its threads would spin on the cores that other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from bot.cli.main import main
from tests import equal_workers

pytest_plugins = [
    "pytester",
    "tests.compiled_sql",
    "tests.databases",
    "tests.e2e.fixtures",
    "tests.order",
    "tests.time_limit",
]
# Importing it, as the search for doctests would, takes the pictures out of this process.
collect_ignore = ["loopback/preloaded.py"]

_MEMORY = "/dev/shm"


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Temporary files go into memory where there is room, as SQLite waits for the disk."""
    has_room = os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > 2e9
    if has_room and "TMPDIR" not in os.environ:
        os.environ["TMPDIR"] = tempfile.tempdir = _MEMORY


def pytest_sessionstart():
    equal_workers.install()


def pytest_collection():
    # Importing makes much that lasts, and little garbage.
    gc.disable()


def pytest_collection_finish():
    # Or every full collection would go through all the modules and tests again.
    gc.freeze()
    gc.enable()
    gc.set_threshold(15_000, 50)


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """A working directory with no .env, and no settings in the environment."""
    monkeypatch.chdir(tmp_path)
    for name in (
        "DISCORD_TOKEN",
        "BENDOMINO_DB",
        "BENDOMINO_HTTP",
        "DATABASE_URL",
        *HOST_VARIABLES,
    ):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def bendomino(empty_folder, capsys):
    """Runs the command, and gives its exit status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run

"""A pytest plugin: the `place` fixture runs a test once on SQLite and once on PostgreSQL."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest

from bot.storage.database import Database
from bot.storage.location import parse_location
from tests import postgres

_MISSING = "PostgreSQL's server is not installed"
_SERVERS = pytest.StashKey[ExitStack]()
_PORT = pytest.StashKey[int]()


class Place:
    """Where a test's database is. `setting` is what BENDOMINO_DB would hold."""

    def __init__(self, setting):
        self.setting = str(setting)
        self.location = parse_location(self.setting)
        self.is_sqlite = isinstance(self.location, Path)

    def connect(self):
        """As another program would. Each statement commits by itself."""
        if self.is_sqlite:
            return closing(sqlite3.connect(self.location, isolation_level=None))
        return psycopg.connect(self.setting, autocommit=True)

    def sql(self, query, *parameters):
        """Parameters are written as ? for both databases."""
        if parameters and not self.is_sqlite:
            query = query.replace("?", "%s")
        with self.connect() as connection:
            cursor = connection.execute(query, *[parameters] * bool(parameters))
            return cursor.fetchall() if cursor.description else []


def pytest_addoption(parser):
    parser.addoption(
        "--require-postgres", action="store_true", help="fail, not skip, without its server"
    )


def pytest_configure(config):
    config.stash[_SERVERS] = ExitStack()
    config.add_cleanup(config.stash[_SERVERS].close)
    if config.getoption("--require-postgres") and not postgres.programs():
        raise pytest.UsageError(f"{_MISSING}.")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """The workers of `pytest -n` share one server."""
    if postgres.programs():
        node.workerinput["postgres_port"] = _shared_port(node.config)


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(_MISSING in str(report.longrepr) for report in skipped):
        terminalreporter.line(f"Skipped {count} tests that need PostgreSQL: {_MISSING}.")


def _shared_port(config):
    if port := getattr(config, "workerinput", {}).get("postgres_port"):
        return port
    if _PORT not in config.stash:
        config.stash[_PORT] = config.stash[_SERVERS].enter_context(postgres.Postgres()).port
    return config.stash[_PORT]


@pytest.fixture(scope="session")
def postgres_installed():
    if not postgres.programs():
        pytest.skip(_MISSING)


@pytest.fixture
def own_server(postgres_installed):
    """For a test that stops the server. It costs a second or two."""
    with postgres.Postgres() as server:
        yield server


@pytest.fixture
def postgres_place(postgres_installed, pytestconfig):
    address = postgres.create_database(_shared_port(pytestconfig))
    yield Place(address)
    postgres.drop_database(address)


@pytest.fixture
def sqlite_place(tmp_path):
    return Place(tmp_path / "bendomino.db")


@pytest.fixture(params=["sqlite", "postgres"])
def place(request):
    return request.getfixturevalue(f"{request.param}_place")


@pytest.fixture
async def database(place):
    database = await Database.open(place.location)
    yield database
    await database.close()

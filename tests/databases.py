"""A pytest plugin: the `place` fixture runs a test once on SQLite and once on PostgreSQL.

Tests of the whole bot are dear, so unless `--thorough` is given their PostgreSQL twins are thinned:
only the first case of a parametrized test has one, and a test marked `long` has none.
"""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from bot.storage.backends.location import parse_location
from bot.storage.database import Database
from tests import postgres
from tests.reused_database import ReusedDatabase

_MISSING = "PostgreSQL's server is not installed"
_SERVERS = pytest.StashKey[ExitStack]()
_PORT = pytest.StashKey[int]()


class Place:
    """Where a test's database is. `setting` is what BENDOMINO_DB would hold."""

    def __init__(self, where):
        self.location = parse_location(where) if isinstance(where, str) else where
        self.setting = str(self.location).replace("//bot@", f"//bot:{postgres.PASSWORD}@")
        self.is_sqlite = isinstance(self.location, Path)

    def connect(self):
        """As another program would. Each statement commits by itself."""
        if self.is_sqlite:
            return closing(sqlite3.connect(self.location, isolation_level=None))
        return psycopg.connect(self.setting, autocommit=True)

    @contextmanager
    def locked(self):
        with self.connect() as other:
            other.execute("BEGIN EXCLUSIVE" if self.is_sqlite else "BEGIN; LOCK TABLE matches")
            yield

    def sql(self, query, *parameters):
        """Parameters are written as ? for both databases."""
        if parameters and not self.is_sqlite:
            query = query.replace("?", "%s")
        arguments = query, *[parameters] * bool(parameters)
        if self.is_sqlite:
            with self.connect() as connection:
                return connection.execute(*arguments).fetchall()
        cursor = postgres.kept_connection(self.setting).execute(*arguments)
        return cursor.fetchall() if cursor.description else []


def pytest_addoption(parser):
    parser.addoption(
        "--require-postgres", action="store_true", help="fail, not skip, without its server"
    )
    parser.addoption("--thorough", action="store_true", help="thin and abridge no tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: on PostgreSQL only with --thorough")
    config.stash[_SERVERS] = ExitStack()
    config.add_cleanup(config.stash[_SERVERS].close)
    config.addinivalue_line("markers", "only_on(kind): run on sqlite or on postgres, not on both")
    if config.getoption("--require-postgres") and not postgres.programs():
        raise pytest.UsageError(f"{_MISSING}.")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """The workers of `pytest -n` share one server."""
    if postgres.programs():
        node.workerinput["postgres_port"] = _shared_port(node.config)


def pytest_generate_tests(metafunc):
    if "place" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only_on")
        metafunc.parametrize("place", only.args if only else ["sqlite", "postgres"], indirect=True)


def pytest_collection_modifyitems(config, items):
    def is_thinned(item):
        if "env" not in getattr(item, "fixturenames", ()) or not item.name.endswith("]"):
            return False
        if item.callspec.params.get("place") != "postgres" or item.get_closest_marker("only_on"):
            return False
        is_first = twins.setdefault(item.function, item) is item
        return item.get_closest_marker("long") or not is_first

    twins = {}
    if not config.getoption("--thorough"):
        thinned = set(filter(is_thinned, items))
        config.hook.pytest_deselected(items=list(thinned))
        items[:] = [item for item in items if item not in thinned]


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


@pytest.fixture(scope="session")
def postgres_port(postgres_installed, pytestconfig):
    return _shared_port(pytestconfig)


def _migrate(location):
    async def migrate():
        await (await Database.open(location)).close()

    # On a thread, so as to leave the tests' event loop alone.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, migrate()).result()


@pytest.fixture(scope="session")
def migrated_postgres(postgres_port):
    template = postgres.create_database(postgres_port)
    _migrate(parse_location(template))
    with closing(ReusedDatabase(postgres_port, template.rpartition("/")[2])) as database:
        yield database


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "bendomino.db"
    _migrate(path)
    return path


@pytest.fixture
def postgres_place(postgres_port):
    """With no tables yet."""
    address = postgres.create_database(postgres_port)
    yield Place(address)
    postgres.drop_database(address)


@pytest.fixture
def sqlite_place(tmp_path):
    return Place(tmp_path / "bendomino.db")


@pytest.fixture
def place(request, sqlite_place):
    if request.param == "sqlite":
        yield sqlite_place
        return
    with request.getfixturevalue("migrated_postgres") as address:
        yield Place(address)


@pytest.fixture
async def database(place):
    database = await Database.open(place.location)
    yield database
    await database.close()

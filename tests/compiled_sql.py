"""A pytest plugin: a statement is compiled once for each kind of database, not once a test."""

import pytest
import sqlalchemy as sa
from sqlalchemy.util import LRUCache


class _Shared:
    """SQLAlchemy's keys begin with the dialect, of which each engine has its own."""

    def __init__(self):
        self._compiled = LRUCache(2000)

    def get(self, key):
        return self._compiled.get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        self._compiled[type(key[0]), *key[1:]] = compiled


@pytest.fixture(scope="session", autouse=True)
def compiled_sql():
    shared = _Shared()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def share(connection):
        connection.execution_options(compiled_cache=shared)

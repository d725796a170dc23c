"""A pytest plugin: a statement is compiled once for each kind of database, not once a test."""

from functools import partial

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
    sharing = partial(sa.create_engine, execution_options={"compiled_cache": _Shared()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sqlalchemy.ext.asyncio.engine._create_engine", sharing)
        yield

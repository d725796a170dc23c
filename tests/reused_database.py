"""One migrated PostgreSQL database for test after test: emptying it is far cheaper than a copy."""

import time

import psycopg

from tests import postgres

_CUT_OFF = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
              WHERE datname = current_database() AND pid != pg_backend_pid()
              AND backend_type = 'client backend'"""
# A change of the schema, a comment or the statistics adds, drops or rewrites a row of these.
_CATALOGUES = ("class", "attribute", "constraint", "trigger", "description", "statistic")
_FINGERPRINT = "SELECT " + ", ".join(
    f"(SELECT sum(xmin::text::bigint) FROM pg_{name})" for name in _CATALOGUES
)
_WRITTEN = """SELECT oid::regclass::text FROM pg_class WHERE relkind = 'r'
              AND relnamespace = 'public'::regnamespace AND pg_relation_size(oid) > 0"""
_RESTART_IDS = "SELECT setval(seqrelid, seqstart, false) FROM pg_sequence"


class ReusedDatabase:
    """A context manager for each test, which gives the URL."""

    def __init__(self, port, template):
        self._port, self._template = port, template
        self._address = None

    def __enter__(self):
        if not self._address:
            self._create()
        return self._address

    def __exit__(self, *_):
        # Should this fail, the next test gets a new database.
        address, self._address = self._address, None
        while self._rows(_CUT_OFF):
            time.sleep(0.002)
        if self._rows(_FINGERPRINT) == self._fingerprint:
            self._empty()
            self._address = address
        else:
            self._admin.close()
            postgres.drop_database(address)

    def close(self):
        if self._address:
            self._admin.close()

    def _create(self):
        address = postgres.create_database(self._port, self._template)
        self._admin = psycopg.connect(postgres.as_admin(address), autocommit=True)
        # The migrations leave a few rows.
        self._first_rows = {
            table: self._rows(f"SELECT json_agg(t)::text FROM {table} t")[0]
            for (table,) in self._rows(_WRITTEN)
        }
        self._fingerprint, self._address = self._rows(_FINGERPRINT), address

    def _empty(self):
        # After DELETE, the order of a table's rows would depend on the tests before.
        tables = ", ".join(table for (table,) in self._rows(_WRITTEN))
        self._admin.execute(f"TRUNCATE {tables} CASCADE; {_RESTART_IDS}")
        for table, rows in self._first_rows.items():
            refill = f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s)"
            self._admin.execute(refill, rows)
        self._fingerprint = self._rows(_FINGERPRINT)

    def _rows(self, query):
        return self._admin.execute(query).fetchall()

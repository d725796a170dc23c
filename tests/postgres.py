"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

PASSWORD = "hunter2-secret"

_HURRIED = "fsync=off synchronous_commit=off full_page_writes=off"


def programs():
    """The folder of the server's programs, or None. Debian keeps them off the path."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).resolve().parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def url(port, name):
    return f"postgresql://bot:{PASSWORD}@127.0.0.1:{port}/{name}"


def create_database(port, template="template1"):
    """Returns its URL. Its owner is no superuser, as on a managed host."""
    name = f"test_{secrets.token_hex(6)}"
    _execute(url(port, "postgres"), f"CREATE DATABASE {name} TEMPLATE {template}")
    return url(port, name)


def drop_database(address):
    server, _, name = address.rpartition("/")
    # Its owner may not end an autovacuum worker that is at work in it.
    _execute(_as_admin(f"{server}/postgres"), f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def out_of_reach(address):
    """An outage of one database, which spares the others on its server."""
    server, _, name = address.rpartition("/")
    cut = f"""SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
              WHERE datname = '{name}' AND usename = current_user"""
    _execute(f"{server}/postgres", f"ALTER DATABASE {name} ALLOW_CONNECTIONS false", cut)
    try:
        yield
    finally:
        _execute(f"{server}/postgres", f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def _as_admin(address):
    return address.replace("bot:", "admin:")


def _execute(address, *statements):
    with psycopg.connect(address, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


class Postgres:
    """A context manager. Unless `durable`, it never waits for the disk."""

    def __init__(self, durable=False):
        # The server refuses to run as root, and pytest's own folders are closed to other users.
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="bendomino-postgres-"))
        self._settings = [] if durable else _HURRIED.split()
        self.data = self._folder / "data"
        self.port = free_port()

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._user)
        options = "--username=admin --pwfile=password --auth=password --no-sync --no-locale"
        self._run("initdb", *options.split(), "--encoding=UTF8")
        local = [f"port={self.port}", "listen_addresses='127.0.0.1'", "unix_socket_directories=''"]
        with (self.data / "postgresql.conf").open("a") as settings:
            print(*local, *self._settings, sep="\n", file=settings)
        self.start()
        self.administer(f"CREATE ROLE bot LOGIN CREATEDB PASSWORD '{PASSWORD}'")
        return self

    def __exit__(self, *_):
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--log=log")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash: the next start must recover from the log."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def administer(self, *statements):
        _execute(_as_admin(url(self.port, "postgres")), *statements)

    def _run(self, program, *arguments):
        subprocess.run(
            [programs() / program, *arguments, "--pgdata", self.data],
            user=self._user,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )

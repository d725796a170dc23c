"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

PASSWORD = "hunter2-secret"

# Checking an MD5 password takes one hash, and SCRAM's takes thousands at each connection.
_HURRIED = """fsync=off synchronous_commit=off full_page_writes=off wal_level=minimal
              max_wal_senders=0 max_wal_size=64MB autovacuum=off jit=off password_encryption=md5"""
# The servers refuse to run as root.
_USER = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
_kept = {}


def programs():
    """The folder of the server's programs, or None. Debian keeps them off the path."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).resolve().parent if found else None


def pgbouncer():
    """The program, or None. Debian keeps it off most users' paths."""
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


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
    _execute(as_admin(f"{server}/postgres"), f"DROP DATABASE {name} WITH (FORCE)")


def kept_connection(address):
    """The last one again if it still answers, as each new one costs the server a process."""
    with suppress(KeyError, psycopg.OperationalError):
        _kept[address].execute("")
        return _kept[address]
    while _kept:
        _kept.popitem()[1].close()
    _kept[address] = psycopg.connect(address, autocommit=True, prepare_threshold=None)
    return _kept[address]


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


@contextmanager
def pooled(address, **settings):
    """The same database by way of a PgBouncer with these settings."""
    direct, port = urlsplit(address).port, free_port()
    with tempfile.TemporaryDirectory(prefix="bendomino-pgbouncer-") as name:
        folder = Path(name)
        local = {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
        lines = (f"{key} = {to}" for key, to in (local | {"auth_file": "users"} | settings).items())
        ini = ["[databases]", f"* = host=127.0.0.1 port={direct}", "[pgbouncer]", *lines]
        (folder / "ini").write_text("\n".join(ini))
        (folder / "users").write_text(f'"bot" "{PASSWORD}"\n')
        _hand_over(folder, *folder.iterdir())
        with subprocess.Popen([pgbouncer(), "--quiet", "ini"], cwd=folder, user=_USER) as pooler:
            try:
                _await_listener(port)
                yield address.replace(f":{direct}/", f":{port}/")
            finally:
                pooler.kill()


def _await_listener(port):
    for _ in range(3000):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.01)
    raise TimeoutError("PgBouncer did not start")


def _hand_over(*paths):
    for path in paths if _USER else ():
        shutil.chown(path, _USER)


def as_admin(address):
    return address.replace("bot:", "admin:")


def _execute(address, *statements):
    with psycopg.connect(address, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


class Postgres:
    """A context manager. Unless `durable`, it never waits for the disk."""

    def __init__(self, durable=False):
        # pytest's own folders are closed to other users.
        self._folder = Path(tempfile.mkdtemp(prefix="bendomino-postgres-"))
        self._settings = [] if durable else _HURRIED.split()
        self.data = self._folder / "data"
        self.port = free_port()

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        _hand_over(self._folder, self._folder / "password")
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

    def offer_tls(self):
        """With a new certificate for 127.0.0.1 that signs itself. Returns its file."""
        certificate, key = self.data / "server.crt", self.data / "server.key"
        request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        files = ["-out", certificate, "-keyout", key]
        subprocess.run([*f"{request} {names}".split(), *files], capture_output=True, check=True)
        _hand_over(certificate, key)
        self.administer("ALTER SYSTEM SET ssl = on")
        self.stop()
        self.start()
        return certificate

    def administer(self, *statements):
        _execute(as_admin(url(self.port, "postgres")), *statements)

    def _run(self, program, *arguments):
        subprocess.run(
            [programs() / program, *arguments, "--pgdata", self.data],
            user=_USER,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )

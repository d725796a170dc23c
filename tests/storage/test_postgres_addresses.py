"""Poolers, the security settings of a URL or the environment, and a server's other users."""

import asyncio
import os

import pytest

from bot.cluster.shards import ShardRange
from bot.storage.backends import postgres as backend
from bot.storage.backends.location import parse_location
from bot.storage.database import Database
from bot.storage.errors import DatabaseRefusedError
from bot.storage.matches import MatchStore
from tests import postgres
from tests.databases import Place
from tests.seeding import finished

NOWHERE = f"postgresql://bot:{postgres.PASSWORD}@127.0.0.1/games"
VERIFY = "sslmode=verify-full&sslrootcert=system"
LOCKS = """SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database
           WHERE locktype = 'advisory' AND datname = current_database()"""


@pytest.fixture
def doctor(bendomino, monkeypatch):
    """What it complains of, which is nothing if all is well."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)

    def run(address, **environment):
        with monkeypatch.context() as patch:
            for name, value in (environment | {"BENDOMINO_DB": address}).items():
                patch.setenv(name, str(value))
            patch.setenv("DISCORD_TOKEN", "made-up.token")
            status, out, errors = bendomino("doctor", "--offline")
        assert status == bool(errors)
        assert postgres.PASSWORD not in out + errors
        return errors

    return run


@pytest.fixture
def undialled(monkeypatch):
    monkeypatch.setattr(backend.asyncpg, "connect", lambda **_: pytest.fail("It connected."))


@pytest.fixture
def pooled(postgres_place, pytestconfig):
    if not postgres.pgbouncer():
        is_required = pytestconfig.getoption("--require-postgres")
        (pytest.fail if is_required else pytest.skip)("PgBouncer is not installed")
    return lambda **settings: postgres.pooled(postgres_place.setting, **settings)


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "default_pool_size": 1},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "transaction", "server_reset_query_always": 1},
        {"pool_mode": "statement"},
    ],
    ids=str,
)
async def test_a_transaction_pooler_is_refused_and_left_clean(
    doctor, pooled, postgres_place, settings
):
    with pooled(**settings) as address:
        if "server_round_robin" in settings:
            await warm_up(address, sessions=3)
        for shards in (None, ShardRange(0, 0, 2)):
            with pytest.raises(DatabaseRefusedError, match="transaction mode"):
                await Database.open(parse_location(address), wait=True, shards=shards)
        assert "pool_mode = session" in await asyncio.to_thread(doctor, address)
        assert postgres_place.sql(LOCKS) == []
        next_borrower = await backend.asyncpg.connect(address, statement_cache_size=0)
        left = """SELECT (SELECT count(*) FROM pg_prepared_statements),
                  current_setting('lock_timeout'),
                  (SELECT count(*) FROM pg_tables WHERE schemaname = 'public')"""
        assert tuple(await next_borrower.fetchrow(left)) == (0, "0", 0)
        await next_borrower.close()


async def warm_up(address, sessions):
    clients = [await backend.asyncpg.connect(address) for _ in range(sessions)]
    for statement in ("BEGIN", "COMMIT"):
        for client in clients:
            await client.execute(statement)
    for client in clients:
        await client.close()


@pytest.mark.parametrize("shards", [None, ShardRange(0, 0, 1)])
async def test_a_session_pooler_works_start_after_start(doctor, pooled, postgres_place, shards):
    with pooled(pool_mode="session") as address:
        location = parse_location(address)
        for start in (1, 2):
            database = await Database.open(location, shards=shards)
            match = await MatchStore(database).create(finished(1, [(1, 9), (2, 0)]))
            assert match.id == start
            await database.check()
            if shards:
                assert await echoed(database.backend.wire, "hello") == "hello"
            assert await asyncio.to_thread(doctor, address) == ""
            with pytest.raises(DatabaseRefusedError, match="already using"):
                await Database.open(location, shards=shards)
            await database.close()
            await eventually(lambda: not postgres_place.sql(LOCKS))


async def echoed(wire, message):
    heard = asyncio.Queue()
    listening = asyncio.create_task(
        wire.run(["all"], heard.put_nowait, lambda: wire.send("all", message))
    )
    try:
        return await asyncio.wait_for(heard.get(), 30)
    finally:
        listening.cancel()
        await asyncio.wait([listening])


def test_a_session_pooler_that_would_keep_the_lock_is_refused(doctor, pooled):
    with pooled(pool_mode="session", server_reset_query="") as address:
        assert "DISCARD ALL" in doctor(address)


def test_a_session_pool_of_one_is_refused(doctor, pooled, monkeypatch):
    monkeypatch.setattr(backend, "CONNECT_SECONDS", 1.0)
    with pooled(pool_mode="session", default_pool_size=1) as address:
        assert "pool_size" in doctor(address)


@pytest.mark.parametrize(
    ("host", "advice"),
    [
        (
            "ep-a-1-pooler.us-east-2.aws.neon.tech/db?sslmode=require&channel_binding=require",
            ["host, ep-a-1.us-east-2.aws.neon.tech.", VERIFY],
        ),
        ("aws-0-eu.pooler.supabase.com:6543/db?pgbouncer=true", ["eu.pooler.supabase.com:5432"]),
        ("db.abc.supabase.co:6543/db", ["db.abc.supabase.co:5432"]),
    ],
)
def test_a_known_hosts_pooler_is_refused_with_the_address_to_use(doctor, undialled, host, advice):
    complaint = doctor(f"postgresql://bot:{postgres.PASSWORD}@{host}")
    assert all(each in complaint for each in advice), complaint


@pytest.mark.parametrize(
    ("options", "environment", "advice"),
    [
        ("channel_binding=require", {}, VERIFY),
        (f"{VERIFY}&channel_binding=require", {}, "cannot honour channel_binding"),
        ("channel_binding=required", {}, VERIFY),
        ("gssencmode=require", {}, VERIFY),
        ("require_auth=scram-sha-256", {}, VERIFY),
        ("ssl=true", {}, "sslmode=require"),
        ("service=games", {}, "in the URL instead"),
        ("sslMode=require", {}, "none of the settings sslmode"),
        ("sslaccept=strict", {}, "none of the settings sslmode"),
        ("sslmode=require&sslrootcert=", {}, "sslrootcert in the URL has no value"),
        ("connect_timeout=10?sslmode=require", {}, "Put & between"),
        ("connect_timeout=soon", {}, "number of seconds"),
        ("sslrootcert=ca.pem", {}, "without sslmode=verify-full"),
        ("sslmode=require&sslcrl=revoked.pem", {}, "without sslmode=verify-full"),
        ("sslmode=require&sslrootcert=system", {}, VERIFY),
        (f"{VERIFY}&sslcert=me.pem", {}, "sslrootcert to name a file"),
        ("", {"PGCHANNELBINDING": "require"}, "cannot honour PGCHANNELBINDING"),
        ("", {"PGGSSENCMODE": "require"}, "PGGSSENCMODE"),
        ("", {"PGREQUIREAUTH": "scram-sha-256"}, "PGREQUIREAUTH"),
        ("", {"PGREQUIREPEER": "postgres"}, "PGREQUIREPEER"),
        ("", {"PGREQUIRESSL": "1"}, "sslmode=require"),
        ("", {"PGSERVICE": "games"}, "PGSERVICE"),
        ("", {"PGSSLCERTMODE": "require"}, "PGSSLCERTMODE"),
        ("", {"PGSSLCRLDIR": "revoked"}, "one file with sslcrl"),
        ("", {"PGSSLROOTCERT": "ca.pem"}, "PGSSLROOTCERT checks nothing"),
    ],
)
def test_a_security_setting_that_cannot_be_honoured_is_refused_before_connecting(
    doctor, undialled, options, environment, advice
):
    assert advice in doctor(f"{NOWHERE}?{options}", **environment)


def test_a_security_setting_is_not_lost_in_a_fragment_or_the_env_file(doctor, undialled, tmp_path):
    assert "not a well-formed URL" in doctor(f"{NOWHERE}#1?sslmode=require")
    assert "none of disable" in doctor(f"{NOWHERE}?sslmode=")
    (tmp_path / ".env").write_text("PGSSLMODE=verify-full")
    assert "PGSSLMODE in .env" in doctor(NOWHERE)


def test_the_security_settings_that_are_taken_are_honoured(doctor, own_server, tmp_path):
    address = postgres.create_database(own_server.port)
    assert "has no TLS" in doctor(address, PGSSLMODE="require")
    assert "has no TLS" in doctor(f"{address}?sslrootcert=system")
    harmless = "channel_binding=prefer&gssencmode=disable&connect_timeout=30"
    assert doctor(f"{address}?{harmless}", PGCHANNELBINDING="require") == ""

    certificate = own_server.offer_tls()
    assert "certificate fails" in doctor(f"{address}?{VERIFY}")
    assert "certificate fails" in doctor(address, PGSSLROOTCERT="system")
    assert doctor(f"{address}?{VERIFY}", SSL_CERT_FILE=certificate) == ""
    assert doctor(f"{address}?sslmode=verify-full&sslrootcert={certificate}") == ""
    assert "sslrootcert=system" in doctor(f"{address}?sslmode=verify-full", HOME=tmp_path)
    misnamed = address.replace("127.0.0.1", "localhost")
    assert "certificate fails" in doctor(f"{misnamed}?{VERIFY}", SSL_CERT_FILE=certificate)


async def test_another_user_of_the_server_gets_neither_tables_nor_messages(own_server):
    place = Place(postgres.create_database(own_server.port))
    own_server.administer(f"CREATE ROLE anon LOGIN PASSWORD '{postgres.PASSWORD}'")
    # As on Supabase.
    place.sql("ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO anon")
    await (await Database.open(place.location)).close()
    place.sql("CREATE TABLE owners_own (id int)")
    database = await Database.open(place.location, wait=True, shards=ShardRange(0, 0, 1))
    granted = "SELECT DISTINCT table_name FROM information_schema.table_privileges"
    assert place.sql(f"{granted} WHERE grantee = 'anon'") == [("owners_own",)]

    other = await backend.asyncpg.connect(place.setting.replace("bot:", "anon:"))
    overheard = asyncio.Queue()
    await other.add_listener("all", lambda *message: overheard.put_nowait(message[-1]))
    assert await echoed(database.backend.wire, "a token") == "a token"
    await other.execute("NOTIFY \"all\", 'the first thing heard'")
    assert await asyncio.wait_for(overheard.get(), 30) == "the first thing heard"
    await other.close()
    await database.close()

"""Claims on shards, and messages between processes, on a real PostgreSQL."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.cluster.peers import Peers
from bot.cluster.shards import ShardRange
from bot.runtime.background import Background
from bot.storage.database import Database
from bot.storage.errors import DatabaseRefusedError, DatabaseTakenError, PeerAwayError
from bot.storage.matches import MatchStore
from tests import postgres


@asynccontextmanager
async def claimed(place, shards=None):
    database = await Database.open(place.location, shards=shards and ShardRange.parse(shards))
    try:
        yield database
    finally:
        await database.close()


@asynccontextmanager
async def peer(place, shards):
    async with claimed(place, shards) as database:
        peers = Peers(database, Background())
        async with peers.connected():
            assert await peers.await_lease(30)
            yield peers


async def reopened(place, shards=None):
    """The server frees a lock a moment after its connection has closed."""
    return await Database.open(
        place.location, wait=True, shards=shards and ShardRange.parse(shards)
    )


async def test_no_two_processes_hold_a_shard(postgres_place):
    async with claimed(postgres_place, "0-1/4"):
        for clashing in ("1-2/4", "0-3/4", None):
            with pytest.raises(DatabaseRefusedError, match="already using"):
                async with claimed(postgres_place, clashing):
                    pass
        # Those that failed have kept nothing.
        await (await reopened(postgres_place, "2-3/4")).close()


async def test_a_process_that_was_replaced_in_an_outage_never_writes_again(postgres_place):
    async with claimed(postgres_place, "0/2") as old, claimed(postgres_place, "1/2") as other:
        with postgres.out_of_reach(postgres_place.setting):
            pass
        await (await reopened(postgres_place, "0/2")).close()

        with pytest.raises(DatabaseTakenError):
            await MatchStore(old).heartbeat(5.0)
        await MatchStore(other).heartbeat(7.0)

    rows = postgres_place.sql("SELECT alive_at FROM bendomino_holder ORDER BY shard")
    assert rows == [(0.0,), (7.0,)]


async def test_downtime_is_counted_across_a_change_of_count(postgres_place):
    async def last_alive(shards, beat):
        database = await reopened(postgres_place, shards)
        alive = await MatchStore(database).last_alive()
        await MatchStore(database).heartbeat(beat)
        await database.close()
        return alive

    await last_alive(None, 100.0)
    assert await last_alive("0/2", 300.0) == 100.0
    assert await last_alive("1/2", 200.0) == 100.0
    assert await last_alive("0/2", 400.0) == 300.0
    assert await last_alive(None, 500.0) == 200.0


async def test_messages_arrive_whole_and_in_order(postgres_place):
    async with peer(postgres_place, "0/3") as one, peer(postgres_place, "1-2/3") as two:
        heard = []

        async def note(text):
            heard.append(text)
            return len(heard)

        two.on("note", note)
        texts = ["same", "same", "牌" * 20_000, ""]
        for text in texts:
            one.tell_all("note", text)

        assert await one.ask_all("note", "last", seconds=30) == [5]
        assert heard == [*texts, "last"]
        with pytest.raises(PeerAwayError):
            await asyncio.wait_for(two.ask(0, "note", "unknown there", seconds=60), 30)

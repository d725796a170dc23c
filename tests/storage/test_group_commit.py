"""Moves that are saved at the same moment share a transaction, and nothing else."""

import asyncio
from dataclasses import replace

import pytest

from bot.storage.database import Database
from bot.storage.errors import ConflictError, DatabaseAwayError, DatabaseBusyError
from bot.storage.group_commit import GroupCommit
from bot.storage.matches import MatchStore
from bot.storage.models import Cause, Entry, Status
from tests.seeding import finished

STATES = """SELECT revision, (SELECT count(*) FROM log WHERE match_id = id) FROM matches
            ORDER BY id"""


async def next_moves(store, count):
    new = finished(1, [(1, 100), (2, 0)])._replace(result=None)
    info = replace(new.info, status=Status.PLAYING, has_table=False)
    new = new._replace(info=info)
    move = new._replace(entries=(Entry("draw", Cause.CHOSEN),), seats_changed=False)
    return [move._replace(info=replace(await store.create(new), revision=1)) for _ in range(count)]


async def outcomes(saves):
    return [type(each) for each in await asyncio.gather(*saves, return_exceptions=True)]


async def test_a_crowd_of_moves_takes_few_transactions(place, database, monkeypatch):
    store, begun, begin = MatchStore(database), [], database.backend.begin
    moves = await next_moves(store, 120)
    monkeypatch.setattr(database.backend, "begin", lambda link: begun.append(1) or begin(link))
    await asyncio.gather(*map(store.save, moves))
    assert place.sql(STATES) == [(1, 1)] * 120
    assert len(begun) == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda move: move._replace(info=replace(move.info, revision=7)),
        lambda move: move._replace(info=replace(move.info, id=99), entries=()),
    ],
)
async def test_a_stale_move_fails_alone(place, database, spoil):
    store = MatchStore(database)
    first, second, third = await next_moves(store, 3)
    saves = map(store.save, [first, spoil(second), third])
    assert await outcomes(saves) == [type(None), ConflictError, type(None)]
    assert place.sql(STATES) == [(1, 1), (0, 0), (1, 1)]


async def test_of_two_changes_to_one_match_only_the_first_is_kept(place, database):
    store = MatchStore(database)
    (move,) = await next_moves(store, 1)
    saves = map(store.save, [move, move._replace(entries=())])
    assert await outcomes(saves) == [type(None), ConflictError]
    assert place.sql(STATES) == [(1, 1)]


async def test_a_move_that_is_given_up_while_it_waits_is_not_saved(place, database):
    store = MatchStore(database)
    saves = [asyncio.create_task(store.save(move)) for move in await next_moves(store, 2)]
    await asyncio.sleep(0)
    saves[0].cancel()
    await saves[1]
    assert place.sql(STATES) == [(0, 0), (1, 1)]


async def test_another_programs_lock_refuses_the_whole_group_and_not_the_next(place):
    database = await Database.open(place.location, busy_seconds=0.05)
    store = MatchStore(database)
    moves = await next_moves(store, 2)
    with place.locked():
        assert await outcomes(map(store.save, moves)) == [DatabaseBusyError] * 2
    await asyncio.gather(*map(store.save, moves))
    await database.close()
    assert place.sql(STATES) == [(1, 1)] * 2


async def test_a_group_that_may_have_been_stored_is_not_written_again():
    tries = []

    async def cut_off(items):
        tries.append(items)
        raise DatabaseAwayError

    assert await outcomes(map(GroupCommit(cut_off).commit, "ab")) == [DatabaseAwayError] * 2
    assert tries == [["a", "b"]]

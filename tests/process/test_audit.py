"""The soak's zeros mean something only if its audit can fail: give it each kind of harm."""

import asyncio
import sqlite3
from contextlib import closing
from copy import copy
from dataclasses import replace

import pytest

from tests.loopback import screen
from tests.loopback.audit import audit
from tests.loopback.ledger import read_ledger
from tests.loopback.party import Party
from tests.loopback.process import Bot
from tests.loopback.server import Server
from tests.process.playing import soon

LAST_ENTRY = "sequence = (SELECT max(sequence) FROM log)"


class Evidence:
    """A copy of all that one real match left behind, to tamper with."""

    def __init__(self, world, database):
        self.world = copy(world)
        self.world.versions = list(world.versions)
        self._database = database
        (self.match,) = read_ledger(self.sql, world.versions).matches

    def sql(self, query):
        return self._database.execute(query).fetchall()

    def found(self):
        return set(audit(self.world, self.sql).found())

    def last_in_play(self, reader):
        """What `reader`, or with None the table, last showed before the round was over."""
        return [
            sighting
            for sighting in self.match.sightings
            if sighting.version.reader is reader and 0 < sighting.position < len(self.match.log)
        ][-1]

    def alter(self, version, **changes):
        self.world.versions[self.world.versions.index(version)] = replace(version, **changes)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    async def play():
        async with Server() as server, Bot(server, tmp_path_factory.mktemp("audit")) as bot:
            await bot.start()
            party = Party.gather(server.world)
            # Lets the table show the deal, which a fast match could otherwise skip.
            await soon(party.play(until=lambda: party.table and screen.alts(party.table.shown)))
            await soon(party.play())
            await bot.terminate()
            return server.world, bot.database

    return asyncio.run(play())


@pytest.fixture
def evidence(played):
    world, path = played
    with closing(sqlite3.connect(path)) as original, closing(sqlite3.connect(":memory:")) as spare:
        original.backup(spare)
        yield Evidence(world, spare)


def test_an_honest_match_passes(evidence):
    assert evidence.found() == set()


def test_a_shown_move_missing_from_the_log_is_lost(evidence):
    evidence.sql(f"DELETE FROM log WHERE {LAST_ENTRY}")
    assert evidence.found() == {"moves_lost"}


def test_a_table_that_goes_back_has_lost_a_move(evidence):
    evidence.world.versions.append(evidence.last_in_play(None).version)
    assert evidence.found() == {"moves_lost"}


def test_an_entry_written_twice_is_doubled(evidence):
    evidence.sql(
        f"INSERT INTO log SELECT match_id, sequence + 1, text, cause FROM log WHERE {LAST_ENTRY}"
    )
    assert evidence.found() == {"moves_doubled"}


def test_a_legal_move_with_no_tap_of_its_own_is_doubled(evidence):
    first_move = f"bd:move:{evidence.match.id}:1:{evidence.match.log[1].text}"
    evidence.world.interactions = {
        token: tap
        for token, tap in evidence.world.interactions.items()
        if tap.custom_id != first_move
    }
    assert evidence.found() == {"moves_doubled"}


@pytest.mark.parametrize("totals", ["standings", "ratings"])
def test_a_result_counted_twice_is_found(evidence, totals):
    evidence.sql(f"UPDATE {totals} SET matches = 2")
    assert evidence.found() == {"results_miscounted"}


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE matches SET status = 'playing'",
        "UPDATE log SET cause = 'timeout' WHERE sequence = 1",
    ],
)
def test_a_match_that_never_ended_or_needed_its_clock_is_stuck(evidence, tampering):
    evidence.sql(tampering)
    assert "matches_stuck" in evidence.found()


def test_a_table_that_never_shows_the_end_is_stuck(evidence):
    evidence.world.versions = [
        each for each in evidence.world.versions if not screen.is_final(each)
    ]
    assert evidence.found() == {"matches_stuck"}


@pytest.mark.parametrize("field", ["content", "label", "custom_id", "description"])
@pytest.mark.parametrize("is_public", [True, False])
def test_a_hidden_tile_anywhere_in_a_message_is_leaked(evidence, field, is_public):
    first, _second = evidence.world.users.values()
    version, position = evidence.last_in_play(None if is_public else first)
    secret = evidence.match.states[position].round.hands[1][0]
    extra = {"type": 1, "components": [{"type": 0, field: f"bd:{secret}"}]}
    evidence.alter(version, components=[*version.components, extra])
    assert evidence.found() == {"tiles_leaked"}


def test_a_hand_that_everyone_can_see_is_leaked(evidence):
    first, _second = evidence.world.users.values()
    version, _ = evidence.last_in_play(first)
    evidence.alter(version, reader=None, channel_id=evidence.match.channel_id)
    assert "tiles_leaked" in evidence.found()

"""The soak's zeros mean something only if its audit can fail: give it each kind of harm."""

import asyncio
import sqlite3
from contextlib import closing
from copy import copy
from dataclasses import replace

import pytest

from tests.loopback import screen
from tests.loopback.audit import audit
from tests.loopback.captions import Caption
from tests.loopback.ledger import read_ledger
from tests.loopback.model import File
from tests.loopback.party import Party
from tests.loopback.process import Bot
from tests.loopback.server import Server
from tests.process.playing import soon
from tests.stored_logs import unpack_logs

LAST_ENTRY = "sequence = (SELECT max(sequence) FROM log)"


class Evidence:
    """A copy of all that one real match left behind, to tamper with."""

    def __init__(self, world, database):
        self.world = copy(world)
        self.world.versions = list(world.versions)
        self.world.messages = dict(world.messages)
        self._database = database
        unpack_logs(self.sql)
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
            if sighting.version.reader is reader
            and sighting.position
            and not self.match.states[sighting.position].round.outcome
        ][-1]

    def hidden_tile(self, position):
        """One of the second player's. The tile that ended the round before may still be told."""
        *earlier, current = self.match.states[position].rounds
        told = [each.chain.laid[-1].tile for each in earlier]
        return next(tile for tile in current.hands[1] if tile not in told)

    def alter(self, version, **changes):
        self.world.versions[self.world.versions.index(version)] = replace(version, **changes)


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    async def play():
        async with Server() as server, Bot(server, tmp_path_factory.mktemp("audit")) as bot:
            bot.setup = bot.setup._replace(draws=False, pauses=False, seed=2)
            await bot.start()
            party = Party.gather(server.world)
            # Lets the table show the deal, which a fast match could otherwise skip.
            await soon(party.play(until=lambda: party.table and screen.glimpse(party.table.shown)))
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
    assert "moves_lost" in evidence.found()


def test_a_table_that_goes_back_has_lost_a_move(evidence):
    evidence.world.versions.append(evidence.last_in_play(None).version)
    assert "moves_lost" in evidence.found()


def test_an_entry_written_twice_is_doubled(evidence):
    evidence.sql(
        f"INSERT INTO log SELECT match_id, sequence + 1, text, cause FROM log WHERE {LAST_ENTRY}"
    )
    assert "moves_doubled" in evidence.found()


def test_a_legal_move_with_no_tap_of_its_own_is_doubled(evidence):
    at, lay = next((at, e.text) for at, e in enumerate(evidence.match.log) if at and "-" in e.text)
    first_move = f"bd:move:{evidence.match.id}:{at}:{lay}"
    evidence.world.interactions = {
        token: tap
        for token, tap in evidence.world.interactions.items()
        if tap.custom_id != first_move
    }
    assert evidence.found() == {"moves_doubled"}


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE standings SET matches = 2",
        "UPDATE standings SET wins = 1 - wins",
        "UPDATE ratings SET matches = 2",
        "UPDATE ratings SET mu = 2 * mu - 25 WHERE season = 1",
        "DELETE FROM ratings",
        "UPDATE results SET won = NOT won",
        "UPDATE results SET points = 999 WHERE seat = 1",
    ],
)
def test_a_result_or_a_total_that_the_log_does_not_bear_out_is_wrong(evidence, tampering):
    evidence.sql(tampering)
    assert evidence.found() == {"results_wrong"}


def test_a_match_that_never_ended_is_stuck(evidence):
    evidence.sql("UPDATE matches SET status = 'playing'")
    assert "matches_stuck" in evidence.found()


@pytest.mark.parametrize(
    ("seconds_shown", "is_ignored", "verdict"),
    [
        (None, True, "had not been shown"),
        (60, True, "only 60 s after"),
        (120, False, "trying to move"),
        (120, True, None),
    ],
)
def test_time_may_run_out_only_on_a_turn_that_was_shown_in_full_and_ignored(
    evidence, monkeypatch, seconds_shown, is_ignored, verdict
):
    match, world = evidence.match, evidence.world
    evidence.sql("UPDATE log SET cause = 'timeout' WHERE sequence = 1")
    player = world.users[match.user_ids[match.states[1].round.turn]]
    monkeypatch.setattr(player, "turns_ignored", {(match.id, 1)} if is_ignored else set())
    moved_at = min(version.at for version, position in match.sightings if position > 1)
    for version, position in match.sightings:
        if position == 1 and version.reader is player and seconds_shown:
            evidence.alter(version, at=moved_at - seconds_shown)
        elif position == 1 and version.reader is player:
            world.versions.remove(version)

    found = audit(world, evidence.sql).turns_taken_away

    assert [verdict in sentence for sentence in found] == [True] * bool(verdict)


@pytest.mark.parametrize("is_public", [True, False])
def test_a_second_table_or_hand_is_a_duplicate(evidence, is_public):
    first, _second = evidence.world.users.values()
    *_, last = (v for v in evidence.world.versions if v.reader is (None if is_public else first))
    evidence.world.messages[0] = replace(evidence.world.messages[last.message_id], id=0)
    evidence.world.versions.append(replace(last, message_id=0))
    assert evidence.found() == {"messages_duplicated"}


@pytest.mark.parametrize("is_public", [True, False])
def test_a_message_that_never_shows_the_end_is_stuck(evidence, is_public):
    first, _second = evidence.world.users.values()
    for version, position in evidence.match.sightings:
        if position == len(evidence.match.log) and version.reader is (None if is_public else first):
            evidence.world.versions.remove(version)
    assert evidence.found() == {"matches_stuck"}


@pytest.mark.parametrize("field", ["content", "label", "custom_id", "description"])
@pytest.mark.parametrize("is_public", [True, False])
def test_a_hidden_tile_anywhere_in_a_message_is_leaked(evidence, field, is_public):
    first, _second = evidence.world.users.values()
    version, position = evidence.last_in_play(None if is_public else first)
    secret = evidence.hidden_tile(position)
    extra = {"type": 1, "components": [{"type": 0, field: f"bd:{secret}"}]}
    evidence.alter(version, components=[*version.components, extra])
    assert evidence.found() == {"tiles_leaked"}


def test_a_hands_picture_is_read_and_may_hold_no_other_hand(evidence):
    first, _second = evidence.world.users.values()
    version, position = evidence.last_in_play(first)
    own, _other = evidence.match.states[position].round.hands
    name, (size, (tiles, glimpse)) = next(
        each for each in version.files.items() if not each[1].caption.glimpse.is_round_end
    )
    assert tiles >= set(map(str, own))
    file = File(size, Caption(tiles | {str(evidence.hidden_tile(position))}, glimpse))
    evidence.alter(version, files=version.files | {name: file})
    assert evidence.found() == {"tiles_leaked"}


def test_a_hand_that_everyone_can_see_is_leaked(evidence):
    first, _second = evidence.world.users.values()
    version, _ = evidence.last_in_play(first)
    evidence.alter(version, reader=None, channel_id=evidence.match.channel_id)
    assert "tiles_leaked" in evidence.found()

"""Starting, stopping and dying."""

import pytest

from tests.loopback.audit import audit
from tests.loopback.party import Party
from tests.loopback.process import until
from tests.process.playing import harm_done, play_a_move, soon, stored_log, stored_match

SHUTDOWN_SECONDS = 10


@pytest.mark.parametrize("shards", [2])
async def test_matches_are_played_on_as_many_shards_as_discord_asks_for(world, bot):
    first = Party.gather(world, 3, guild_id=world.add_guild(shard=0))
    second = Party.gather(world, 2, guild_id=world.add_guild(shard=1))
    first.people[0].accepts_dms = False
    # So this one is started as an owner would, and its pictures are real.
    bot.setup = bot.setup._replace(draws=True)
    await bot.start()

    await soon(first.play())
    # The last edit of a hand may come after the table's.
    await until(lambda: not audit(world, bot.sql).matches_stuck)
    assert audit(world, bot.sql).found() == {}
    assert bot.sql("SELECT status FROM matches") == [("finished",)]

    # This table's taps come through shard 1, and those in its players' DMs through shard 0.
    await until(lambda: world.gateway.is_connected(shard=1))
    await play_a_move(bot, second)
    assert world.gateway.heard["identify"] == 2
    await until(lambda: all(each.acknowledged_at for each in world.interactions.values()))


async def kill_on_the_computers_turn(bot, party):
    def is_computers_turn():
        return stored_log(bot, party) and stored_match(bot, party).on_turn is None

    # On a busy machine the computer may get its move in first.
    for _ in range(5):
        await bot.start()
        await soon(party.play(until=lambda: len(bot.family) > 1 and is_computers_turn()))
        await bot.kill()
        if is_computers_turn():
            return
    pytest.fail("the computer always moved before the kill")


async def test_play_resumes_by_itself_after_sigkill_and_no_signal_leaves_a_worker(world, bot):
    bot.setup = bot.setup._replace(pauses=True)
    party = Party.gather(world, 1, ("easy",), target=500)
    await kill_on_the_computers_turn(bot, party)
    await until(lambda: not bot.family)
    before = stored_log(bot, party)

    await bot.start()
    await soon(
        party.see(lambda: stored_match(bot, party).position_of(party.table.shown) > len(before))
    )

    after = stored_log(bot, party)
    assert after[: len(before)] == before
    assert after[len(before)][1] == "computer"
    assert harm_done(world, bot) == {}

    assert await bot.terminate(SHUTDOWN_SECONDS) == 0
    await until(lambda: not bot.family)

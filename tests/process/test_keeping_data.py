"""The database outlives its process, its file and its disk."""

import shlex
import shutil

import pytest

from tests.loopback.process import until
from tests.process.playing import harm_done, long_match, play_a_move, soon, stored_log

DATA_LOSS_WARNING = "may wipe its disk"


def wipe(folder):
    shutil.rmtree(folder)
    folder.mkdir()


async def plays_on_from(log, world, bot, party):
    assert stored_log(bot, party) == log
    assert (await play_a_move(bot, party))[: len(log)] == log
    assert harm_done(world, bot) == {}


async def test_a_running_bot_admits_a_backup_but_no_second_bot(world, bot, tmp_path):
    # DYNO marks a host that wipes its disk, and here nothing keeps the data.
    await bot.start(DYNO="worker.1")
    assert DATA_LOSS_WARNING in bot.log
    party, copy = await long_match(world, bot), tmp_path / "copy.db"
    log = stored_log(bot, party)

    (backup_status, _), (status, refusal) = await soon(bot.run("backup", copy), bot.run("run"))

    assert (backup_status, status) == (0, 1)
    assert refusal.startswith("bendomino: Another Bendomino process is already using")
    assert world.gateway.heard["identify"] == 1
    assert await bot.terminate() == 0

    wipe(bot.folder)
    copy.rename(bot.database)
    await bot.start()
    await plays_on_from(log, world, bot, party)


@pytest.mark.skipif(not shutil.which("litestream"), reason="Litestream is not installed")
async def test_litestream_carries_a_match_across_a_wiped_disk(world, bot, tmp_path):
    replica = tmp_path / "replica"
    recipe = ["litestream", "replicate", "-restore-if-db-not-exists"]
    recipe += ["-exec", shlex.join(bot.command_line())]
    recipe += [bot.database, replica.as_uri()]
    await bot.start(recipe, DYNO="worker.1")
    # Litestream opens the database a second after it starts, and until then copies nothing on exit.
    await until(lambda: any(replica.rglob("*.ltx")))
    party = await long_match(world, bot)
    log = stored_log(bot, party)
    assert await bot.terminate() == 0
    assert DATA_LOSS_WARNING not in bot.log

    wipe(bot.folder)
    await bot.start(recipe, DYNO="worker.1")

    await plays_on_from(log, world, bot, party)
    assert DATA_LOSS_WARNING not in bot.log

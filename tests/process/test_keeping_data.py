"""The database outlives its process, its file and its disk."""

import shlex
import shutil

import pytest

from tests.loopback.process import until
from tests.process.playing import harm_done, long_match, play_a_move, soon, stored_log


def wipe(folder):
    shutil.rmtree(folder)
    folder.mkdir()


async def plays_on_from(log, world, bot, party):
    assert stored_log(bot, party) == log
    assert (await play_a_move(bot, party))[: len(log)] == log
    assert harm_done(world, bot) == {}


async def test_a_running_bot_admits_a_backup_but_no_second_bot(world, bot, tmp_path):
    await bot.start()
    party, copy = await long_match(world, bot), tmp_path / "copy.db"
    log = stored_log(bot, party)

    (backup_status, _), (status, refusal) = await soon(bot.run("backup", copy), bot.run("run"))

    assert (backup_status, status) == (0, 1)
    assert refusal.startswith("bendomino: Another Bendomino process is already using")
    assert world.gateway.heard["identify"] == 1
    assert await bot.terminate() == 0

    wipe(bot.folder)
    assert (await bot.run("restore", copy))[0] == 0
    await bot.start()
    await plays_on_from(log, world, bot, party)


async def test_the_bot_backs_itself_up_and_keeps_its_files_private(bot):
    (bot.folder / ".env").touch(0o644)
    bot.migrated = None
    bot.setup = bot.setup._replace(tuning={"first_backup_seconds": 0.1})
    await bot.start()
    await until(lambda: any(bot.folder.glob("bendomino-db-backups/2*.db")))
    kept = [*bot.folder.glob("bendomino?db*"), *bot.folder.glob("*/2*.db"), bot.folder / ".env"]
    assert len(kept) == 7
    assert [path for path in kept if path.stat().st_mode & 0o077] == []


@pytest.mark.skipif(not shutil.which("litestream"), reason="Litestream is not installed")
async def test_litestream_carries_a_match_across_a_wiped_disk(world, bot, tmp_path):
    replica = tmp_path / "replica"
    recipe = ["litestream", "replicate", "-restore-if-db-not-exists"]
    recipe += ["-exec", shlex.join(bot.command_line())]
    recipe += [bot.database, replica.as_uri()]
    await bot.start(recipe, FLY_APP_NAME="club")
    # Litestream opens the database a second after it starts, and until then copies nothing on exit.
    await until(lambda: any(replica.rglob("*.ltx")))
    party = await long_match(world, bot)
    log = stored_log(bot, party)
    assert await bot.terminate() == 0

    wipe(bot.folder)
    await bot.start(recipe, FLY_APP_NAME="club")

    await plays_on_from(log, world, bot, party)

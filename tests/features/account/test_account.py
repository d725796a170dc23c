from pathlib import Path

from bot.storage.schema import metadata
from bot.tables.registry import Registry
from tests.e2e.messages import answer, moves, said, text
from tests.features.practice.test_practice import solve


async def forget(world, player):
    question = answer(await world.command(player, "forget"))
    return await world.tap(player, question, "Delete my data")


async def test_text_mode_plays_a_match_without_pictures(bobs_turn):
    world = bobs_turn
    settings = answer(await world.command(world.bob, "settings"))
    await world.tap(world.bob, settings, "Turn text mode on")
    panel = world.dm(world.bob)
    assert not panel.attachments
    assert "End A shows 6 and has room to bend either way." in text(panel)
    assert "Your tiles: 0-6, 1-1, 1-2, 1-3, 1-4, 1-6, 2-6" in text(panel)
    assert "2-6 B bends left and leaves a 2." in text(panel)
    assert "**Ann** · 0 points · 6 tiles" in text(panel)
    assert world.dm(world.ann).attachments
    await world.restart()
    while "Round 1 is over" not in text(world.dm(world.bob)):
        await world.move(world.ann, world.bob)
        assert not world.dm(world.bob).attachments
    assert " holds " in text(world.dm(world.bob))
    assert not answer(await world.command(world.bob, "puzzle")).attachments


async def test_forget_asks_first(world):
    await world.quick_match(world.ann, world.bob)
    question = answer(await world.command(world.ann, "forget"))
    await world.tap(world.ann, question, "Cancel")
    assert "**Ann**" in said(await world.command(world.bob, "leaderboard"))


async def test_forget_leaves_no_trace_and_keeps_the_others_whole(world):
    leaver = world.member("Zebedee")
    await world.quick_match(leaver, world.bob)
    await leaver.user.slash("bendomino solo")
    await world.command(leaver, "settings", alerts=False)
    await solve(world, leaver)
    await world.lobby(leaver, world.cy, channel=(lobby := world.new_channel()))
    await world.begin(leaver, world.bob, target=1)
    bobs_stats = said(await world.command(world.bob, "stats"))

    await forget(world, leaver)

    assert said(await world.command(world.bob, "stats")) == bobs_stats
    assert "A former player" in said(await world.command(world.bob, "history"))
    assert "A former player" in text(world.table())
    assert "Cy (host)" in text(world.table(lobby))
    assert moves(world.dm(leaver)) == []
    await world.play_out(world.bob)
    assert "Bob won" in text(world.table())
    assert "Zebedee" not in said(await world.command(world.bob, "leaderboard"))
    ids = {leaver.id, leaver.user.dm_channel.id}
    for table in metadata.tables:
        assert not any(ids & set(row) for row in world.sql(f"SELECT * FROM {table}")), table
    assert not any(b"Zebedee" in file.read_bytes() for file in Path().glob("*.db*"))  # noqa: ASYNC240


async def test_forget_drops_only_that_persons_tables_from_memory(world):
    await world.quick_match(world.ann, world.bob)
    await world.begin(world.cy, world.dee)
    registry = world.env.bot.parts.get(Registry)
    anns, others = await registry.get(1), await registry.get(2)
    assert anns.info.seats[0].name == "Ann"
    await forget(world, world.ann)
    assert (await registry.get(1)).info.seats[0].name == ""
    assert await registry.get(2) is others


async def test_a_fourth_forget_in_a_day_is_refused_and_changes_nothing(world):
    for _ in range(3):
        await forget(world, world.ann)
    await world.lobby(world.ann, world.bob)
    assert "try again" in said(await forget(world, world.ann))
    assert "Ann (host)" in text(world.table())
    await forget(world, world.bob)
    assert "Bob" not in text(world.table())

import pytest

from bot.tables import admission
from tests.e2e.messages import answer, labels, moves, said, text


async def test_lobby_taps_that_make_no_sense_are_explained(world):
    await world.lobby(world.ann)
    lobby = world.table()
    assert labels(lobby) == ["Join", "Leave", "Start", "Rules", "Add computer"]
    assert "already have a seat" in said(await world.tap(world.ann, lobby, "Join"))
    assert "needs two players" in said(await world.tap(world.ann, lobby, "Start"))
    assert "no seat" in said(await world.tap(world.bob, lobby, "Leave"))
    assert "has not started" in said(await world.command(world.ann, "hand"))
    assert "already has a lobby" in said(await world.command(world.bob, "start"))
    for player in (world.bob, world.cy, world.dee):
        await world.tap(player, lobby, "Join")
    assert "Only the host" in said(await world.tap(world.bob, lobby, "Start"))
    assert "four seats are taken" in said(await world.tap(world.member("Eve"), lobby, "Join"))
    assert world.status() == "lobby"


async def test_the_host_can_pick_a_shorter_match(world):
    offered = await world.ann.autocomplete(world.channel, "bendomino start", "target", "75")
    assert [choice["value"] for choice in offered] == [75, 30, 50, 100]
    await world.lobby(world.ann, world.bob)
    assert "Only the host" in said(await world.choose(world.bob, world.table(), "30"))
    await world.choose(world.ann, world.table(), "30")
    assert "First to 30" in text(world.table())


async def test_out_of_turn_and_outsiders_change_nothing(bobs_turn):
    world = bobs_turn
    assert "not your turn" in said(await world.command(world.ann, "play", move="draw"))
    assert "no seat" in said(await world.command(world.cy, "play", move="draw"))
    assert "no seat" in said(await world.tap(world.cy, world.table(), "My hand"))
    assert len(world.log()) == 1


async def test_an_old_button_changes_nothing_and_its_panel_catches_up(bobs_turn):
    world = bobs_turn
    old = answer(await world.tap(world.bob, world.table(), "My hand"))
    await world.restart()
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    await world.tap(world.ann, world.dm(world.ann), "0-2 B")
    log = world.log()

    assert "earlier move" in said(await world.tap(world.bob, old, "0-6 A"))
    assert world.log() == log
    assert moves(old) == moves(world.dm(world.bob)) != []


@pytest.mark.parametrize("second", ["2-6 B", "0-6 A", "Draw"])
async def test_two_taps_at_once_make_one_move(bobs_turn, second):
    world = bobs_turn
    panel = world.dm(world.bob)
    taps = ("2-6 B", second)
    results = await world.race(*((world.bob, panel, label) for label in taps))
    (lost,) = (at for at, result in enumerate(results) if result.followups)
    assert "nothing changed" in said(results[lost])
    chosen = [move.lower() for move, cause in world.log() if cause == "chosen"]
    assert chosen == [taps[1 - lost].lower()]


async def test_two_people_race_for_the_last_seat(world):
    await world.lobby(world.ann, world.bob, world.cy)
    lobby, eve = world.table(), world.member("Eve")
    _, loser = await world.race((world.dee, lobby, "Join"), (eve, lobby, "Join"))
    assert "four seats are taken" in said(loser)
    assert "Dee" in text(world.table())


async def test_taps_that_race_with_start_do_not_touch_the_match(world):
    await world.lobby(world.ann, world.bob)
    lobby = world.table()
    _, *late = await world.race(
        (world.ann, lobby, "Start"), (world.ann, lobby, "Start"), (world.cy, lobby, "Join")
    )
    assert all("already started" in said(result) for result in late)
    assert len(world.log()) == 1
    assert world.sql("SELECT away FROM seats") == [(0,), (0,)]


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("view_channel", "View Channel"),
        ("send_messages", "Send Messages"),
        ("embed_links", "Embed Links"),
        ("attach_files", "Attach Files"),
    ],
)
async def test_start_names_a_missing_permission(world, permission, name):
    channel = world.new_channel(**{permission: False})
    for command in ("start", "solo"):
        assert f"**{name}**" in said(await world.command(world.ann, command, channel))
    assert world.sql("SELECT * FROM matches") == []


async def test_the_bot_asks_for_little(world, caplog):
    intents = world.env.bot.intents
    assert [intents.members, intents.presences, intents.message_content] == [False] * 3
    caplog.set_level("INFO")
    await world.restart()
    assert "scope=bot+applications.commands&permissions=274877959168" in caplog.text


@pytest.mark.tuning(tables_per_server=11)
async def test_limits_on_open_tables(world):
    for _ in range(admission.TABLES_PER_PERSON):
        await world.lobby(world.ann, channel=world.new_channel())
    assert "at 10 tables" in said(await world.command(world.ann, "solo"))
    await world.lobby(world.bob)
    assert "at 10 tables" in said(await world.tap(world.ann, world.table(), "Join"))
    assert "open tables" in said(await world.command(world.cy, "start", world.new_channel()))


async def test_commands_with_no_match_say_what_to_do(world):
    for command in ("hand", "table", "leave", "stop"):
        assert "/bendomino start" in said(await world.command(world.ann, command))
    assert "/bendomino solo" in said(await world.ann.user.slash("bendomino start"))

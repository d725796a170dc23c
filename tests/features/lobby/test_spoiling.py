import pytest

from tests.e2e.messages import answer, said, text


async def exclude(world, person):
    manager = world.member("Manager", manage_guild=True)
    card = answer(await manager.slash(world.channel, "bendomino-admin exclude", player=person))
    await world.tap(manager, card, "Exclude")


async def test_opening_and_leaving_over_and_over_leaves_nothing_and_is_limited(world):
    for _ in range(12):
        await world.lobby(world.ann)
        await world.tap(world.ann, world.table(), "Leave")
    for command in ("start", "solo"):
        assert "try again <t:" in said(await world.command(world.ann, command))
    assert world.posts() == []
    await world.ann.user.slash("bendomino solo")
    assert world.status() == "playing"
    await world.env.advance_time(301)
    await world.lobby(world.ann)
    assert "Ann (host)" in text(world.table())


@pytest.mark.parametrize("how", ["stop", "moderator", "forget", "solo", "after a restart"])
async def test_however_a_table_closes_unplayed_it_leaves_nothing(world, how):
    await world.command(world.ann, "solo" if how == "solo" else "start")
    if how == "after a restart":
        await world.restart()
    if how == "forget":
        await world.tap(world.ann, answer(await world.command(world.ann, how)), "Delete my data")
    else:
        closer = world.member("Mod", manage_messages=True) if how == "moderator" else world.ann
        told = said(await world.command(closer, "stop"))
        assert ("lobby has closed" in told) == (how != "solo")
    assert world.posts() == []


async def test_a_lobby_in_its_own_thread_leaves_no_pointer_and_archives_it(world, monkeypatch):
    def as_discord_does(event, payload, emit=world.env.backend.emit):
        """simcord leaves the thread out of the message that says it was started."""
        if event == "MESSAGE_CREATE" and payload["type"] == 18:
            thread_id = world.env.backend.guilds[world.guild.id].thread_ids[-1]
            payload = {**payload, "message_reference": {"channel_id": str(thread_id)}}
        emit(event, payload)

    monkeypatch.setattr(world.env.backend, "emit", as_discord_does)
    # simcord wants Manage Channels for what Discord lets the starter of a thread do.
    channel = world.new_channel(create_public_threads=True, manage_channels=True)
    manager = world.member("Manager", manage_guild=True)
    await manager.slash(channel, "bendomino-admin threads", on=True)
    await world.command(world.ann, "start", channel)
    assert "Go there to join" in text(world.table(channel))
    await world.restart()
    await world.command(world.ann, "leave", channel)
    assert world.posts(channel) == []
    (thread_id,) = world.env.backend.guilds[world.guild.id].thread_ids
    assert world.env.backend.channels[thread_id].thread_metadata.archived


async def test_start_beside_a_lobby_says_how_to_join_or_close_it(world):
    await world.lobby(world.ann)
    assert "already has a lobby" in said(await world.command(world.bob, "start"))


async def test_an_exclusion_empties_the_persons_seats_in_lobbies_and_nowhere_else(world):
    alone, begun, full = (world.new_channel() for _ in range(3))
    await world.lobby(world.bob, world.ann)
    await world.lobby(world.bob, channel=alone)
    await world.begin(world.ann, world.bob, channel=begun)
    await world.lobby(world.ann, world.bob, world.cy, world.dee, channel=full)
    await exclude(world, world.bob)
    assert "Ann (host)" in text(world.table())
    assert "no seat" in said(await world.tap(world.bob, world.table(), "Start"))
    assert world.posts(alone) == []
    await world.env.advance_time(31)
    seated = (
        "SELECT status FROM matches JOIN seats ON id = match_id WHERE name = 'Bob' AND NOT away"
    )
    assert world.sql(seated) == [("playing",)]
    assert "Tap **Join**" in text(world.table(full))


async def test_an_exclusion_that_a_kill_left_unheard_still_holds_at_the_start(world):
    await world.lobby(world.bob, world.ann)
    world.sql("INSERT INTO exclusions VALUES (?, ?)", world.guild.id, world.bob.id)
    assert "no seat" in said(await world.tap(world.bob, world.table(), "Start"))
    assert world.status() == "lobby"

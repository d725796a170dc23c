import io
import re

import discord
import pytest
from PIL import Image

from bot.engine.record import replay
from tests.e2e.messages import alts, answer, labels, moves, parts, said, text
from tests.e2e.world import ANN_OPENS


@pytest.mark.parametrize("count", [2, 3, pytest.param(4, marks=pytest.mark.unabridged)])
@pytest.mark.long
async def test_a_whole_match_to_100(world, count):
    players = [world.ann, world.bob, world.cy, world.dee][:count]
    await world.begin(*players)
    await world.play_out(*players)

    record, match = await world.exported(world.ann)
    assert max(match.scores) >= 100
    assert record["seats"] == [player.name for player in players]
    winner = players[match.winners[0]]
    assert f"{winner.name} won the match" in text(world.table())
    won = sum(each.outcome.winners == match.winners for each in match.rounds)
    assert f"{winner.name} won {won} of {len(match.rounds)} rounds" in text(world.table())
    assert len(world.posts()) == 1
    for player in players:
        (panel,) = player.user.dm_channel.history()
        assert f"{winner.name} won the match" in text(panel)
    board = said(await world.command(winner, "leaderboard"))
    assert re.search(rf"1\\. \*\*{winner.name}\*\*.*\n-# 1 win · 1 match · 100%", board)
    assert f"100% · {max(match.scores)} points" in board


async def test_closed_dms_play_through_my_hand_and_are_told_once(world):
    world.close_dms(world.bob)
    await world.begin(world.ann, world.bob, target=30)
    await world.tap(world.bob, world.table(), "My hand")
    await world.play_out(world.ann, world.bob)

    told = [m for m in world.channel.history(viewer=world.bob) if "cannot send you DMs" in text(m)]
    assert [message.flags.ephemeral for message in told] == [True]
    path = f"/channels/{world.bob.user.dm_channel.id}/messages"
    assert sum(request.path == path for request in world.env.http_requests) == 1
    assert world.status() == "finished"


async def test_two_channels_at_once_with_one_person_at_both(world):
    other = world.new_channel()
    tables = {world.channel: (world.ann, world.bob), other: (world.ann, world.cy)}
    for channel, players in tables.items():
        await world.begin(*players, channel=channel, target=10)
    assert "Table 2" in labels(answer(await world.ann.user.slash("bendomino hand")))
    while playing := [channel for channel in tables if not world.is_over(channel)]:
        for channel in playing:
            await world.move(*tables[channel], channel=channel)

    for channel, players in tables.items():
        record, _ = await world.exported(world.ann, channel)
        assert record["seats"] == [player.name for player in players]
        link = world.dm(world.ann, channel).components[-1].children[-1].url
        assert link == f"https://discord.com/channels/{world.guild.id}/{channel.id}"


@pytest.mark.parametrize("kind", ["thread", "forum post"])
async def test_a_match_in_a_thread(world, kind):
    if kind == "thread":
        parent = world.new_channel(create_public_threads=True)
        await world.env.bot.get_channel(parent.id).create_thread(
            name="game", type=discord.ChannelType.public_thread
        )
    else:
        parent = world.guild.create_forum_channel("forum")
        await world.env.bot.get_channel(parent.id).create_thread(name="game", content="Play?")
    (thread,) = parent.threads
    await world.quick_match(world.ann, world.bob, channel=thread)
    assert "won the match" in text(world.table(thread))


@pytest.mark.only_on("sqlite")
@pytest.mark.unabridged
async def test_each_move_brings_a_new_picture_with_alt_text(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob)
    before = await world.table().attachments[0].read()
    assert moves(world.dm(world.bob)) == [
        *("0-6 A", "0-6 B", "1-6 A", "1-6 B", "2-6 A", "2-6 B"),
        "Draw",
    ]
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")

    after = await world.table().attachments[0].read()
    assert after != before
    assert Image.open(io.BytesIO(after)).format == "PNG"
    (alt,) = alts(world.table())
    assert "End A shows 6" in alt
    assert "End B shows 2" in alt
    assert "Last move: seat 2 laid 2-6 at B." in alt
    assert "Bob laid 2-6 at B." in text(world.dm(world.ann))


async def test_a_tile_that_matches_but_does_not_fit_is_explained(world, dealer):
    dealer.stack("6-6 2-4 0-0 0-1 0-2 0-3 0-4  4-6 1-2 2-5 1-1 1-3 1-4 1-5")
    await world.begin(world.ann, world.bob)
    await world.tap(world.bob, world.dm(world.bob), "4-6 B")
    await world.tap(world.ann, world.dm(world.ann), "2-4 B")
    panel = world.dm(world.bob)
    assert moves(panel) == ["2-5 B", "Draw"]
    assert "1-2 would match at B, but bending left runs into the chain" in text(panel)
    assert "would run into the chain" in said(await world.command(world.bob, "play", move="1-2 B"))


async def test_the_bot_passes_for_a_player_whose_drawn_tile_cannot_be_laid(world, dealer):
    dealer.stack(f"{ANN_OPENS} 2-2")
    await world.draw_by_hand(world.ann)
    await world.begin(world.ann, world.bob)
    await world.tap(world.bob, world.dm(world.bob), "Draw")
    assert "You drew 2-2, which could not be laid, so I passed" in text(world.dm(world.bob))
    assert "Bob drew a tile and passed." in text(world.table())
    assert world.on_turn(world.ann, world.bob) is world.ann


async def test_a_drawn_tile_may_be_laid_or_kept(world, dealer):
    dealer.stack(f"{ANN_OPENS} 5-6")
    await world.begin(world.ann, world.bob)
    await world.tap(world.bob, world.dm(world.bob), "Draw")
    assert moves(world.dm(world.bob)) == ["5-6 A", "5-6 B", "Pass"]
    await world.tap(world.bob, world.dm(world.bob), "Pass")
    assert "Bob drew a tile and passed." in text(world.table())


async def test_a_round_stays_readable_while_the_next_is_dealt(world):
    players = (world.ann, world.bob)
    await world.begin(*players, target=500)
    while "round 2" not in text(world.table()):
        await world.move(*players)
    for message in (world.table(), world.dm(world.ann), world.dm(world.bob)):
        # In the last text, which is the one beside the buttons.
        assert re.search(r"Round 1 is over.\*\* \w+ laid \d-\d", parts(message, 10)[-1]["content"])
        assert len(message.attachments) == 2
    shown = set(text(world.table()).splitlines())
    while "Last round" not in labels(world.table()):
        await world.move(*players)
    again = said(await world.tap(world.cy, world.table(), "Last round"))
    assert "Round 1 is over" in again
    assert set(again.splitlines()) <= shown


async def test_typed_moves_and_their_autocomplete(world, dealer):
    dealer.stack(ANN_OPENS)
    await world.begin(world.ann, world.bob)

    async def offered(player, typed):
        choices = await player.autocomplete(world.channel, "bendomino play", "move", typed)
        return [choice["value"] for choice in choices]

    assert len(await offered(world.bob, "")) == 7
    assert await offered(world.bob, "6-2") == ["2-6 A", "2-6 B"]
    assert await offered(world.bob, "1-6 a") == ["1-6 A"]
    assert await offered(world.ann, "") == await offered(world.cy, "") == []
    for typed, reason in {
        "banana": "cannot read that",
        "2-6": "more than one place",
        "5-6 A": "do not hold",
        "1-1 A left": "does not have that end's number",
        "2-6 A right": "bends the other way",
        "pass": "draw one first",
    }.items():
        assert reason in said(await world.command(world.bob, "play", move=typed))
    assert len(world.log()) == 1
    await world.bob.user.slash("bendomino play", move="6-2 b left")
    assert world.log()[-1] == ("2-6 B", "chosen")
    await world.command(world.ann, "play", move="0-2")
    assert world.log()[-1] == ("0-2 B", "chosen")


async def test_export_never_gives_a_running_match(world):
    players = (world.ann, world.bob)
    await world.begin(*players, target=1)
    assert "No match has finished" in said(await world.command(world.ann, "export"))
    await world.play_out(*players)
    finished, _ = await world.exported(world.cy)
    await world.begin(*players)
    assert (await world.exported(world.ann))[0] == finished
    assert replay(finished).is_over


async def test_a_buried_table_moves_to_the_bottom(world):
    players = (world.ann, world.bob)
    await world.begin(*players)
    first = world.table()
    await world.cy.send(world.channel, "good luck")
    await world.move(*players)
    assert world.table().id == first.id
    for _ in range(6):
        await world.cy.send(world.channel, "chat")
    await world.move(*players)
    (second,) = world.posts()
    assert world.channel.last_message.id == second.id != first.id
    await world.command(world.cy, "table")
    (third,) = world.posts()
    await world.move(*players)
    assert [message.id for message in world.posts()] == [third.id] != [second.id]


async def test_rules_are_short_and_have_a_picture(world):
    rules = answer(await world.command(world.cy, "rules"))
    assert len(text(rules)) < 1300
    assert "unofficial" in text(rules)
    assert "right when the numbers go up" in alts(rules)[0]

import gc
import threading

import discord
import pytest
import sqlalchemy as sa

from bot.chat.matches.match_messages import MatchMessages
from bot.features.play import cards
from bot.features.play import table_card as table_cards
from bot.storage.database import Database
from bot.tables import turns
from bot.tables.clock import Clock
from bot.tables.registry import Registry
from tests.e2e.messages import answer, labels, moves, said, text

TOKENS_EXPIRE = 16 * 60


async def bob_moves(world):
    return await world.tap(world.bob, world.dm(world.bob), "2-6 B")


async def test_old_buttons_carry_on_after_a_restart(world):
    await world.lobby(world.ann, target=1)
    await world.restart()
    await world.tap(world.bob, world.table(), "Join")
    await world.tap(world.ann, world.table(), "Start")
    await world.move(world.ann, world.bob)
    await world.restart()
    await world.play_out(world.ann, world.bob)
    await world.restart()
    assert len(world.posts()) == len(world.ann.user.dm_channel.history()) == 1
    assert world.sql("SELECT count(*) FROM results") == [(2,)]


async def test_buttons_work_after_every_token_has_expired(world):
    await world.begin(world.ann, world.bob, pace="slow")
    player = world.on_turn(world.ann, world.bob)
    panel = answer(await world.tap(player, world.table(), "My hand"))
    await world.env.advance_time(TOKENS_EXPIRE)
    before = text(panel), text(world.table())
    await world.tap(player, panel, moves(panel)[0])
    assert text(panel) != before[0]
    assert text(world.table()) != before[1]


async def test_a_token_that_discord_rejects_gives_way_to_an_ordinary_edit(bobs_turn):
    bobs_turn.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027, times=None)
    await bob_moves(bobs_turn)
    assert "Bob laid 2-6" in text(bobs_turn.table())
    assert "You laid 2-6" in text(bobs_turn.dm(bobs_turn.bob))


@pytest.mark.parametrize("status", [429, 502, 503])
@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_a_failed_edit_heals_by_itself(bobs_turn, status):
    bobs_turn.env.inject_error("PATCH", "*", status=status, times=3)
    await bob_moves(bobs_turn)
    assert "Bob laid 2-6" not in text(bobs_turn.table())
    await bobs_turn.env.advance_time(26)
    assert "Bob laid 2-6" in text(bobs_turn.table())
    assert moves(bobs_turn.dm(bobs_turn.ann))


@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_what_was_never_shown_is_shown_after_a_restart(world):
    await world.begin(world.ann, world.bob, pace="slow")
    before = text(world.table())
    world.env.inject_error("PATCH", "*", status=503, times=None)
    await world.move(world.ann, world.bob)
    world.env.backend.faults.clear()
    assert text(world.table()) == before
    await world.restart()
    assert text(world.table()) != before


async def test_a_move_counts_even_if_its_acknowledgement_fails(bobs_turn):
    world = bobs_turn
    world.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await world.bob.user.click(world.dm(world.bob), label="2-6 B")
    assert "You laid 2-6" in text(world.dm(world.bob))


async def test_an_acknowledgement_that_arrived_twice_still_counts(bobs_turn, monkeypatch):
    defer = discord.InteractionResponse.defer

    async def sent_again(response, **options):
        await defer(discord.InteractionResponse(response._parent), **options)
        await defer(response, **options)

    monkeypatch.setattr(discord.InteractionResponse, "defer", sent_again)
    await bobs_turn.command(bobs_turn.ann, "stop")
    assert "no seat" in said(await bobs_turn.tap(bobs_turn.cy, bobs_turn.table(), "Stop match"))


async def test_a_deleted_table_or_panel_is_posted_again(bobs_turn):
    world = bobs_turn
    await world.restart()
    for message in (world.table(), world.dm(world.bob)):
        world.env.backend.delete_message(message.channel.id, message.id)
        await world.env.settle()
    assert "Bob** to play" in text(world.table())
    await bob_moves(world)
    assert len(world.posts()) == len(world.bob.user.dm_channel.history()) == 1


async def test_the_bot_does_not_fight_something_that_deletes_every_post(bobs_turn):
    world, deleted = bobs_turn, 0
    while world.posts() and deleted < 20:
        world.env.backend.delete_message(world.channel.id, world.table().id)
        await world.env.settle()
        deleted += 1
    assert deleted == 7
    await bob_moves(world)
    assert "Bob laid 2-6" in text(world.table())


async def test_a_deletion_that_the_bot_missed_is_found_at_the_next_edit(bobs_turn):
    world = bobs_turn
    for message in (world.table(), world.dm(world.ann)):
        del world.env.backend.messages[message.channel.id][message.id]
    await bob_moves(world)
    assert "Bob laid 2-6" in text(world.table())
    assert moves(world.dm(world.ann))


async def test_dms_that_close_mid_match_are_not_tried_again(bobs_turn):
    world = bobs_turn
    world.close_dms(world.ann)
    await bob_moves(world)
    history = world.channel.history(viewer=world.ann)
    (notice,) = (message for message in history if "cannot send you DMs" in text(message))
    hand = answer(await world.tap(world.ann, notice, "My hand"))
    await world.restart()
    sent = len(world.env.http_requests)
    await world.tap(world.ann, hand, "0-2 B")
    dm = str(world.ann.user.dm_channel.id)
    assert not any(dm in request.path for request in world.env.http_requests[sent:])
    assert "Ann laid 0-2" in text(world.table())


@pytest.mark.long
@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_a_notice_that_a_crash_left_in_doubt_is_repeated_before_any_dm_is_tried(world):
    world.close_dms(world.bob)
    await world.lobby(world.ann, world.bob)
    await world.restart()
    world.env.inject_error("POST", f"/channels/{world.channel.id}/*", status=503, times=None)
    await world.tap(world.ann, world.table(), "Start")
    await world.env.bot.close()
    world.env.backend.faults.clear()
    sent = len(world.env.http_requests)

    await world.restart()
    await world.restart()

    requests, dms = world.env.http_requests[sent:], world.bob.user.dm_channel
    assert not [each for each in requests if str(dms.id) in each.path]
    assert sum("cannot send you DMs" in str(each.json) for each in requests) == 1


@pytest.mark.long
@pytest.mark.tuning(message_retry_seconds=(25,))
async def test_a_hand_that_a_crash_left_in_doubt_is_repeated_at_once_with_its_nonce(bobs_turn):
    world, hand = bobs_turn, bobs_turn.dm(bobs_turn.bob)
    path = f"/channels/{hand.channel.id}/messages"
    world.env.inject_error("POST", path, status=503, times=None)
    del world.env.backend.messages[hand.channel.id][hand.id]
    await world.tap(
        world.bob, answer(await world.tap(world.bob, world.table(), "My hand")), "2-6 B"
    )
    await world.env.bot.close()
    world.env.backend.faults.clear()
    in_doubt = [each for each in world.env.http_requests if each.path == path][-1]
    sent = len(world.env.http_requests)

    await world.restart()

    requests = world.env.http_requests[sent:]
    repeat = next(each for each in requests if each.path.startswith(path))
    assert (repeat.method, repeat.json["nonce"]) == ("POST", in_doubt.json["nonce"])
    assert "/users/@me/channels" not in [each.path for each in requests]
    await world.restart()
    assert len(world.bob.user.dm_channel.history()) == 1


async def test_a_panel_in_closed_dms_still_answers_its_taps(bobs_turn):
    world = bobs_turn
    world.close_dms(world.ann)
    await bob_moves(world)
    await world.tap(world.ann, world.dm(world.ann), "Refresh")
    await world.tap(world.ann, world.dm(world.ann), "0-2 B")
    assert "You laid 0-2" in text(world.dm(world.ann))


async def test_a_panel_overwritten_by_a_late_edit_heals_at_the_next_tap(bobs_turn):
    world = bobs_turn
    stored = world.env.backend.get_message(world.bob.user.dm_channel.id, world.dm(world.bob).id)
    old = stored.components
    await bob_moves(world)
    stored.components = old
    assert "earlier move" in said(await bob_moves(world))
    assert "You laid 2-6" in text(world.dm(world.bob))


@pytest.mark.parametrize(("status", "code", "is_new"), [(400, 50083, True), (429, 30046, False)])
async def test_an_archived_thread_gets_a_new_message_and_an_old_one_waits(
    bobs_turn, status, code, is_new
):
    world, before = bobs_turn, bobs_turn.table().id
    await world.restart()
    world.env.inject_error("PATCH", f"/channels/{world.channel.id}/*", status=status, code=code)
    await bob_moves(world)
    (table,) = world.posts()
    assert "Bob laid 2-6" in text(table)
    assert (table.id != before) == is_new


async def test_an_archived_thread_gets_a_new_message_when_its_token_is_refused(bobs_turn):
    world, before = bobs_turn, bobs_turn.table().id
    by_token = [each.path for each in world.env.http_requests if "/webhooks/" in each.path]
    for path in (by_token[-1], f"/channels/{world.channel.id}/*"):
        world.env.inject_error("PATCH", path, status=400, code=50083)
    await bob_moves(world)
    (table,) = world.posts()
    assert "Bob laid 2-6" in text(table)
    assert table.id != before


async def test_too_many_threads_is_explained_to_whoever_opens_a_table(world):
    world.sql(f"INSERT INTO servers (guild_id, own_thread) VALUES ({world.guild.id}, true)")
    channel = world.new_channel(create_public_threads=True)
    world.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    assert "active threads" in said(await world.command(world.ann, "start", channel))


async def test_a_finished_match_leaves_memory(world):
    await world.quick_match(world.ann, world.bob)
    gc.collect()
    # By exact type: isinstance would wake every lazy proxy in the process.
    held = [each for each in gc.get_objects() if type(each) is MatchMessages]
    registry = world.env.bot.parts.get(Registry)
    assert not [each for each in held if registry in vars(each).values()]


@pytest.mark.tuning(database_busy_seconds=0.05)
async def test_a_locked_database_refuses_the_move_and_loses_nothing(bobs_turn, place):
    world = bobs_turn
    with place.locked():
        assert "database is locked" in said(await bob_moves(world))
        assert "Bob laid" not in text(world.table())
    await bob_moves(world)
    assert world.log()[1:] == [("2-6 B", "chosen")]


@pytest.mark.only_on("sqlite")
async def test_a_full_disk_refuses_the_move_and_loses_nothing(bobs_turn):
    world = bobs_turn
    # SQLite reports its page limit exactly as it does a full disk.
    world.sql("CREATE TABLE ballast (data)")
    world.sql(
        """CREATE TRIGGER grow AFTER INSERT ON log
           BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END"""
    )
    stored = world.env.bot.parts.get(Database)
    await stored.write(sa.text("PRAGMA max_page_count = 1"))
    assert "disk is full" in said(await bob_moves(world))
    await world.env.advance_time(121)
    assert len(world.log()) == 1
    await stored.write(sa.text("PRAGMA max_page_count = 100000"))
    await world.env.advance_time(60)
    await bob_moves(world)
    assert world.log()[1:] == [("2-6 B", "chosen")]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE log SET text = '6-6 nonsense' WHERE match_id = 1",
        "INSERT INTO log VALUES (1, 1, '5-5 A left', 'chosen')",
        "DELETE FROM log WHERE match_id = 1",
        "DELETE FROM seats WHERE match_id = 1",
        "UPDATE matches SET rules = '[' WHERE id = 1",
        "UPDATE matches SET pace = 'brisk' WHERE id = 1",
    ],
)
async def test_one_unreadable_match_does_not_stop_the_others(bobs_turn, damage, errors):
    world, other = bobs_turn, bobs_turn.new_channel()
    await world.begin(world.cy, world.dee, channel=other)
    world.sql(damage)
    await world.restart()
    assert "damaged" in said(await bob_moves(world))
    await world.move(world.cy, world.dee, channel=other)
    await world.lobby(world.ann)
    assert world.status() == "lobby"
    logged = errors()
    assert logged
    assert all("match 1" in line and "6-6" not in line for line in logged)


async def test_an_unexpected_error_is_logged_with_its_match_and_told(
    bobs_turn, monkeypatch, errors
):
    with monkeypatch.context() as patch:
        patch.setattr(turns, "person_moves", None)
        assert "Something went wrong" in said(await bob_moves(bobs_turn))
    assert errors() == ["Unexpected error in match 1"]
    await bob_moves(bobs_turn)
    assert len(bobs_turn.log()) == 2


def apologies(world):
    return [post for post in world.posts() if "Something went wrong" in post.content]


# The simulator would sit through a shorter delay in real time.
@pytest.mark.tuning(message_retry_seconds=(25, 25, 25))
async def test_an_error_in_showing_is_told_once_and_heals(bobs_turn, monkeypatch, errors):
    with monkeypatch.context() as patch:
        patch.setattr(cards, "table_card", None)
        await bob_moves(bobs_turn)
        await bobs_turn.env.advance_time(26)
    assert errors() == ["Unexpected error showing match 1"] * 2
    (apology,) = apologies(bobs_turn)
    assert "match 1" in apology.content
    assert labels(apology) == ["My hand"]
    await bobs_turn.env.advance_time(26)
    assert "Bob laid 2-6" in text(bobs_turn.table())


@pytest.mark.tuning(clock_retry_seconds=25)
async def test_an_error_in_the_clock_is_told_once_and_heals(bobs_turn, monkeypatch, errors):
    with monkeypatch.context() as patch:
        patch.setattr(Clock, "run_down", None)
        await bobs_turn.env.advance_time(125)
    assert set(errors()) == {"Unexpected error in the clock of match 1"}
    assert len(apologies(bobs_turn)) == 1
    await bobs_turn.env.advance_time(26)
    assert bobs_turn.log()[1][1] == "timeout"


@pytest.mark.only_on("sqlite")
@pytest.mark.unabridged
async def test_a_picture_that_cannot_be_drawn_gives_way_to_words(bobs_turn, monkeypatch, errors):
    monkeypatch.setattr(table_cards, "draw_table", lambda scene: 1 / 0)
    await bob_moves(bobs_turn)
    assert "End B shows 2" in text(bobs_turn.table())
    assert errors() == ["Could not draw match-1-table.png"]


@pytest.mark.only_on("sqlite")
@pytest.mark.unabridged
async def test_pictures_are_drawn_off_the_event_loop(bobs_turn, monkeypatch):
    threads, draw = [], table_cards.draw_table
    monkeypatch.setattr(
        table_cards,
        "draw_table",
        lambda scene: threads.append(threading.current_thread()) or draw(scene),
    )
    await bob_moves(bobs_turn)
    assert threads
    assert threading.main_thread() not in threads


async def test_an_answer_whose_channel_has_gone_is_no_error(bobs_turn, errors):
    world = bobs_turn
    world.env.inject_error("POST", "/interactions/*", status=404, code=10003, times=None)
    await world.bob.click(world.table(), label="My hand")
    assert errors() == []

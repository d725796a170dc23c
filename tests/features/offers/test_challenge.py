import pytest

from tests.e2e.messages import answer, labels, said, text


async def challenge(world, sender, opponent, channel=None, **options):
    await world.command(sender, "challenge", channel, opponent=opponent, **options)
    return world.posts(channel)[-1]


async def refusal(world, sender, opponent, channel=None):
    return said(await world.command(sender, "challenge", channel, opponent=opponent))


def matches(world):
    return world.sql("SELECT status, pace, has_table FROM matches ORDER BY id")


async def test_only_the_opponent_accepts_and_a_restart_notifies_nobody_again(world):
    offer = await challenge(world, world.ann, world.bob, target=50, pace="slow")
    assert "First to 50 · Slow" in text(offer)
    await world.restart(downtime=3600)
    assert "for someone else" in said(await world.tap(world.cy, offer, "Accept"))
    assert "already in" in said(await world.tap(world.ann, offer, "Accept"))
    assert "Only its sender" in said(await world.tap(world.bob, offer, "Withdraw"))
    assert world.pings() == [offer.content]
    assert offer.content.startswith(world.bob.mention)
    _, again = await world.race((world.bob, offer, "Accept"), (world.bob, offer, "Accept"))
    assert "Your tiles" in text(world.panel(world.bob))
    assert "no longer open" not in said(again)
    assert matches(world) == [("playing", "slow", True)]
    assert world.posts() == [world.table()]
    assert "**Ann**" in text(world.table())
    assert "Bob" in text(world.dm(world.ann))
    await world.env.advance_time(3601)
    assert world.sql("SELECT * FROM offer_seats") == []


async def test_in_a_taken_channel_it_is_played_in_the_hands(world):
    await world.lobby(world.cy)
    await world.ann.context_menu(world.channel, "Challenge to Bendomino", world.bob)
    await world.race(*[(world.bob, world.posts()[-1], "Accept")] * 2)
    assert matches(world) == [("lobby", "live", True), ("playing", "live", False)]
    assert "Ann and Bob are playing in private" in text(world.posts()[-1])
    assert labels(world.posts()[-1]) == ["My hand"]
    await world.move(world.ann, world.bob)


async def test_two_who_challenge_each_other_get_one_match(world):
    await challenge(world, world.ann, world.bob)
    other = answer(await world.command(world.bob, "challenge", opponent=world.ann, pace="blitz"))
    assert "other terms" in text(other)
    stats = answer(await world.command(world.bob, "stats", player=world.ann))
    await world.tap(world.bob, stats, "Challenge")
    assert matches(world) == [("playing", "live", True)]
    assert len(world.pings()) == 1


async def test_an_unanswered_challenge_expires_and_the_next_is_silent(world):
    offer = await challenge(world, world.ann, world.bob)
    await world.restart(downtime=901)
    assert (text(world.posts()[0]), labels(world.posts()[0])) == (
        "-# The challenge from Ann has expired.",
        [],
    )
    again = answer(await world.command(world.ann, "challenge", opponent=world.bob))
    assert "no notification" in text(again)
    await world.tap(world.ann, again, "Withdraw")
    assert "was withdrawn" in text(world.posts()[-1])
    assert world.pings() == [offer.content]
    await world.env.advance_time(3601)
    assert world.sql("SELECT * FROM offers") == []
    await challenge(world, world.ann, world.bob)
    assert len(world.pings()) == 2


async def test_a_decline_holds_for_a_while_and_the_setting_for_good(world):
    offer = await challenge(world, world.ann, world.bob)
    declined = answer(await world.tap(world.bob, offer, "Decline"))
    assert "was declined" in text(world.posts()[0])
    await world.restart(downtime=2 * 3600)
    assert "declined a short while ago" in await refusal(world, world.ann, world.bob)
    await world.env.advance_time(3601)
    await challenge(world, world.ann, world.bob)
    assert len(world.pings()) == 2
    assert labels(declined) == ["Turn challenges off"]
    await world.command(world.bob, "settings", challenges=False)
    assert "does not take challenges" in await refusal(world, world.cy, world.bob)


async def test_playing_each_other_ends_a_declines_hold(world):
    await world.tap(world.bob, await challenge(world, world.ann, world.bob), "Decline")
    for opponent in (world.cy, world.bob):
        assert "declined a short while ago" in await refusal(world, world.ann, world.bob)
        await world.env.advance_time(1)
        await world.begin(opponent, world.ann)
        await world.resign(opponent)
    assert "challenges you" in text(await challenge(world, world.ann, world.bob))


async def test_two_blitz_challenges_accepted_at_once_give_their_sender_one_clock(world):
    channels = {each: world.new_channel() for each in (world.bob, world.cy, world.dee)}
    paces = dict(zip(channels, ("blitz", "blitz", "slow"), strict=True))
    bobs, cys, dees = [
        await challenge(world, world.ann, p, channels[p], pace=paces[p]) for p in paces
    ]
    await world.race((world.bob, bobs, "Accept"), (world.cy, cys, "Accept"))
    assert matches(world) == [("playing", "blitz", True)]
    left = [text(world.posts(channels[each])[0]) for each in (world.bob, world.cy)]
    assert "-# The challenge from Ann has expired." in left
    assert "in a live match" in await refusal(world, world.ann, world.member("Eve"))
    await world.tap(world.dee, dees, "Accept")
    assert len(matches(world)) == 2


async def test_withdrawing_at_once_cannot_fill_a_channel(world):
    for number in range(20):
        offer = await challenge(world, world.ann, world.member(f"Member {number}"))
        await world.tap(world.ann, offer, "Withdraw")
    assert "many times in a row" in await refusal(world, world.ann, world.bob)


async def test_challenges_that_cannot_be_sent(world):
    def shut_out(event, payload):
        """Discord says what a chosen member may do in the channel. The simulator does not."""
        if event == "INTERACTION_CREATE":
            payload["data"]["resolved"]["members"][str(world.bob.id)]["permissions"] = "0"

    robot = world.guild.add_member(world.env.create_user("Robot", bot=True))
    assert "cannot challenge yourself" in await refusal(world, world.ann, world.ann)
    assert "A bot cannot" in await refusal(world, world.ann, robot)
    world.env.backend.subscribers.insert(0, shut_out)
    assert "cannot see this channel" in await refusal(world, world.ann, world.bob)
    world.env.backend.subscribers.remove(shut_out)
    for opponent in (world.bob, world.cy, world.dee):
        await challenge(world, world.ann, opponent)
    assert "3 offers open" in await refusal(world, world.ann, world.member("Eve"))
    assert "once accepted by" in await refusal(world, world.ann, world.bob)
    assert len(world.pings()) == 3


@pytest.mark.tuning(tables_per_server=1)
async def test_limits_are_checked_again_and_the_offer_outlives_a_refusal(world):
    offer, other = await challenge(world, world.ann, world.bob), world.new_channel()
    await world.lobby(world.cy, channel=other)
    assert "the most it can have" in said(await world.tap(world.bob, offer, "Accept"))
    await world.command(world.cy, "stop", other)
    await world.tap(world.bob, offer, "Accept")
    assert world.status() == "playing"


async def test_a_kill_between_any_two_writes_doubles_nothing(world):
    """The rows are put back as each kill would have left them."""
    await challenge(world, world.ann, world.bob)
    world.sql("UPDATE offers SET message_id = 0")
    await world.restart()
    offer = await challenge(world, world.ann, world.bob)
    assert len(world.pings()) == 1
    await world.begin(world.ann, world.bob, channel=world.new_channel())
    world.sql("UPDATE matches SET source = 'challenge:' || (SELECT id FROM offers)")
    await world.restart()
    assert offer.id not in [each.id for each in world.posts() if "Accept" in labels(each)]
    assert len(matches(world)) == 1
    world.sql("DELETE FROM offers")
    assert "no longer open" in said(await world.tap(world.bob, world.posts()[0], "Accept"))
    assert labels(world.posts()[0]) == []


async def test_forget_ends_an_offer(world):
    await challenge(world, world.ann, world.bob)
    await challenge(world, world.cy, world.ann)
    await world.tap(world.ann, answer(await world.command(world.ann, "forget")), "Delete my data")
    assert [(text(each), labels(each)) for each in world.posts()] == [
        ("-# The challenge from A former player has expired.", []),
        ("-# The challenge from Cy has expired.", []),
    ]


async def test_where_each_match_has_a_thread_so_has_a_challenge(world):
    channel = world.new_channel(create_public_threads=True, send_messages=False)
    world.sql("INSERT INTO servers (guild_id, own_thread) VALUES (?, true)", world.guild.id)
    await world.tap(world.bob, await challenge(world, world.ann, world.bob, channel), "Accept")
    ((thread_id,),) = world.sql("SELECT channel_id FROM matches WHERE has_table")
    assert f"are playing Bendomino in <#{thread_id}>" in text(world.posts(channel)[0])

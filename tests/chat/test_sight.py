"""What happens in a private channel or thread shows only to its players and its readers."""

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle
from simcord.enums import ChannelType, OverwriteType

from bot.chat.incoming.sight import Sights
from bot.features.tournaments.creating import OPEN_PER_SERVER
from bot.storage.models import Venue
from tests.e2e.messages import answer, labels, parts, said, text
from tests.features.tournaments.night import Night

VIEW = discord.Permissions(view_channel=True).value
HIDDEN = "a channel that you cannot see"


def rule(world, channel, who, *, may_see):
    kind = OverwriteType.ROLE if who.id in world.env.backend.guilds[world.guild.id].roles else None
    allow, deny = (VIEW, 0) if may_see else (0, VIEW)
    overwrite = Overwrite(who.id, OverwriteType.MEMBER if kind is None else kind, allow, deny)
    world.env.backend.set_overwrite(channel.id, overwrite)


async def private_channel(world, *readers):
    channel = world.new_channel()
    rule(world, channel, world.guild.default_role, may_see=False)
    for reader in readers:
        rule(world, channel, reader, may_see=True)
    await world.env.settle()
    return channel


async def thread(world, parent=None, *, private=False, asleep=False):
    kind = ChannelType.PRIVATE_THREAD if private else ChannelType.PUBLIC_THREAD
    backend = world.env.backend
    made = backend.create_thread(
        (parent or world.channel).id, "games", backend.bot_user.id, type=kind, broadcast=not asleep
    )
    made.thread_metadata.archived = asleep
    await world.env.settle()
    return ChannelHandle(world.env, world.guild, made)


def listed(page):
    return [int(option["value"]) for menu in parts(page, 3) for option in menu["options"]]


async def history(world, reader, channel=None, **options):
    return listed(answer(await world.command(reader, "history", channel, **options)))


async def add_match(world, channel, count=1):
    await world.add_finished_matches([[(world.ann.id, 100), (2, 0)]] * count, channel)


def lookups(world):
    paths = (r.path.strip("/").split("/") for r in world.env.http_requests if r.method == "GET")
    return sum(path[0] == "channels" and len(path) == 2 for path in paths)


async def test_history_follows_who_can_see_the_channel_now(world):
    role = world.guild.create_role("Staff")
    staff = world.guild.add_member(world.env.create_user("Staff"), roles=[role])
    secret = await private_channel(world, world.bob, role)
    await add_match(world, world.channel)
    await add_match(world, secret, 7)
    page = answer(await world.command(world.cy, "history"))
    assert (listed(page), labels(page)) == ([1], [])
    assert await history(world, world.cy, player=world.ann) == [1]
    for reader in (world.ann, world.bob, staff, world.member("Admin", administrator=True)):
        assert await history(world, reader) == [8, 7, 6, 5, 4, 3]
    assert "8 wins" in said(await world.command(world.cy, "leaderboard"))

    page = answer(await world.command(world.bob, "history"))
    rule(world, secret, world.bob, may_see=False)
    await world.tap(world.bob, page, "Next")
    assert listed(page) == [1]

    world.env.backend.delete_channel(secret.id)
    assert await history(world, staff) == [1]
    assert len(await history(world, world.ann)) == 6


async def test_threads_follow_their_channel_awake_or_asleep(world):
    secret = await private_channel(world, world.bob)
    places = [
        await thread(world, parent, private=private, asleep=asleep)
        for parent, private in [(None, False), (secret, False), (None, True)]
        for asleep in (False, True)
    ]
    for place in places:
        await add_match(world, place)
    assert await history(world, world.cy) == [2, 1]
    assert await history(world, world.bob) == [4, 3, 2, 1]
    assert await history(world, world.member("Mod", manage_threads=True)) == [6, 5, 2, 1]
    world.env.backend.add_thread_member(places[4].id, world.cy.id)
    assert await history(world, world.cy, places[4]) == [5, 2, 1]
    await world.restart()
    assert await history(world, world.cy) == [2, 1]
    assert lookups(world) == 3


async def test_an_unknown_thread_is_hidden_until_discord_says_where_it_is(world):
    await add_match(world, world.channel)
    await add_match(world, sleeping := await thread(world, asleep=True))
    world.env.inject_error("GET", f"/channels/{sleeping.id}", status=503)
    assert await history(world, world.cy) == [1]
    world.env.inject_error("GET", f"/channels/{sleeping.id}", status=403, code=50001)
    for _ in range(2):
        assert await history(world, world.cy) == [1]
    assert lookups(world) == 2
    await world.env.advance_time(3601)
    assert await history(world, world.cy) == [2, 1]


async def test_one_answer_asks_discord_little(world):
    await add_match(world, world.channel)
    for _ in range(20):
        await add_match(world, await thread(world, private=True, asleep=True))
    for asked in (15, 20, 20):
        assert await history(world, world.cy) == [1]
        assert lookups(world) == asked


async def test_one_person_cannot_search_without_end(world):
    for _ in range(30):
        assert "No match has finished" in said(await world.command(world.cy, "export"))
    assert "many times in a row" in said(await world.command(world.cy, "history"))
    assert "Past matches" in said(await world.command(world.ann, "history"))


async def test_buttons_are_checked_when_they_are_used(world):
    reader = world.member("Manager", manage_guild=True)
    secret = await private_channel(world, world.ann, world.bob, reader)
    await world.begin(world.ann, world.bob, channel=secret)
    await world.resign(world.bob, secret)

    async def opened(*taps):
        card = answer(await world.command(reader, "history"))
        await world.choose(reader, card, "1")
        for label in taps:
            result = await world.tap(reader, card, label)
            card = answer(result) if label == "Review" else card
        return card

    page = answer(await world.command(reader, "history"))
    replay, review = await opened(), await opened("Review")
    steps, void = await opened("Review", "Step through"), await opened("Void match")
    for who in (reader, world.ann):
        rule(world, secret, who, may_see=False)
    for card in (page, replay):
        assert HIDDEN in said(await world.choose(reader, card, "1"))
    for card, label in ((replay, "Review"), (review, "Step through"), (steps, "Next")):
        assert HIDDEN in said(await world.tap(reader, card, label))
    for refused in (
        await world.tap(reader, void, "Void match"),
        await reader.slash(world.channel, "bendomino-admin void", match=1),
    ):
        assert "no such finished match" in said(refused)
    assert await reader.autocomplete(world.channel, "bendomino-admin void", "match", "") == []
    assert "No match has finished" in said(await world.command(reader, "export"))

    own = answer(await world.command(world.ann, "history"))
    await world.choose(world.ann, own, "1")
    assert "Ann won" in text(own)


async def test_export_takes_the_last_match_of_the_channel_or_a_thread_in_sight(world):
    for place in (world.channel, await thread(world), await thread(world, private=True)):
        for player in (world.ann, world.bob) if place.is_thread else ():
            world.env.backend.add_thread_member(place.id, player.id)
        await world.begin(world.ann, world.bob, channel=place)
        await world.resign(world.bob, place)
    await add_match(world, world.new_channel())
    (file,) = answer(await world.command(world.cy, "export")).attachments
    assert file.filename == "bendomino-2.json"


async def test_a_refusal_names_only_channels_in_sight(world):
    manager, lounge = world.member("Manager", manage_guild=True), world.new_channel()
    secret = await private_channel(world, world.bob, manager)
    await manager.slash(world.channel, "bendomino-admin channels", add=secret)
    assert "ask a manager where" in said(await world.command(world.ann, "start"))
    await manager.slash(world.channel, "bendomino-admin channels", add=lounge)
    await add_match(world, lounge)
    for reader, named in ((world.ann, [lounge]), (world.bob, [secret, lounge])):
        board = answer(await world.command(reader, "leaderboard"))
        for refusal in (
            said(await world.command(reader, "start")),
            said(await world.tap(reader, board, "Share")),
        ):
            assert [each for each in (secret, lounge) if each.mention in refusal] == named


async def test_find_offers_only_lobbies_and_waits_in_sight(world):
    secret = await private_channel(world, world.ann, world.bob, world.dee)
    await world.lobby(world.ann, channel=secret)
    assert secret.mention in said(await world.command(world.bob, "find"))
    lobbies = answer(await world.command(world.dee, "find", secret))
    await world.tap(world.dee, lobbies, "Live")
    assert "You are waiting" in said(await world.command(world.cy, "find"))
    assert world.sql("SELECT status FROM matches") == [("lobby",)]


async def night_in_private(world, *readers):
    """The world's own channel becomes private, and an open one is returned too."""
    night, lounge = Night(world), world.channel
    world.channel = await private_channel(world, night.organiser, *readers)
    return night, lounge


@pytest.mark.long
async def test_a_tournament_shows_to_its_players_and_its_channel(world):
    players, stranger = (world.ann, world.bob, world.cy), world.member("Stranger")
    night, lounge = await night_in_private(world, *players, world.dee)
    await night.begin(*players, name="Secret Cup", system="knockout")
    await night.play_out()

    async def knows(reader):
        shown = answer(await world.command(reader, "history", lounge))
        titled = "Secret Cup" in said(
            await world.command(reader, "stats", lounge, player=world.ann)
        )
        assert titled == ("Tournaments" in labels(shown)) == bool(listed(shown))
        return titled

    assert [await knows(each) for each in (world.dee, stranger)] == [True, False]
    for channel in (lounge, world.channel):
        stats = answer(await world.command(world.dee, "stats", channel, player=world.ann))
        await world.tap(world.dee, stats, "Share")
        assert "Secret Cup" in text(stats)
        assert ("Secret Cup" in text(world.table(channel))) == (channel is world.channel)
        assert "Share" not in labels(
            answer(await world.command(world.dee, "stats", channel, player=world.ann))
        )
        await add_match(world, world.channel)

    button, page = [answer(await world.command(world.dee, "history", lounge)) for _ in range(2)]
    await world.tap(world.dee, page, "Tournaments")
    assert "Secret Cup" in text(page)
    for reader in (world.dee, world.bob):
        rule(world, world.channel, reader, may_see=False)
    assert HIDDEN in said(await world.choose(world.dee, page, "1"))
    await world.tap(world.dee, button, "Tournaments")
    assert "Secret Cup" not in text(button)
    assert [await knows(each) for each in (world.dee, world.bob)] == [False, True]


async def test_a_full_server_does_not_name_the_channels_of_hidden_tournaments(world):
    night, lounge = await night_in_private(world)
    for _ in range(OPEN_PER_SERVER):
        await night.create()
    other = world.member("Other", manage_events=True)
    for reader, is_named in ((night.organiser, True), (other, False)):
        refusal = said(await reader.slash(lounge, "bendomino-tournament create"))
        assert "the most it can have" in refusal
        assert (world.channel.mention in refusal) == is_named


async def test_the_daily_post_names_the_next_tournament_that_its_readers_can_see(world):
    night, lounge = await night_in_private(world)
    await night.create(name="Secret Cup", start="in 3 days")
    world.channel = lounge
    await night.create(name="Open Cup", start="in 4 days")
    manager = world.member("Manager", manage_guild=True)
    await manager.slash(lounge, "bendomino-admin daily", channel=lounge, hour=9)
    await world.env.advance_time(10 * 3600)
    (post,) = (text(each) for each in world.posts(lounge) if "Puzzle of" in text(each))
    assert ("Open Cup" in post, "Secret Cup" in post) == (True, False)


@pytest.mark.only_on("sqlite")
async def test_a_public_post_shows_only_what_all_its_readers_can_see(world):
    staff, guests = world.guild.create_role("Staff"), world.guild.create_role("Guests")
    places = {
        "open": world.channel,
        "staff": await private_channel(world, staff),
        "staff too": await private_channel(world, staff),
        "staff and guests": await private_channel(world, staff, guests),
        "no guests": world.new_channel(),
    }
    rule(world, places["no guests"], guests, may_see=False)
    places["thread"] = await thread(world, asleep=True)
    places["private thread"] = await thread(world, private=True)

    async def shown_in(name):
        sight = world.env.bot.parts.get(Sights).of_readers(Venue(world.guild.id, places[name].id))
        return {each for each, place in places.items() if await sight.has(place.id)}

    everyone = {"open", "thread"}
    assert await shown_in("open") == everyone
    assert await shown_in("staff") == everyone | {"staff", "staff too", "staff and guests"}
    assert await shown_in("staff and guests") == everyone | {"staff and guests"}
    assert await shown_in("no guests") == everyone | {"no guests"}

"""The real bot in a simulated server, driven by commands and taps alone."""

import json
from itertools import islice

import discord
from simcord.results import to_discord_message

from bot.app import tuned_bot
from bot.chat.incoming.permissions import IN_CHANNEL, IN_THREAD
from bot.engine.record import replay
from bot.storage.matches import MatchStore
from tests.databases import Place
from tests.e2e.messages import answer, labels, menu, moves, text
from tests.seeding import add_finished_matches
from tests.stored_logs import stored_entries

# Ann opens with 6-6, so Bob is on turn, with 0-6, 1-6 and 2-6 to lay.
ANN_OPENS = "6-6 0-0 0-1 0-2 0-3 0-4 0-5  0-6 1-6 2-6 1-1 1-2 1-3 1-4"
CLOSED_DM = {"status": 403, "code": 50007, "times": None}
_EPHEMERAL, _CARD = 1 << 6, 1 << 15


def heaviest(offered):
    """Always lays when it can: a label is a tile's two numbers, or Draw or Pass."""
    return max(offered, key=lambda m: int(m[0]) + int(m[2]) if m[0].isdigit() else -1)


class World:
    def __init__(self, env, settings, tuning):
        self.env = env
        self.settings = settings
        self.tuning = tuning
        self.guild = env.create_guild()
        self.channel = self.new_channel()
        self.ann, self.bob, self.cy, self.dee = map(self.member, ("Ann", "Bob", "Cy", "Dee"))

    def member(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))]
        return self.guild.add_member(self.env.create_user(name), roles=roles if permissions else [])

    def new_channel(self, **exceptions):
        """The bot has exactly the five permissions of its invite link, unless told otherwise."""
        allowed = dict.fromkeys(IN_CHANNEL + IN_THREAD, True) | exceptions
        overwrite = discord.PermissionOverwrite(
            **dict.fromkeys(discord.Permissions.VALID_FLAGS, False)
        )
        overwrite.update(**allowed)
        name = f"games-{len(self.guild.channels)}"
        return self.guild.create_text_channel(name, overwrites={self.env.bot.user: overwrite})

    def close_dms(self, player):
        path = f"/channels/{player.user.dm_channel.id}/messages*"
        self.env.inject_error("*", path, **CLOSED_DM)

    def posts(self, channel=None):
        history = (channel or self.channel).history()
        return [m for m in history if m.author.bot and not m.flags.ephemeral]

    def pings(self):
        """The text of every message sent so far that notified a person or a role."""
        sent = (
            r.json.get("data", r.json)
            for r in self.env.http_requests
            if r.method == "POST" and r.json
        )
        return [
            m["content"]
            for m in sent
            if {"users", "roles"} & {k for k, v in m.get("allowed_mentions", {}).items() if v}
        ]

    async def resign(self, player, channel=None):
        question = answer(await self.command(player, "resign", channel))
        await self.tap(player, question, "Resign")

    def table(self, channel=None):
        def is_card(each):
            return each.flags & _CARD and not each.flags & _EPHEMERAL

        return self._newest(channel or self.channel, is_card)[0]

    def dm(self, player, channel=None):
        """The player's newest DM panel for a channel's table."""
        mention = (channel or self.channel).mention
        found = self._newest(
            player.user.dm_channel,
            lambda m: m.flags & (_CARD | _EPHEMERAL) == _CARD and mention in text(m),
        )
        return found[0] if found else None

    def panel(self, player, channel=None):
        """The hand in DMs, or else the one opened with My hand."""

        def is_hand(each):
            is_own = each.flags & _EPHEMERAL and each.visible_to(player.id)
            return is_own and "Bendomino in" in text(each)

        return self.dm(player, channel) or self._newest(channel or self.channel, is_hand)[0]

    def _newest(self, channel, is_wanted):
        """A list of one message or none. `history` would build them all, at every move."""
        stored = self.env.backend.messages.get(channel.id, {})
        wanted = (stored[id_] for id_ in sorted(stored, reverse=True) if is_wanted(stored[id_]))
        return [to_discord_message(self.env, each) for each in islice(wanted, 1)]

    async def tap(self, player, message, label):
        if label in moves(message) and label not in labels(message):
            return await self.choose(player, message, label)
        result = await self._actor(player, message).click(message, label=label)
        assert result.acknowledged
        return result

    async def command(self, player, name, channel=None, /, **options):
        result = await player.slash(channel or self.channel, f"bendomino {name}", **options)
        assert result.acknowledged
        return result

    async def lobby(self, *players, channel=None, **options):
        await self.command(players[0], "start", channel, **options)
        for player in players[1:]:
            await self.tap(player, self.table(channel), "Join")

    async def begin(self, *players, channel=None, house_rules=(), **options):
        await self.lobby(*players, channel=channel, **options)
        if house_rules:
            await self.choose(players[0], self.table(channel), *house_rules)
        await self.tap(players[0], self.table(channel), "Start")

    async def choose(self, player, message, *values):
        return await self._actor(player, message).select(
            message, values, custom_id=menu(message, values[0])
        )

    def on_turn(self, *players, channel=None):
        (player,) = (each for each in players if moves(self.panel(each, channel)))
        return player

    async def move(self, *players, channel=None, pick=heaviest):
        player = self.on_turn(*players, channel=channel)
        panel = self.panel(player, channel)
        await self.tap(player, panel, pick(moves(panel)))
        return player

    async def take_turn(self, player):
        """One move, and a second if the player drew a tile that can be laid."""
        await self.move(player)
        if self.log()[-1] == ("draw", "chosen"):
            await self.move(player)

    async def draw_by_hand(self, *players):
        for player in players:
            await self.command(player, "settings", auto_draw=False)

    def is_over(self, channel=None):
        return "Rematch" in labels(self.table(channel))

    async def play_out(self, *players, channel=None, after_each=None):
        for _ in range(1000):
            if self.is_over(channel):
                return
            await self.move(*players, channel=channel)
            if after_each:
                after_each()
        raise AssertionError("the match did not end")

    async def quick_match(self, *players, channel=None, **options):
        await self.begin(*players, channel=channel, target=1, **options)
        await self.play_out(*players, channel=channel)

    async def exported(self, player, channel=None):
        (file,) = answer(await self.command(player, "export", channel)).attachments
        record = json.loads(await file.read())
        return record, replay(record)

    async def restart(self, downtime=0):
        """Tokens are lost as in a crash, so that edits meet the faults set on a channel."""
        await self.env.bot.close()
        # `close` runs on the real clock here, so the machine's uptime would decide which are kept.
        self.sql("DELETE FROM kept_tokens")
        await self.env.advance_time(downtime)
        await self.env.restart_bot(tuned_bot(self.settings, self.tuning))

    async def add_finished_matches(self, matches, channel=None):
        store = self.env.bot.parts.get(MatchStore)
        where = (channel or self.channel).id
        await add_finished_matches(store, self.guild.id, matches, self.names, where)

    @property
    def names(self):
        return {each.id: each.name for each in (self.ann, self.bob, self.cy, self.dee)}

    def sql(self, query, *parameters):
        return Place(self.settings.database).sql(query, *parameters)

    def status(self):
        return self.sql("SELECT status FROM matches ORDER BY id DESC")[0][0]

    def log(self):
        return stored_entries(self.sql)

    async def race(self, *taps):
        """Taps that all reach the bot before it handles any: (player, message, label) each."""
        backend, events = self.env.backend, []
        feeds, backend.subscribers[:] = list(backend.subscribers), [lambda *e: events.append(e)]
        results = [await self._actor(p, message).click(message, label=b) for p, message, b in taps]
        backend.subscribers[:] = feeds
        for event in events:
            backend.emit(*event)
        await self.env.settle()
        assert all(result.acknowledged for result in results)
        return results

    def _actor(self, player, message):
        channel_id = message.channel.id if hasattr(message, "channel") else message.channel_id
        return player.user if channel_id in self.env.backend.dm_channels.values() else player

"""A visit to every feature, by custom ids alone, so that it can be made in any language."""

from itertools import cycle

from bot.chat.settings_card import Topic
from tests.e2e.messages import parts
from tests.features.deal.playing import almost_finish

# The tour taps these itself, where it means to.
NOT_IN_PASSING = {
    "move",
    "pick",
    "forget",
    "rematch",
    "start",
    "stop",
    "leave",
    "join",
    "prefer",
    "cancel",
    "resigned",
}

NOT_IN_PASSING |= {"t-join", "t-leave", "t-start", "t-fill", "t-removed", "t-cancelled"}
NOT_IN_PASSING |= {"set-language", "set-night", "club-open", "deal-move"}


def verb(part):
    return part.get("custom_id", ":").split(":")[1]


def offered(message, wanted):
    return [part for part in parts(message, 2, 3) if verb(part) == wanted]


def answers(result):
    return [message for message in (result.response, *result.followups) if message]


class Tour:
    def __init__(self, world, names):
        self.world = world
        self.host = world.member(names[0], manage_guild=True)
        self.players = [self.host, *map(world.member, names[1:])]
        self.tapped = set()

    async def everywhere(self):
        await self.match()
        await self.offers()
        await self.solo()
        await self.deal()
        await self.tournaments()
        await self.commands()
        await self.settings()
        (question,) = answers(await self.world.command(self.host, "forget"))
        await self.tap(self.host, question, "forget")

    async def match(self):
        world, (host, reader, *_) = self.world, self.players
        await world.command(reader, "settings", text_mode=True)
        await world.command(host, "start", target=1, pace="slow")
        await self.explore(reader, world.table())
        (levels,) = answers(await self.tap(host, world.table(), "levels"))
        await self.tap(host, levels, "add")
        await self.tap(host, world.table(), "remove")
        for player in self.players[1:]:
            await self.tap(player, world.table(), "join")
        await world.choose(host, world.table(), "teams")
        await self.tap(host, world.table(), "start")
        await world.command(reader, "stop")
        await world.command(host, "play", move="?")
        await self.play(self.players, world.dm)
        await self.review(reader)
        await self.explore(host, world.table())
        await self.explore(host, world.dm(host))

    async def offers(self):
        world, (host, second, third, _) = self.world, self.players
        for opponent, wanted in ((second, "withdraw"), (third, "decline")):
            await world.command(host, "challenge", opponent=opponent)
            await self.tap(host if wanted == "withdraw" else opponent, world.posts()[-1], wanted)

    async def review(self, player):
        """The summary, a costly choice and another try at it, and the replay."""
        (card,) = answers(await self.tap(player, self.world.table(), "review"))
        for wanted in ("choice", "retry", "tried"):
            if offered(card, wanted):
                await self.tap(player, card, wanted)
        await self.explore(player, card)

    async def solo(self):
        world, host = self.world, self.host
        await world.command(host, "solo", level="easy", target=1)
        await self.explore(host, world.dm(host))
        # The last move on offer is to draw, which leaves mistakes to review.
        await self.play([host], world.dm, which=-1)
        await self.review(host)
        await world.command(host, "solo", level="easy")

    async def deal(self):
        """The last tap of the daily deal, and each card that its result leads to."""
        world, host = self.world, self.host
        await world.command(host, "daily")
        last = await almost_finish(world, host)
        (card,) = answers(await world.command(host, "daily"))
        (tapped,) = (p for p in offered(card, "deal-move") if p["custom_id"].endswith(f":{last}"))
        await host.click(card, custom_id=tapped["custom_id"])
        for wanted in ("deal-review", "deal", "deal-best", "deal", "deal-watch", "deal-share"):
            await self.tap(host, card, wanted)
        for which in (0, 1, 0):
            await self.tap(host, card, "deal-table", which)
        await self.tap(host, card, "deal-list")

    async def tournaments(self):
        await self.tournament("swiss")
        for player in self.players[2:]:
            question = answers(await self.tap(player, self.world.table(), "t-leave"))[-1]
            await self.tap(player, question, "t-withdraw")
        await self.tournament("knockout")
        await self.play(self.players[1:], self.world.dm)

    async def tournament(self, system):
        """Begins one, for all but the host."""
        world, host = self.world, self.host
        name, create = host.name, "bendomino-tournament create"
        await host.slash(world.channel, create, system=system, name=name, target=1)
        for player in self.players[1:]:
            await self.tap(player, world.table(), "t-join")
        await self.explore(host, world.table())
        await self.tap(host, world.table(), "t-start")
        await self.explore(host, world.table())

    async def commands(self):
        """Each that needs no option, and whatever its answer leads to."""
        for command in self.world.env.bot.tree.walk_commands():
            is_plain = command.parent and not any(each.required for each in command.parameters)
            if is_plain and command.name not in ("start", "solo", "forget", "create"):
                result = await self.host.slash(self.world.channel, command.qualified_name)
                for message in answers(result):
                    await self.explore(self.host, message)
        for message in answers(
            await self.world.command(self.host, "stats", player=self.players[1])
        ):
            await self.explore(self.host, message)

    async def settings(self):
        for topic in Topic:
            (card,) = answers(await self.host.slash(self.world.channel, "bendomino-admin show"))
            await self.world.choose(self.host, card, topic.value)
            await self.explore(self.host, card)

    async def play(self, players, hand_of, which=0):
        """Until nobody has a move."""
        idle = 0
        for player in cycle(players):
            hand = hand_of(player)
            if kinds := [kind for kind in ("pick", "move") if offered(hand, kind)]:
                await self.tap(player, hand, kinds[0], which)
            idle = 0 if kinds else idle + 1
            if idle == len(players):
                return

    async def tap(self, player, message, wanted, which=0):
        part, actor = offered(message, wanted)[which], self.world._actor(player, message)
        self.tapped.add(wanted)
        if "options" in part:
            values = [part["options"][-1]["value"]]
            return await actor.select(message, values, custom_id=part["custom_id"])
        return await actor.click(message, custom_id=part["custom_id"])

    async def explore(self, player, message):
        """Tap each kind of button that is new to the tour, here and in what comes of it."""
        while new := {*map(verb, parts(message, 2, 3))} - {"", *NOT_IN_PASSING, *self.tapped}:
            for answer in answers(await self.tap(player, message, min(new))):
                await self.explore(player, answer)

"""A tournament in the simulated server, by commands and taps."""

from tests.e2e.messages import answer, labels, said, text


class Night:
    def __init__(self, world):
        self.world = world
        self.organiser = world.member("Olga", manage_events=True)
        self.players = []

    @property
    def message(self):
        return self.world.table()

    @property
    def text(self):
        return text(self.message)

    @property
    def mentions(self):
        return [m for m in self.world.posts() if not m.flags.components_v2]

    async def create(self, by=None, **options):
        by = by or self.organiser
        result = await by.slash(self.world.channel, "bendomino-tournament create", **options)
        if "start" in options and "Is this the right start?" in said(result):
            return await self.world.tap(by, answer(result), "Create")
        return result

    async def tap(self, player, label):
        return await self.world.tap(player, self.message, label)

    async def join(self, *players):
        self.players += players
        for player in players:
            await self.tap(player, "Join" if "Join" in labels(self.message) else "Join late")

    async def begin(self, *players, **options):
        await self.create(**options)
        await self.join(*players)
        await self.tap(self.organiser, "Start")

    async def organise(self, *steps):
        """Each step is a button's label, or a menu's value."""
        panel = answer(await self.tap(self.organiser, "Organise"))
        for step in steps:
            await (self.world.choose if step.isdecimal() else self.world.tap)(
                self.organiser, panel, step
            )
        return panel

    def tables(self):
        """The names at each match that is being played. A computer's is empty."""
        rows = self.world.sql(
            "SELECT id, name FROM matches JOIN seats ON id = match_id"
            " WHERE status = 'playing' ORDER BY id, seat"
        )
        return [(rows[at][1], rows[at + 1][1]) for at in range(0, len(rows), 2)]

    async def resign(self, player):
        question = answer(await self.world.command(player, "resign"))
        await self.world.tap(player, question, "Resign")

    async def play_round(self):
        """Whoever joined later resigns."""
        for table in self.tables():
            await self.resign([each for each in self.players if each.name in table][-1])

    async def play_out(self):
        while self.tables():
            await self.play_round()

"""People who play in a chat that the bot is not a member of."""

import asyncio

from tests.loopback import screen
from tests.loopback.party import Party

KINDS = ("friend", "group", "server")


class GuestParty(Party):
    """Unlike others they prod a silent table, as only a tap gives the bot its voice back."""

    @classmethod
    def gather(cls, world, people=2, computers=(), *, kind="group", **terms):
        """Only the first person has installed the app, and the bot can DM none of them."""
        users = [world.add_user(accepts_dms=False) for _ in range(people)]
        for user in users:
            user.sent_to_table_at = 0
        return cls(world, world.add_chat(users[0], kind), users, computers, **terms)

    @property
    def lasting(self):
        return [message for message in self.channel.messages.values() if message.is_lasting]

    async def play(self, *, until=lambda: False, think=None):
        prodding = asyncio.create_task(self._prod_when_silent())
        try:
            await super().play(until=until, think=think)
            if self.is_over:
                await self.see(lambda: self.table is None or screen.is_final(self.table.shown))
        finally:
            prodding.cancel()

    async def _prod_when_silent(self):
        while True:
            tables, seen = [self.table], self.table and self.table.shown
            await asyncio.sleep(3 * self.retry_seconds)
            if self.table not in tables or not self._world.gateway.is_connected():
                continue
            if self.table is None:
                self._world.command(self.people[0], self.channel, "table")
            elif self.table.shown is seen:
                for custom_id in screen.buttons(seen, "hand") or screen.buttons(seen, "join"):
                    self._world.tap(self.people[0], self.table, custom_id)

"""Two people who come to their match by `find`, and not by a lobby."""

from tests.loopback import screen
from tests.loopback.party import Party, Step


class Seekers(Party):
    """One waits, and the other accepts their card. The match has the server's default target."""

    async def meet(self):
        """Two parties that did this at once in one scope might swap partners."""
        await self.play(until=lambda: any(map(self.hand, self.people)) or self.table)

    def _open_table(self, host):
        self._world.command(host, self.channel, "find")

    def _next_step(self):
        step = super()._next_step()
        return self._seeking_step() if step and step.message is None else step

    def _seeking_step(self):
        return _newest(self.people[1], self.channel, "accept") or Step(self.people[0])


class Strangers(Seekers):
    """Each waits everywhere, from their own DMs."""

    @classmethod
    def gather(cls, world, **terms):
        people = [world.add_user(), world.add_user()]
        return cls(world, people[0].dm, people, **terms)

    def _open_table(self, host):
        self._world.command(host, host.dm, "find", pace="live")

    def _seeking_step(self):
        for person in self.people:
            if not _newest(person, person.dm, "withdraw"):
                return _newest(person, person.dm, "wait-everywhere") or Step(person)
        return None


def _newest(person, channel, verb):
    for message in reversed(channel.messages.values()):
        if custom_ids := screen.buttons(message.shown, verb):
            return Step(person, message, custom_ids)
    return None

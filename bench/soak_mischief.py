"""What the soak does to the bot while people play: SIGKILLs, mishaps and outages."""

import asyncio
import itertools
import math
import random
import signal
import time
from collections import Counter
from collections.abc import Callable

from tests.loopback.fleet import Fleet
from tests.loopback.party import Party
from tests.loopback.process import Bot, until
from tests.loopback.server import Server
from tests.loopback.tournament import Night
from tests.postgres import Postgres

_TAKEOVER_SECONDS = 15.0
# A process that is frozen for longer is replaced.
_STALL_SECONDS = 5.5


class Mischief:
    def __init__(self, server: Server, bot: Bot | Fleet, playing: list[Party], seed: int) -> None:
        self.done: Counter[str] = Counter()
        self.troubles: list[str] = []
        self.spares_the_bot = False
        self.nights: list[Night] = []
        self._world = server.world
        self._faults = server.faults
        self._bot = bot
        self._playing = playing
        self._kills = random.Random(f"kills {seed}")
        self._mishaps = random.Random(f"mishaps {seed}")
        self._spells = random.Random(f"spells {seed}")
        self._restarts = random.Random(f"restarts {seed}")
        # A bot that starts with no database rightly exits, so the two are never down together.
        self._is_bot_starting = False
        self._spells_begun = 0
        self.database_is_up = asyncio.Event()
        self.database_is_up.set()

    async def kill_repeatedly(self, count: int, longest_life: float) -> None:
        """Most kills come in the middle of play, and some while the process is still starting."""
        for number in range(1, count + 1):
            await asyncio.sleep(self._kills.uniform(0, longest_life))
            await self.database_is_up.wait()
            if self.spares_the_bot or not self._bot.is_running:
                return
            self._is_bot_starting = True
            if isinstance(self._bot, Fleet):
                await self._strike(self._bot, number)
                self._is_bot_starting = False
                continue
            await self._bot.kill()
            self.done["SIGKILLs"] += 1
            is_cut_short = number < count and self._kills.random() < 0.15
            await (self._bot.spawn() if is_cut_short else self._bot.start())
            self._is_bot_starting = is_cut_short

    async def _strike(self, fleet: Fleet, number: int) -> None:
        """Each process in turn is killed, then each frozen for good, then each for a moment."""
        lap, shard = divmod(number - 1, len(fleet.members))
        if lap % 3 == 2:
            fleet.spawned_at = math.inf
            fleet.members[shard].signal(signal.SIGSTOP)
            await asyncio.sleep(self._kills.uniform(1, _STALL_SECONDS))
            fleet.members[shard].signal(signal.SIGCONT)
            fleet.spawned_at = time.monotonic()
            self.done["freezes that passed"] += 1
            return
        how, what = (signal.SIGSTOP, "freezes") if lap % 3 else (signal.SIGKILL, "SIGKILLs")
        spare, is_calm = await fleet.spare_for(shard), not self._is_discord_failing
        spells = self._spells_begun
        old, seconds = await fleet.replace(shard, spare, how)
        self.done[what] += 1
        # While Discord is failing nobody can log in.
        if is_calm and spells == self._spells_begun:
            slowest = f"slowest takeover after {what}, ms"
            self.done[slowest] = max(self.done[slowest], round(1000 * seconds))
            if seconds > _TAKEOVER_SECONDS:
                self.troubles.append(f"a spare took {seconds:.0f} s to take over")
        if how is signal.SIGSTOP:
            self.troubles += await fleet.wake(old)

    @property
    def _is_discord_failing(self) -> bool:
        return bool(self._faults.outage.seconds_left or self._faults.global_limit.seconds_left)

    async def restart_database(self, server: Postgres, mean_gap: float, turn: float) -> None:
        """Crashes and clean stops in turn. Every third outlasts a turn. Runs until cancelled."""

        def restart(mode: str, seconds: float) -> None:
            server.stop(mode)
            time.sleep(seconds)
            server.start()

        modes, shares = itertools.cycle(("immediate", "fast")), itertools.cycle((0, 1.25, 0.1))
        for mode, share in zip(modes, shares, strict=True):
            await asyncio.sleep(self._restarts.uniform(0, 2 * mean_gap))
            await until(lambda: not self._is_bot_starting)
            self.database_is_up.clear()
            restarting = asyncio.create_task(asyncio.to_thread(restart, mode, share * turn))
            restarting.add_done_callback(lambda _: self.database_is_up.set())
            self.done[f"database {'crashes' if mode == 'immediate' else 'restarts'}"] += 1
            await asyncio.shield(restarting)

    async def cause_spells(self, mean_gap: float, turn_seconds: float) -> None:
        """Faults that last, each kind in turn. In every third pass they outlast a turn."""
        faults = self._faults
        spells = {
            "outages": faults.outage,
            "global rate limits": faults.global_limit,
            "spells of DMs opened too fast": faults.dms_too_fast,
        }
        for share in itertools.cycle((1.25, 0.1, 0.3)):
            for name, spell in spells.items():
                await asyncio.sleep(self._spells.uniform(0, 2 * mean_gap))
                spell.last(share * turn_seconds)
                self._spells_begun += 1
                self.done[name] += 1
                await asyncio.sleep(spell.seconds_left)
            await asyncio.sleep(self._spells.uniform(0, mean_gap))
            gateway = self._world.gateway
            gateway.fall_silent(self._spells_begun // len(spells) % gateway.shards)
            self.done["gateways that fell silent"] += 1

    async def cause_mishaps(self, mean_gap: float, *, ends_sessions: bool) -> None:
        """Each table meets one every `mean_gap` seconds on average. Runs until cancelled."""
        weights: dict[Callable[[Party], str | None], int] = {
            self._expire_tokens: 60,
            self._delete_table: 30,
            self._delete_hand: 30,
            self._close_dms: 12,
            self._delete_tournament_message: 12,
            self._drop_gateway: 3,
            self._delete_channel: 4,
            self._end_session: 1 if ends_sessions else 0,
        }
        while True:
            await asyncio.sleep(self._mishaps.expovariate(max(1, len(self._playing)) / mean_gap))
            (mishap,) = self._mishaps.choices(list(weights), list(weights.values()))
            parties = [party for party in self._playing if party.table and not party.is_over]
            if parties and (what := mishap(self._mishaps.choice(parties))):
                self.done[what] += 1

    def _expire_tokens(self, party: Party) -> str:
        self._world.expire_tokens(*party.channels)
        return "tables whose tokens expired"

    def _delete_table(self, party: Party) -> str:
        self._world.delete(party.table)
        return "table messages deleted"

    def _delete_hand(self, party: Party) -> str | None:
        person = self._mishaps.choice(party.people)
        hand = party.hand(person)
        if hand is None or hand.channel is not person.dm:
            return None
        self._world.delete(hand)
        return "DM panels deleted"

    def _delete_tournament_message(self, _party: Party) -> str | None:
        messages = [night.message for night in self.nights if night.message and not night.is_over]
        if not messages:
            return None
        self._world.delete(self._mishaps.choice(messages))
        return "tournament messages deleted"

    def _close_dms(self, party: Party) -> str | None:
        if party.channel.recipient:
            return None
        party.close_dms(self._mishaps.choice(party.people))
        return "DMs closed in mid-match"

    def _delete_channel(self, party: Party) -> str | None:
        if party.channel.recipient or party.channel.installer:
            return None
        # People play on in their hands, so those must have come.
        if not all(party.hand(person) for person in party.people):
            return None
        self._world.delete_channel(party.channel)
        return "channels deleted"

    def _drop_gateway(self, _party: Party) -> str:
        self._world.gateway.drop(resumable=True)
        return "gateway drops that could resume"

    def _end_session(self, _party: Party) -> str:
        self._world.gateway.drop(resumable=False)
        return "gateway drops that could not"

"""Wires the parts into a bot."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import discord

from bot import features
from bot.chat.incoming.client import BendominoClient
from bot.chat.incoming.monitor import Monitor
from bot.chat.incoming.person_limit import PersonLimits
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.token_handover import TokenHandover
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.render_pool import RenderPool
from bot.cluster.peer_watch import PeerWatch
from bot.cluster.peers import Peers
from bot.computer.thinker import Thinker
from bot.i18n.catalogues import Catalogues
from bot.runtime.background import Background
from bot.runtime.parts import Parts
from bot.runtime.tuning import Tuning
from bot.runtime.workers import WorkerPool
from bot.settings import Settings
from bot.storage.backends.daily_backups import start_daily_backups
from bot.storage.database import Database
from bot.storage.errors import DatabaseAwayError
from bot.tables.clock import Clock
from bot.tables.timekeeper import Timekeeper

__all__ = ["create_bot"]

# In the order of their setups. The first two give every match its cards.
_FEATURES = (
    "lobby",
    "play",
    "account",
    "admin",
    "daily",
    "deal",
    "history",
    "home",
    "offers",
    "practice",
    "review",
    "seasons",
    "standings",
    "tournaments",
    "welcome",
)
_SHUTDOWN_GRACE_SECONDS = 4.0

_log = logging.getLogger(__name__)

# Importing a feature declares its commands and buttons.
_SETUPS = [setup for name in _FEATURES if (setup := features.load(name))]


def create_bot(settings: Settings) -> discord.Client:
    """The client, ready for `start(settings.token)`.

    Logging in opens the database, and `close()` closes it.
    """
    return tuned_bot(settings, Tuning())


def tuned_bot(settings: Settings, tuning: Tuning) -> BendominoClient:
    """Private, like every name that `__all__` leaves out."""
    return BendominoClient(partial(_running_parts, settings, tuning), tuning.catalogues)


@asynccontextmanager
async def _running_parts(
    settings: Settings, tuning: Tuning, client: discord.Client
) -> AsyncIterator[Parts]:
    async with AsyncExitStack() as resources:
        database = await Database.open(
            settings.database, tuning.database_busy_seconds, wait=True, shards=settings.shards
        )
        resources.push_async_callback(database.close)
        _log.info("The database is %s", settings.database)
        if settings.shards:
            _log.info("Running shards %s", settings.shards)
        workers = WorkerPool()
        resources.push_async_callback(workers.close)
        pictures = RenderPool(workers, tuning)
        resources.callback(pictures.close)
        parts = Parts({discord.Client: client, Catalogues: tuning.catalogues})
        clock = Clock(_now, tuning.computer_seconds, tuning.draw_seconds)
        background = Background((DatabaseAwayError,), tuning.longest_timer_seconds)
        parts.add(tuning, database, workers, pictures, clock, background)
        await resources.enter_async_context(parts.get(Peers).connected())
        parts.get(GlobalLimit).allow(settings.requests_per_second * _share(settings))
        parts.add(settings, Thinker(workers, tuning.computer_seeds))
        for setup in _SETUPS:
            setup(parts)
        timekeeper = parts.get(Timekeeper)
        await parts.get(MessageSync).start()
        await timekeeper.start()
        start_daily_backups(settings.database, parts.get(Background), tuning)
        # These answer the other processes, if there are any.
        for part in (PeerWatch, PersonLimits):
            parts.get(part)
        resources.push_async_callback(parts.get(TokenHandover).leave)
        resources.push_async_callback(timekeeper.save_heartbeat)
        resources.push_async_callback(parts.get(Background).close, _SHUTDOWN_GRACE_SECONDS)
        if settings.http:
            await resources.enter_async_context(parts.get(Monitor).serving(settings.http))
        yield parts


def _share(settings: Settings) -> float:
    """Discord's limit is for all processes together, and servers fall evenly on the shards."""
    shards = settings.shards
    return len(shards.numbers) / shards.total if shards else 1.0


def _now() -> float:
    # discord.py's clock, which is the one that a simulated Discord moves.
    return discord.utils.utcnow().timestamp()

"""Wires the parts into a bot."""

import logging
import pkgutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from importlib import import_module

import discord

from bot import features
from bot.chat.incoming.client import BendominoClient
from bot.chat.incoming.monitor import Monitor
from bot.chat.incoming.person_limit import PersonLimits
from bot.chat.matches.error_notifier import ErrorNotifier
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.panels import MatchCards
from bot.chat.outgoing.pacer import GlobalLimit
from bot.chat.outgoing.render_pool import RenderPool
from bot.cluster.peer_watch import PeerWatch
from bot.cluster.peers import Peers
from bot.computer.thinker import Thinker
from bot.features.account.forget import Forgetting
from bot.features.account.settings import PersonalSettings
from bot.features.challenges.keeper import OfferKeeper
from bot.features.daily.poster import DailyPoster
from bot.features.finding.waiting_room import WaitingRoom
from bot.features.lobby.card import LobbyCard
from bot.features.lobby.notice import join_notices
from bot.features.play.cards import PlayCards
from bot.features.tournaments.keeper import TournamentKeeper
from bot.i18n.catalogues import Catalogues
from bot.runtime.background import Background
from bot.runtime.parts import Parts
from bot.runtime.tuning import Tuning
from bot.runtime.workers import WorkerPool
from bot.settings import Settings
from bot.storage.backends.daily_backups import start_daily_backups
from bot.storage.database import Database
from bot.storage.errors import DatabaseAwayError
from bot.storage.matches import MatchStore
from bot.tables.clock import Clock
from bot.tables.registry import Registry
from bot.tables.timekeeper import Timekeeper

__all__ = ["create_bot"]

_SHUTDOWN_GRACE_SECONDS = 4.0

_log = logging.getLogger(__name__)

# Importing a feature declares its commands and buttons.
for _module in pkgutil.walk_packages(features.__path__, "bot.features."):
    import_module(_module.name)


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
        parts.add(tuning, database, workers, pictures, clock, Background((DatabaseAwayError,)))
        await resources.enter_async_context(parts.get(Peers).connected())
        parts.get(GlobalLimit).allow(settings.requests_per_second * _share(settings))
        parts.add(Thinker(workers, tuning.computer_seeds))
        parts.made[MatchCards] = parts.make(
            PlayCards, lobby_card=parts.get(LobbyCard).compose, lobby_notices=join_notices
        )

        open_matches = await parts.get(MatchStore).open_matches()
        parts.get(Registry).hold_channels(open_matches)
        timekeeper = parts.make(Timekeeper, on_error=parts.get(ErrorNotifier).notify)
        await parts.get(MessageSync).start()
        await timekeeper.start(open_matches)
        parts.get(DailyPoster).start()
        start_daily_backups(settings.database, parts.get(Background), tuning)
        # These take up what is stored once the bot is connected.
        parts.get(OfferKeeper)
        parts.get(WaitingRoom)
        await parts.get(TournamentKeeper).start()
        # These answer the other processes, if there are any.
        for part in (Forgetting, PeerWatch, PersonalSettings, PersonLimits):
            parts.get(part)
        resources.push_async_callback(parts.get(MessageSync).leave_tokens)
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

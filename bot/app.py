"""Wires the parts into a bot."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import discord

from bot.computer.pool import Thinker
from bot.runtime.background import Background
from bot.settings import Settings
from bot.storage.database import Database
from bot.tables.admission import Admission
from bot.tables.registry import Registry
from bot.tables.timekeeper import Timekeeper
from bot.ui.client import BendominoClient
from bot.ui.delivery.apologies import Apologies
from bot.ui.delivery.courier import Courier
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.presenter import Presenter
from bot.ui.painter import Painter
from bot.ui.services import Services
from bot.ui.stores import Stores
from bot.ui.studio import Studio

__all__ = ["create_bot"]

_SHUTDOWN_GRACE_SECONDS = 4.0


def create_bot(settings: Settings) -> discord.Client:
    """The client, ready for `start(settings.token)`.

    Logging in opens the database, and `close()` closes it.
    """
    return BendominoClient(partial(_running_services, settings))


@asynccontextmanager
async def _running_services(settings: Settings, client: discord.Client) -> AsyncIterator[Services]:
    async with AsyncExitStack() as resources:
        database = await Database.open(settings.database)
        resources.push_async_callback(database.close)
        stores, background, studio, thinker = Stores(database), Background(), Studio(), Thinker()
        resources.push_async_callback(studio.close)
        resources.push_async_callback(thinker.close)

        open_matches = await stores.matches.open_matches()
        registry = Registry(stores.matches, _now, open_matches)
        painter = Painter(studio)
        courier = Courier(client, painter)
        apologies = Apologies(registry, courier, background)
        timekeeper = Timekeeper(registry, stores.matches, thinker, background, _now, apologies.make)
        crew = Crew(registry, stores, courier, background, apologies)
        await timekeeper.start(open_matches)
        resources.push_async_callback(timekeeper.save_heartbeat)
        resources.push_async_callback(background.close, _SHUTDOWN_GRACE_SECONDS)
        yield Services(
            admission=Admission(registry, stores.matches),
            background=background,
            crew=crew,
            painter=painter,
            presenter=Presenter(crew),
            registry=registry,
            stores=stores,
            thinker=thinker,
            timekeeper=timekeeper,
        )


def _now() -> float:
    # discord.py's clock, which is the one that a simulated Discord moves.
    return discord.utils.utcnow().timestamp()

"""Keeps a stage for each match that is being played, and wakes it when its table changes."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import partial

from bot.tables.refusals import RefusedError
from bot.tables.table import Table
from bot.ui.delivery.chaser import Chaser
from bot.ui.delivery.crew import Crew
from bot.ui.delivery.stage import Stage

_IDLE_SECONDS = 60.0
# As long as the token of a tap can save requests.
_TAPPED_SECONDS = 900.0
# Leaves most of the request limit to the matches that people are playing.
_CATCH_UPS_PER_SECOND = 4
_FIRST_CATCH_UPS = 20


class Presenter:
    def __init__(self, crew: Crew) -> None:
        self._crew = crew
        self._stages: dict[int, Stage] = {}
        self._loading: dict[int, Chaser] = {}
        self._chatter: Counter[int] = Counter()
        self._in_doubt: set[int] = set()
        self._catch_up_run = 0
        crew.registry.subscribe(self.refresh)

    def refresh(self, table: Table) -> None:
        match_id = table.info.id
        if stage := self._stages.get(match_id):
            stage.refresh(table)
            return
        if match_id not in self._loading:
            self._loading[match_id] = Chaser(
                match_id,
                partial(self.refresh_match, match_id),
                self._crew,
                on_caught_up=partial(self._loading.__delitem__, match_id),
            )
        self._loading[match_id].request()

    async def refresh_match(self, match_id: int) -> None:
        stage = await self._loaded(match_id)
        stage.refresh(await self._crew.registry.get(match_id))

    async def stage(self, match_id: int) -> Stage:
        """For handing a token to. Use it at once: it may be dropped during the next await."""
        stage = await self._loaded(match_id)
        self._drop_when_idle(match_id, _TAPPED_SECONDS)
        return stage

    def heard_chat(self, channel_id: int) -> None:
        if self._crew.registry.open_at(channel_id) is not None:
            self._chatter[channel_id] += 1

    def moved_down(self, channel_id: int) -> None:
        del self._chatter[channel_id]

    async def message_deleted(self, message_id: int) -> None:
        self._crew.courier.recently_deleted.append(message_id)
        match_id = await self._crew.stores.posts.match_with(message_id)
        if match_id is not None:
            with suppress(RefusedError):
                table = await self._crew.registry.get(match_id)
                if table.info.status.is_open:
                    (await self._loaded(match_id)).deleted(table, message_id)

    def missed_events(self) -> None:
        """Any message may have been deleted unnoticed, which only an edit will reveal."""
        self._in_doubt.update(self._stages)

    async def catch_up(self) -> None:
        """Show whatever a crash or an outage left unshown. A later call takes over."""
        self._catch_up_run = run = self._catch_up_run + 1
        lagging = [*self._in_doubt, *await self._crew.stores.matches.unshown()]
        for count, match_id in enumerate(dict.fromkeys(lagging)):
            if count >= _FIRST_CATCH_UPS:
                await asyncio.sleep(1 / _CATCH_UPS_PER_SECOND)
            if run != self._catch_up_run or self._crew.background.is_closing:
                return
            with suppress(RefusedError):
                table = await self._crew.registry.get(match_id)
                stage = await self._loaded(match_id)
                if match_id in self._in_doubt and table.info.status.is_open:
                    stage.forget_shown()
                self._in_doubt.discard(match_id)
                stage.refresh(table)

    async def _loaded(self, match_id: int) -> Stage:
        if match_id not in self._stages:
            posts = await self._crew.stores.posts.of_match(match_id)
            if match_id not in self._stages:
                self._stages[match_id] = Stage(self._crew, match_id, posts, self._chatter)
                self._drop_when_idle(match_id, _IDLE_SECONDS)
        return self._stages[match_id]

    def _drop_when_idle(self, match_id: int, seconds: float) -> None:
        async def check() -> None:
            if (stage := self._stages.get(match_id)) and stage.is_busy:
                self._drop_when_idle(match_id, _IDLE_SECONDS)
            else:
                self._stages.pop(match_id, None)

        self._crew.background.later(("stage", match_id), seconds, check)

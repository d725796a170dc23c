"""What the daily post says."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from discord import ButtonStyle

from bot.chat.events import DailyNews
from bot.chat.incoming.buttons import button
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Card, Picture, rows
from bot.chat.outgoing.sender import MessageSender
from bot.features.daily.queries import Riser, RiserQueries
from bot.i18n.languages import Languages
from bot.i18n.translator import Translator
from bot.puzzles.daily import puzzle_for
from bot.runtime.events import Events
from bot.runtime.locks import Locks
from bot.runtime.parts import Parts
from bot.storage.models import Venue
from bot.storage.puzzles import PuzzleStore, Solver
from bot.storage.servers import ServerStore
from bot.wording import describe, scenes
from bot.wording.puzzle_text import puzzle_title
from bot.wording.shared_buttons import PREFER, PUZZLE_OF, deal_button
from bot.wording.text import dotted, lines, plain, rating_text, streak_text
from renderer.pictures import draw_table
from renderer.scene import TableScene

_MOST_NAMED = 10


@dataclass
class DailyCard:
    languages: Languages
    parts: Parts
    puzzles: PuzzleStore
    queries: RiserQueries
    sender: MessageSender
    servers: ServerStore
    events: Events

    def __post_init__(self) -> None:
        self._editing = Locks[int]()

    @button("unname")
    async def leave_name_out(self, request: Request, posted_at: int, weekly: bool) -> None:
        venue, post = request.venue, await request.reply.acknowledge()
        await PREFER.call(self.parts, request, "in_daily_post", False)
        then = datetime.fromtimestamp(posted_at, UTC)
        if post:
            # One at a time, or an earlier edit could put back a name that a later one took off.
            async with self._editing.of(venue.scope_id):
                await self.sender.edit(post, partial(self.compose, venue, then, weekly=weekly))

    async def compose(self, venue: Venue, now: datetime, *, weekly: bool) -> Card:
        guild_id = venue.scope_id
        tr, server = await self.languages.of_server(guild_id), await self.servers.settings(guild_id)
        day = now.astimezone(server.time_zone).date()
        chain, hand = await asyncio.to_thread(puzzle_for, day)
        task = tr.plural(
            "Can you close this ring? You have {count} tile to choose from.",
            "Can you close this ring? You have {count} tiles to choose from.",
            len(hand),
        )
        scene = TableScene(scenes.board(tr, chain))
        picture = Picture("puzzle.png", describe.chain_text(tr, chain), draw_table, scene, tr=tr)
        news = [_solvers_text(tr, await self.puzzles.solvers(guild_id, day.toordinal() - 1))]
        if weekly:
            risers = await self.queries.risers(guild_id, server.season, now.timestamp())
            news.append(_risers_text(tr, risers))
        news += await self.events.ask(DailyNews(tr, venue, now.timestamp(), weekly))
        buttons = [
            PUZZLE_OF.button(tr("Play"), day, style=ButtonStyle.primary),
            deal_button(tr),
            self.leave_name_out.button(tr("Leave my name out"), int(now.timestamp()), weekly),
        ]
        return (lines(puzzle_title(tr, day), task), picture, *filter(None, news), *rows(buttons))


def _solvers_text(tr: Translator, solvers: Sequence[Solver]) -> str:
    if not solvers:
        return ""
    named = [
        dotted(plain(tr, name), streak_text(tr, streak))
        for name, streak in solvers
        if name is not None
    ][:_MOST_NAMED]
    others = len(solvers) - len(named)
    return lines(
        tr.plural(
            "**{count} person here solved yesterday's**",
            "**{count} people here solved yesterday's**",
            len(solvers),
        ),
        *(f"💍 {line}" for line in named),
        tr.plural("-# and {count} other", "-# and {count} others", others)
        if named and others
        else None,
    )


def _risers_text(tr: Translator, risers: Sequence[Riser]) -> str:
    risen = [
        dotted(
            f"📈 {plain(tr, name)}",
            tr("rating {rating} ({change})", rating=rating_text(rating), change=f"{gain:+d}"),
        )
        for name, rating, gain in risers
    ]
    return lines(tr("**Risers of the past week**"), *risen) if risen else ""

"""An organiser moves the start, or calls the server's role to it."""

import asyncio
from dataclasses import dataclass

import discord
from discord import ButtonStyle

from bot.chat.events import RoleToPing
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.person_limit import NOTIFICATIONS, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Notice, rows
from bot.features.tournaments import buttons
from bot.features.tournaments.access import TournamentAccess, require_sign_up
from bot.features.tournaments.calls import Calls
from bot.features.tournaments.names import moment_text, title_text
from bot.features.tournaments.schedule.start_times import read_start, require_ahead
from bot.features.tournaments.store import TournamentStore
from bot.features.tournaments.timing import REMINDER_SECONDS
from bot.i18n.translator import Text
from bot.runtime.events import Events
from bot.storage.servers import ServerStore
from bot.wording.text import dotted, lines

# Each move notifies every entrant.
_MOST_MOVES = 5


@dataclass
class Moving:
    calls: Calls
    events: Events
    limits: PersonLimits
    servers: ServerStore
    store: TournamentStore
    tournaments: TournamentAccess

    @buttons.MOVE.handler
    async def ask(self, request: Request, tournament_id: int) -> None:
        tr = request.tr
        example = tr("Such as: in 30 minutes, or Friday 20:00")
        form = self.read.form(tr("Move the start"), tr("When?"), example, tournament_id)
        await request.reply.ask(form)

    @menu("t-when")
    async def read(self, request: Request, tournament_id: int, words: str) -> None:
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        require_sign_up(request, tournament)
        zone = (await self.servers.settings(tournament.plan.guild_id)).time_zone
        now, locale = discord.utils.utcnow(), request.reply.locale
        start = await asyncio.to_thread(read_start, words, tr.locale, zone, now, locale)
        starts_at, choices = int(start.timestamp()), [(tr("Move the start"), True)]
        if tournament.plan.weekly:
            choices = [(tr("Move this week's"), False), (tr("Move every week's"), True)]
        answers = [
            self.move.button(label, tournament_id, starts_at, for_good, style=ButtonStyle.primary)
            for label, for_good in choices
        ]
        text = lines(
            tr(
                "**Is this the right start?** By your own clock: {when}",
                when=moment_text(starts_at),
            ),
            tr("-# Everyone who has joined is told."),
        )
        keep = buttons.ORGANISE.button(tr("Cancel"), tournament_id)
        await request.reply.update((text, *rows([*answers, keep])))

    @button("t-moved")
    async def move(
        self, request: Request, tournament_id: int, starts_at: int, for_good: bool
    ) -> None:
        await self._move(request, tournament_id, starts_at, for_good=for_good)

    @buttons.START_SOON.handler
    async def start_soon(self, request: Request, tournament_id: int) -> None:
        soon = int(discord.utils.utcnow().timestamp()) + REMINDER_SECONDS
        await self._move(request, tournament_id, soon, for_good=False)

    @buttons.PING.handler
    async def ping(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            if tournament.pinged:
                raise DeclinedError("The role has been pinged for this tournament: once is all.")
            self.limits.spend(NOTIFICATIONS, request)
            roles = await self.events.ask(RoleToPing(tournament.plan.guild_id, is_taken=True))
            if not roles:
                raise DeclinedError("I cannot ping the role just now: try again within the hour.")
            await self.store.record(tournament_id, pinged=True)
        tr, plan = request.shared_tr, tournament.plan
        text = tr(
            "{role}: **{name}** is open for sign-up.",
            role=f"<@&{roles[0]}>",
            name=title_text(tr, plan),
        )
        when = moment_text(plan.starts_at) if plan.starts_at else None
        join = buttons.JOIN.button(tr("Join"), tournament_id, style=ButtonStyle.success)
        notice = Notice(Text(dotted(text, when)), (join,), ping_role=roles[0])
        await self.calls.announce(tournament, "ping", notice)
        await request.reply.dismiss()

    async def _move(
        self, request: Request, tournament_id: int, starts_at: int, *, for_good: bool
    ) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            require_ahead(starts_at, discord.utils.utcnow())
            plan, changes = tournament.plan, dict[str, object]()
            # A double tap on a start in ten minutes differs by seconds.
            if abs(starts_at - (plan.starts_at or 0)) >= 60:
                if tournament.moves >= _MOST_MOVES:
                    raise DeclinedError(
                        "The start has been moved {limit} times, the most it can be: keep it, or cancel the tournament.",
                        limit=_MOST_MOVES,
                    )
                self.limits.spend(NOTIFICATIONS, request)
                changes = {"starts_at": starts_at, "moves": tournament.moves + 1, "reminded": False}
            usual = None if for_good else plan.usual_start or plan.starts_at
            await self.store.record(tournament_id, (), (), usual_start=usual, **changes)
        await request.reply.update((request.tr("**Starts** {when}.", when=moment_text(starts_at)),))

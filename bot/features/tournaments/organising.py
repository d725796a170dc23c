"""What the organiser can do: start, move, add computers, remove a player, and cancel."""

import math
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.events import RoleToPing
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Option, rows
from bot.chat.outgoing.paging import MENU_OPTIONS, Page
from bot.features.tournaments import buttons
from bot.features.tournaments.access import (
    TournamentAccess,
    require_open,
    require_organiser,
    require_sign_up,
)
from bot.features.tournaments.director import Director
from bot.features.tournaments.hands import Hands
from bot.features.tournaments.models import Attendance, Entrant, Stage, Tournament
from bot.features.tournaments.names import raw_name, text_name, title_text
from bot.features.tournaments.pairing.pairings import MAX_PLAYERS, MIN_PLAYERS
from bot.features.tournaments.store import TournamentStore
from bot.features.tournaments.timing import REMINDER_SECONDS
from bot.i18n.translator import Text, Translator
from bot.runtime.events import Events
from bot.tables.clock import Clock
from bot.wording.shared_buttons import question
from bot.wording.text import dotted, lines, players_text

# For so long after sign-up opens, those who joined are taken to be still there.
_FRESH_SECONDS = 1800


@dataclass
class Organising:
    clock: Clock
    director: Director
    events: Events
    hands: Hands
    store: TournamentStore
    tournaments: TournamentAccess

    @buttons.START.handler
    async def start(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            doubts = _doubts(request.tr, tournament, self.clock.now())
            if tournament.can_begin and not doubts:
                await self.director.begin(tournament)
                return
        tr, starts_at = request.tr, tournament.plan.starts_at or math.inf
        if not tournament.can_begin:
            text = tr(
                "A tournament needs three players, and one of them a person: wait for more, or fill it with computers."
            )
            await self._panel(request, tournament_id, note=text)
            return
        answers = [self.start_early.button(tr("Start now"), tournament_id)]
        if starts_at - self.clock.now() > REMINDER_SECONDS:
            soon = tr("Remind all, and start in 10 minutes")
            answers.append(
                buttons.START_SOON.button(soon, tournament_id, style=ButtonStyle.primary)
            )
        await request.reply.send((lines(tr("**Start now?**"), *doubts), *rows(answers)))

    @button("t-early")
    async def start_early(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            if tournament.can_begin:
                await self.director.begin(tournament)
        if tournament.can_begin:
            await request.reply.dismiss()
        else:
            await self._panel(request, tournament_id)

    @button("t-fills")
    async def choose_filling(self, request: Request, tournament_id: int, fills: bool) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            await self.store.record(tournament_id, fills=fills)
        await self._panel(request, tournament_id)

    @buttons.ORGANISE.handler
    async def organise(self, request: Request, tournament_id: int) -> None:
        await self._panel(request, tournament_id)

    @button("t-panel")
    async def turn_page(self, request: Request, tournament_id: int, page: int) -> None:
        await self._panel(request, tournament_id, page)

    @button("t-fill")
    async def fill(self, request: Request, tournament_id: int, size: int) -> None:
        """Add or remove computers, to bring the field as near to this size as they can."""
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_sign_up(request, tournament)
            spare, first = len(tournament.present) - min(size, MAX_PLAYERS), tournament.next_number
            computers = [each for each in reversed(tournament.present) if each.user_id is None]
            if spare > 0:
                await self.store.strike(tournament_id, computers[:spare])
            else:
                added = (Entrant(number, None) for number in range(first, first - spare))
                await self.store.enter(tournament_id, added)
        await self._panel(request, tournament_id)

    @menu("t-remove")
    async def ask_to_remove(self, request: Request, tournament_id: int, number: int) -> None:
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        entrant = _removable(request, tournament, number)
        text = tr(
            "**Remove {name}?** They forfeit any match in this tournament, unrated, and cannot join it again.",
            name=text_name(tr, entrant),
        )
        confirm = self.remove.button(tr("Remove"), tournament_id, number, entrant.user_id or 0)
        await request.reply.update(question(tr, text, confirm))

    @button("t-removed")
    async def remove(self, request: Request, tournament_id: int, number: int, user_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            entrant = _removable(request, tournament, number, user_id)
            await self.store.record(
                tournament_id, [entrant._replace(attendance=Attendance.REMOVED)]
            )
        await request.reply.update(
            (request.tr("{name} is removed.", name=text_name(request.tr, entrant)),)
        )
        await self.hands.refresh(tournament, [entrant])

    @button("t-cancel")
    async def ask_to_cancel(self, request: Request, tournament_id: int) -> None:
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        require_organiser(request, tournament)
        text = tr(
            "**Cancel this tournament?** Its players are told, and its running matches end unscored."
        )
        choices = [(tr("Cancel the tournament"), True)]
        if tournament.plan.weekly:
            choices = [(tr("Cancel this week"), False), (tr("Cancel every week"), True)]
        answers = [
            self.cancel.button(label, tournament_id, for_good, style=ButtonStyle.danger)
            for label, for_good in choices
        ]
        back = buttons.ORGANISE.button(tr("Keep it"), tournament_id)
        await request.reply.update((text, *rows([*answers, back])))

    @button("t-cancelled")
    async def cancel(self, request: Request, tournament_id: int, for_good: bool) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            require_organiser(request, tournament)
            await self.director.close(tournament, Stage.CANCELLED, for_good=for_good)
        await request.reply.dismiss()

    async def _panel(
        self, request: Request, tournament_id: int, wanted: int = 1, note: Text | None = None
    ) -> None:
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        require_organiser(request, tournament)
        require_open(tournament)
        people = sorted(tournament.people, key=lambda each: each.name.casefold())
        page = Page.of(people, MENU_OPTIONS, wanted)
        options = [
            Option(tr("Remove {name}", name=raw_name(tr, each)), each.number) for each in page.items
        ]
        remove = self.ask_to_remove.menu(options, tournament_id, prompt=tr("Remove a player"))
        title = f"**{title_text(tr, tournament.plan)}**"
        cancel = self.ask_to_cancel.button(tr("Cancel the tournament"), tournament_id)
        turns = page.buttons(tr, self.turn_page, tournament_id)
        await request.reply.update(
            (
                dotted(title, players_text(tr, len(tournament.present))),
                *([note] if note else []),
                *rows(await self._start_buttons(tr, tournament)),
                *rows(self._computer_buttons(request, tournament)),
                *([remove] if options else []),
                *rows([*turns, cancel]),
            )
        )

    async def _start_buttons(self, tr: Translator, tournament: Tournament) -> list[Button]:
        if tournament.stage is not Stage.SIGN_UP:
            return []
        plan = tournament.plan
        move = tr("Move the start") if plan.starts_at else tr("Set a start time")
        fills = tr("Cancel if too few come") if plan.fills else tr("Use computers if too few come")
        offered = [
            buttons.MOVE.button(move, tournament.id),
            self.choose_filling.button(fills, tournament.id, not plan.fills),
        ]
        if not tournament.pinged and await self.events.ask(RoleToPing(plan.guild_id)):
            offered.append(buttons.PING.button(tr("Ping the role"), tournament.id))
        return offered

    def _computer_buttons(self, request: Request, tournament: Tournament) -> list[Button]:
        tr, size = request.tr, len(tournament.present)
        if tournament.stage is not Stage.SIGN_UP:
            return []
        full = max(4, 2 ** size.bit_length())
        labels = {
            size + 1: tr("Add computer"),
            full: tr("Fill to {size} with computers", size=full),
        }
        if size > len(tournament.people):
            labels[0] = tr("Remove computers")
        return [
            self.fill.button(label, tournament.id, goal)
            for goal, label in labels.items()
            if goal <= MAX_PLAYERS
        ]


def _doubts(tr: Translator, tournament: Tournament, now: float) -> list[Text]:
    """What an organiser should know before a start that cannot be undone."""
    doubts = []
    if tournament.plan.starts_at or now - tournament.since > _FRESH_SECONDS:
        doubts.append(tr("Whoever is not here within two turns forfeits."))
    if len(tournament.present) < MIN_PLAYERS:
        doubts.append(tr("Computers will fill the field."))
    return doubts


def _removable(
    request: Request, tournament: Tournament, number: int, user_id: int | None = None
) -> Entrant:
    """During sign-up, the number of someone who leaves can go to the next who joins."""
    require_organiser(request, tournament)
    for each in tournament.people:
        if each.number == number and user_id in (None, each.user_id):
            return each
    raise DeclinedError("That player is no longer in this tournament.")

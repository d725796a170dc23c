"""What the organiser can do: start, add computers, remove a player, and cancel."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Option, rows
from bot.chat.outgoing.paging import MENU_OPTIONS, Page
from bot.features.tournaments import buttons
from bot.features.tournaments.access import TournamentAccess, require_open, require_organiser
from bot.features.tournaments.card import players_text
from bot.features.tournaments.director import Director
from bot.features.tournaments.entering import next_number
from bot.features.tournaments.models import Attendance, Entrant, Stage, Tournament
from bot.features.tournaments.names import raw_name, text_name, title_text
from bot.features.tournaments.pairing.pairings import MAX_PLAYERS, MIN_PLAYERS
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Text
from bot.wording.shared_buttons import question
from bot.wording.text import dotted


@dataclass
class Organising:
    director: Director
    store: TournamentStore
    tournaments: TournamentAccess

    @buttons.START.handler
    async def start(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            _require_sign_up(request, tournament)
            is_ready = len(tournament.present) >= MIN_PLAYERS and _people(tournament)
            if is_ready and not tournament.plan.starts_at:
                await self.director.begin(tournament)
                return
        tr = request.tr
        if is_ready:
            text = tr("**Start now, ahead of the time?** Whoever is not here yet will forfeit.")
            confirm = self.start_early.button(tr("Start now"), tournament_id)
            await request.reply.send(question(tr, text, confirm))
        else:
            text = tr(
                "A tournament needs three players, and one of them a person: wait for more, or fill it with computers."
            )
            await self._panel(request, tournament_id, note=text)

    @button("t-early")
    async def start_early(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            _require_sign_up(request, tournament)
            if is_ready := len(tournament.present) >= MIN_PLAYERS:
                await self.director.begin(tournament)
        await (request.reply.dismiss() if is_ready else self._panel(request, tournament_id))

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
            _require_sign_up(request, tournament)
            spare, first = len(tournament.present) - min(size, MAX_PLAYERS), next_number(tournament)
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
        people = sorted(_people(tournament), key=lambda each: each.name.casefold())
        page = Page.of(people, MENU_OPTIONS, wanted)
        options = [
            Option(tr("Remove {name}", name=raw_name(tr, each)), each.number) for each in page.items
        ]
        remove = self.ask_to_remove.menu(options, tournament_id, prompt=tr("Remove a player"))
        title = f"**{title_text(tr, tournament.plan)}**"
        cancel = self.ask_to_cancel.button(tr("Cancel the tournament"), tournament_id)
        await request.reply.update(
            (
                dotted(title, players_text(tr, len(tournament.present))),
                *([note] if note else []),
                *rows(self._computer_buttons(request, tournament)),
                *([remove] if options else []),
                *rows([*page.buttons(tr, self.turn_page, tournament_id), cancel]),
            )
        )

    def _computer_buttons(self, request: Request, tournament: Tournament) -> list[Button]:
        tr, size = request.tr, len(tournament.present)
        if tournament.stage is not Stage.SIGN_UP:
            return []
        full = max(4, 2 ** size.bit_length())
        labels = {
            size + 1: tr("Add computer"),
            full: tr("Fill to {size} with computers", size=full),
        }
        if size > len(_people(tournament)):
            labels[0] = tr("Remove computers")
        return [
            self.fill.button(label, tournament.id, goal)
            for goal, label in labels.items()
            if goal <= MAX_PLAYERS
        ]


def _people(tournament: Tournament) -> list[Entrant]:
    return [each for each in tournament.present if each.user_id]


def _require_sign_up(request: Request, tournament: Tournament) -> None:
    require_organiser(request, tournament)
    if tournament.stage is not Stage.SIGN_UP:
        raise DeclinedError("This tournament has already started: tap **My match** or **Watch**.")


def _removable(
    request: Request, tournament: Tournament, number: int, user_id: int | None = None
) -> Entrant:
    """During sign-up, the number of someone who leaves can go to the next who joins."""
    require_organiser(request, tournament)
    for each in _people(tournament):
        if each.number == number and user_id in (None, each.user_id):
            return each
    raise DeclinedError("That player is no longer in this tournament.")

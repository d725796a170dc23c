"""A player's own part: joining, leaving, and finding their match."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.keeper import Keeper
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.cards import Notice
from bot.features.tournaments import buttons, timing
from bot.features.tournaments.access import TournamentAccess, require_open
from bot.features.tournaments.director import Director
from bot.features.tournaments.hands import MAY_COME_BACK, Hands
from bot.features.tournaments.keeper import Tournaments
from bot.features.tournaments.models import Attendance, Entrant, Stage, Tournament, id_in
from bot.features.tournaments.pairing.pairings import MAX_PLAYERS, System
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Text, Translator
from bot.tables.registry import Registry
from bot.wording.shared_buttons import question


@dataclass
class Entering:
    director: Director
    hands: Hands
    keeper: Keeper
    registry: Registry
    store: TournamentStore
    sync: MessageSync
    tournaments: TournamentAccess

    @buttons.JOIN.handler
    async def join(self, request: Request, tournament_id: int) -> None:
        tr = request.tr
        async with self.tournaments.changing(request, tournament_id) as tournament:
            is_late = tournament.stage is Stage.RUNNING
            entrant = tournament.entrant(request.user_id)
            if is_back := entrant and tournament.may_come_back(entrant):
                await self._take_back(request, tournament)
            else:
                await self._require_welcome(request, tournament)
                seed = len(tournament.seeded) + 1 if is_late else 0
                entrant = Entrant(tournament.next_number, request.user_id, request.name, seed)
                await self.store.enter(tournament_id, [entrant])
        if is_back:
            await self._welcome_back(request, tournament)
        elif is_late:
            await request.reply.tell(
                tr("You are in. You play now if someone is free, and otherwise from round 2.")
            )
        else:
            await request.reply.tell(
                tr(
                    "You are in. Your hand will come by DM when your match is ready, or I will mention you here."
                )
            )

    @buttons.COME_BACK.handler
    async def come_back(self, request: Request, match_id: MatchId) -> None:
        tournament_id = id_in((await self.registry.get(match_id)).info.source) or 0
        # The match may have ended only this moment.
        await self.director.advance(tournament_id)
        async with self.director.holding(tournament_id) as tournament:
            require_open(tournament)
            await self._take_back(request, tournament)
        self.keeper.wake(Tournaments, tournament_id)
        await self._welcome_back(request, tournament)

    @buttons.LEAVE.handler
    async def leave(self, request: Request, tournament_id: int) -> None:
        tr = request.tr
        async with self.tournaments.changing(request, tournament_id) as tournament:
            entrant = _leaver(request, tournament)
            if tournament.stage is Stage.SIGN_UP:
                await self.store.strike(tournament_id, [entrant])
        if tournament.stage is Stage.SIGN_UP:
            await request.reply.tell(tr("You left the tournament."))
            return
        text = tr("**Leave this tournament?** You resign any match in it, and cannot come back.")
        await request.reply.send(
            question(tr, text, self.withdraw.button(tr("Leave"), tournament_id))
        )

    @button("t-withdraw")
    async def withdraw(self, request: Request, tournament_id: int) -> None:
        async with self.tournaments.changing(request, tournament_id) as tournament:
            left = _leaver(request, tournament)._replace(attendance=Attendance.LEFT)
            await self.store.record(tournament_id, [left])
        await request.reply.update((request.tr("You left the tournament."),))
        await self.hands.refresh(tournament, [left])

    @buttons.MY_MATCH.handler
    async def my_match(self, request: Request, tournament_id: int) -> None:
        tournament = await self.tournaments.get(request, tournament_id)
        require_open(tournament)
        if (missed := tournament.entrant(request.user_id)) and tournament.may_come_back(missed):
            back = buttons.JOIN.button(
                request.tr("Come back"), tournament_id, style=ButtonStyle.success
            )
            await request.reply.tell(Notice(request.tr(MAY_COME_BACK), (back,)))
            return
        entrant = _entered(request, tournament)
        pairing = tournament.pairing_of(entrant)
        if match_id := pairing and (await self.store.matches_of(tournament)).get(pairing):
            request.match_id = match_id
            await self.sync.answer_with_hand(request, await self.registry.get(match_id))
        else:
            await request.reply.tell(_why_no_match(request.tr, tournament, entrant))

    async def _take_back(self, request: Request, tournament: Tournament) -> None:
        entrant = tournament.entrant(request.user_id)
        if not (entrant and tournament.may_come_back(entrant)):
            _entered(request, tournament)
            raise DeclinedError("You are already in: I will tell you when your match is ready.")
        await self.tournaments.require_not_excluded(request, tournament)
        await self.store.record(tournament.id, [entrant._replace(attendance=Attendance.PRESENT)])

    async def _welcome_back(self, request: Request, tournament: Tournament) -> None:
        await request.reply.tell(
            request.tr("You are back in. I will tell you when your next match is ready.")
        )
        own = [each for each in tournament.entrants if each.user_id == request.user_id]
        await self.hands.refresh(tournament, own)

    async def _require_welcome(self, request: Request, tournament: Tournament) -> None:
        entrant = tournament.entrant(request.user_id)
        if entrant and entrant.is_present:
            raise DeclinedError("You are already in: I will tell you when your match is ready.")
        if entrant:
            raise DeclinedError("You are no longer in this tournament: join the next one.")
        await self.tournaments.require_not_excluded(request, tournament)
        if tournament.stage is Stage.RUNNING and not timing.takes_late_entries(tournament):
            raise DeclinedError(
                "It is too late to join this tournament: tap **Watch** to follow it."
            )
        if len(tournament.seeded or tournament.present) >= MAX_PLAYERS:
            raise DeclinedError(
                "This tournament has {limit} players, the most it can have: join the next one.",
                limit=MAX_PLAYERS,
            )


def _entered(request: Request, tournament: Tournament) -> Entrant:
    entrant = tournament.entrant(request.user_id)
    if entrant is None:
        raise DeclinedError("You have not joined this tournament.")
    if entrant.attendance is Attendance.ABSENT:
        raise DeclinedError(
            "You missed your match, so you were withdrawn: join the next tournament."
        )
    if not entrant.is_present:
        raise DeclinedError("You are no longer in this tournament: join the next one.")
    return entrant


def _leaver(request: Request, tournament: Tournament) -> Entrant:
    entrant = _entered(request, tournament)
    if not tournament.has_more_to_play(entrant):
        raise DeclinedError("You have no more matches to play, so you are free to go.")
    return entrant


def _why_no_match(tr: Translator, tournament: Tournament, entrant: Entrant) -> Text:
    pairing = tournament.pairing_of(entrant)
    if not tournament.has_more_to_play(entrant):
        return tr("You have no more matches to play, so you are free to go.")
    is_swiss = tournament.plan.system is System.SWISS
    if pairing and pairing.is_bye and (pairing.round == 1 or is_swiss):
        return tr(
            "You have a bye, which counts as a win. I will tell you when your match is ready."
        )
    return tr("You have no match just now. I will tell you when your next is ready.")

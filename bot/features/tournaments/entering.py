"""A player's own part: joining, leaving, and finding their match."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import button
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.message_sync import MessageSync
from bot.features.tournaments import buttons, timing
from bot.features.tournaments.access import TournamentAccess, require_open
from bot.features.tournaments.models import Attendance, Entrant, Stage, Tournament
from bot.features.tournaments.pairing.pairings import MAX_PLAYERS
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Text, Translator
from bot.storage.exclusions import ExclusionStore
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.registry import Registry
from bot.wording.shared_buttons import question


def next_number(tournament: Tournament) -> int:
    return 1 + max((each.number for each in tournament.entrants), default=0)


@dataclass
class Entering:
    exclusions: ExclusionStore
    registry: Registry
    store: TournamentStore
    sync: MessageSync
    tournaments: TournamentAccess

    @buttons.JOIN.handler
    async def join(self, request: Request, tournament_id: int) -> None:
        tr = request.tr
        async with self.tournaments.changing(request, tournament_id) as tournament:
            is_late = tournament.stage is Stage.RUNNING
            await self._require_welcome(request, tournament)
            seed = len(tournament.seeded) + 1 if is_late else 0
            entrant = Entrant(next_number(tournament), request.user_id, request.name, seed)
            await self.store.enter(tournament_id, [entrant])
        await request.reply.tell(
            tr("You are in. You play now if someone is free, and otherwise from round 2.")
            if is_late
            else tr(
                "You are in. Your hand will come by DM when your match is ready, or I will mention you here."
            )
        )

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

    @buttons.MY_MATCH.handler
    async def my_match(self, request: Request, tournament_id: int) -> None:
        tournament = await self.tournaments.get(request, tournament_id)
        require_open(tournament)
        entrant = _entered(request, tournament)
        pairing = tournament.pairing_of(entrant)
        if match_id := pairing and (await self.store.matches_of(tournament)).get(pairing):
            request.match_id = match_id
            await self.sync.answer_with_hand(request, await self.registry.get(match_id))
        else:
            await request.reply.tell(_why_no_match(request.tr, tournament, entrant))

    async def _require_welcome(self, request: Request, tournament: Tournament) -> None:
        entrant = tournament.entrant(request.user_id)
        if entrant and entrant.is_present:
            raise DeclinedError("You are already in: I will tell you when your match is ready.")
        if entrant:
            raise DeclinedError("You are no longer in this tournament: join the next one.")
        if await self.exclusions.is_excluded(tournament.plan.guild_id, request.user_id):
            raise RefusedError(Refusal.EXCLUDED)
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
    if pairing and pairing.is_bye:
        return tr(
            "You have a bye, which counts as a win. I will tell you when your match is ready."
        )
    return tr("You have no match just now. I will tell you when your next is ready.")

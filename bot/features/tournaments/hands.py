"""What a player's hand says of the tournament: which round it is, and what comes after the match."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from cachetools import LRUCache
from discord import ButtonStyle

from bot.chat.events import AboutContest, ContestWords
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.cards import Button
from bot.features.tournaments import buttons, outcomes
from bot.features.tournaments.card import CALLED_OFF
from bot.features.tournaments.models import (
    Attendance,
    Entrant,
    Plan,
    Stage,
    Tournament,
    id_in,
    round_in,
)
from bot.features.tournaments.names import round_line
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Text, Translator, translatable
from bot.tables.refusals import RefusedError
from bot.tables.table import Table

MAY_COME_BACK = translatable(
    "You missed a match, so you will not be paired again unless you tap **Come back**."
)


@dataclass
class Hands:
    _store: TournamentStore
    _sync: MessageSync

    def __post_init__(self) -> None:
        # For the name and the channel, which never change, so that a move costs no query.
        self._plans: LRUCache[int, Plan] = LRUCache(1000)

    async def words(self, asked: AboutContest) -> ContestWords | None:
        tr, info = asked.tr, asked.table.info
        if not (info.source and (tournament_id := id_in(info.source))):
            return None
        after, offered = None, []
        if not (info.status.is_open and tournament_id in self._plans):
            if (tournament := await self._store.load(tournament_id)) is None:
                return None
            self._plans[tournament_id] = tournament.plan
            if not info.status.is_open:
                tournament, entrant = _with_result(tournament, asked.table, asked.seat)
                after = _what_next(tr, tournament, entrant, round_in(info.source))
                if tournament.may_come_back(entrant):
                    back = tr("Come back")
                    offered = [buttons.COME_BACK.button(back, info.id, style=ButtonStyle.success)]
        plan = self._plans[tournament_id]
        link = Button(tr("Go to tournament"), plan.link)
        return ContestWords(round_line(tr, plan, round_in(info.source)), after, (*offered, link))

    async def refresh(self, tournament: Tournament, entrants: Iterable[Entrant]) -> None:
        """The last hand of each, whose word on what comes next is out of date."""
        duels = [each for each in tournament.pairings if not each.is_bye]
        last = {seed: each for each in duels for seed in each.players}
        readers = [
            (last[each.seed], each.reachable_id)
            for each in entrants
            if each.reachable_id and each.seed in last and not tournament.is_knocked_out(each)
        ]
        matches = await self._store.matches_of(tournament, [pairing for pairing, _ in readers])
        for pairing, user_id in readers:
            # Its match may be damaged, or its player forgotten meanwhile.
            with suppress(RefusedError):
                await self._sync.redraw_hand(matches.get(pairing, 0), user_id)


def _with_result(tournament: Tournament, table: Table, seat: int) -> tuple[Tournament, Entrant]:
    """As it will be once this match is recorded, which its last hand does not wait for."""
    pairing = next(p for p in tournament.pairings if tournament.source(p) == table.info.source)
    players = [tournament.seeded[seed] for seed in pairing.players]
    entrant = players[seat]
    if pairing.winner is not None or not tournament.stage.is_open:
        return tournament, entrant
    result, absent = outcomes.of_match(pairing, table, players)
    if entrant.seed in absent and entrant.is_present:
        entrant = entrant._replace(attendance=Attendance.ABSENT)
    paired = tuple(result if each == pairing else each for each in tournament.pairings)
    return replace(tournament, pairings=paired), entrant


def _what_next(tr: Translator, tournament: Tournament, entrant: Entrant, played: int) -> Text:
    """Or else a loser would go home in the middle of a Swiss, and a no-show wait in vain."""
    is_knockout = tournament.plan.system is System.KNOCKOUT
    has_won_final = is_knockout and played == tournament.rounds
    if tournament.stage in CALLED_OFF:
        return tr(CALLED_OFF[tournament.stage])
    if tournament.may_come_back(entrant):
        return tr(MAY_COME_BACK)
    if not entrant.is_present:
        return tr("You are no longer in this tournament: join the next one.")
    if tournament.is_knocked_out(entrant):
        return tr("You are knocked out. Thank you for playing!")
    if entrant.place == 1 or has_won_final:
        return tr("### 🥇 You are the champion!")
    if tournament.stage is Stage.FINISHED:
        return tr(
            "The tournament is over. Your place: **{place}** of {players}.",
            place=entrant.place,
            players=len(tournament.seeded),
        )
    if is_knockout:
        return tr("You are through. I will tell you when your next match is ready.")
    if played < tournament.rounds:
        return tr("Win or lose, you play on. I will tell you when your next match is ready.")
    return tr("That was your last match. The places follow when every table has finished.")

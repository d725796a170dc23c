"""A tournament's two steps. Its play never waits for its messages, or for a channel that is shut."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.chat.events import BeingForgotten, Excluded, Forgotten, HandTried, ServerLeft
from bot.chat.keeper import ON_EVENT, Keeper, Lasting, Stored, Thing
from bot.chat.outgoing import troubles
from bot.chat.outgoing.kept_message import KeptMessage, Whereabouts
from bot.chat.outgoing.sender import Posted, given
from bot.features.tournaments import timing
from bot.features.tournaments.calls import Calls
from bot.features.tournaments.card import tournament_card
from bot.features.tournaments.director import Director
from bot.features.tournaments.hands import Hands
from bot.features.tournaments.managing.roles import ChampionRole
from bot.features.tournaments.models import Attendance, Stage, Tournament, id_in
from bot.features.tournaments.schedule.discord_events import DiscordEvents
from bot.features.tournaments.store import TournamentStore
from bot.i18n.languages import Languages
from bot.storage.models import Venue
from bot.storage.schema import role_holders
from bot.tables.clock import Clock
from bot.tables.events import TableChanged

# Past a round's time, in case a match ends unannounced, as a damaged one does.
_OVERTIME_SECONDS = 60.0
# A large field's scores change all the time, and a channel takes only about one edit a second.
_REST_SECONDS_PER_TABLE = 0.05
# For how long its last message waits for a channel that is shut.
_RESULT_SECONDS = 86_400.0


@dataclass(eq=False)
class Tournaments(Lasting):
    name = "tournament"
    _clock: Clock
    _director: Director
    _keeper: Keeper
    _role: ChampionRole
    _store: TournamentStore

    def __post_init__(self) -> None:
        # Those with someone who is being forgotten, whose name must then go.
        self._left: set[int] = set()

    async def stored(self) -> list[Stored]:
        return [Stored(each.id, each.plan.venue) for each in await self._store.unsettled()]

    async def step(self, thing: Thing) -> float | None:
        if not await self._store.is_unsettled(thing.id):
            return None
        tournament, now = await self._director.advance(thing.id), self._clock.now()
        self._keeper.thing(TournamentMessages, thing.id, thing.venue).wake()
        if tournament.plan.starts_at:
            self._keeper.thing(DiscordEvents, thing.id, thing.venue).wake()
        if tournament.stage.is_open:
            due_at = timing.due_at(tournament)
            return due_at if due_at > now else now + _OVERTIME_SECONDS
        for each in await self._store.open_in(thing.venue.scope_id):
            if each.plan.weekly and not self._keeper.find(Tournaments, each.id):
                self._keeper.thing(Tournaments, each.id, each.plan.venue).wake()
        return None

    def table_changed(self, event: TableChanged) -> None:
        info, match = event.table.info, event.table.match
        if tournament_id := id_in(info.source):
            if not info.status.is_open:
                self._keeper.wake(Tournaments, tournament_id)
            elif match and len(match.rounds) > 1 and not match.round.history:
                self._keeper.wake(TournamentMessages, tournament_id)

    async def excluded(self, event: Excluded) -> None:
        for each in await self._store.open_in(event.guild_id):
            self._keeper.wake(Tournaments, each.id)

    async def server_left(self, event: ServerLeft) -> None:
        for each in await self._store.open_in(event.guild_id):
            await self._director.call_off(each.id, Stage.SIGN_UP, Stage.RUNNING)
            self._keeper.wake(Tournaments, each.id)

    async def withdraw(self, leaving: BeingForgotten) -> None:
        with suppress(*troubles.DISCORD_ERRORS):
            await self._role.take_back(role_holders.c.user_id == leaving.user_id)
        for listed in await self._store.entered_by(leaving.user_id):
            async with self._director.holding(listed.id) as tournament:
                entrant = tournament.entrant(leaving.user_id)
                if entrant and tournament.stage is Stage.SIGN_UP:
                    await self._store.strike(listed.id, [entrant])
                elif entrant and entrant.is_present:
                    left = entrant._replace(attendance=Attendance.LEFT)
                    await self._store.record(listed.id, [left])
            self._left.add(listed.id)

    def wake_left(self, _: Forgotten) -> None:
        while self._left:
            self._keeper.wake(Tournaments, self._left.pop())


@dataclass(eq=False)
class TournamentMessages(Lasting):
    name = "tournament"
    _calls: Calls
    _clock: Clock
    _director: Director
    _hands: Hands
    _keeper: Keeper
    _languages: Languages
    _role: ChampionRole
    _store: TournamentStore

    def __post_init__(self) -> None:
        # The stage and round that each message last showed.
        self._phases: dict[int, tuple[Stage, int]] = {}

    def take(self, tournament_id: int, venue: Venue, answer: Posted) -> None:
        """The answer that is to be a new tournament's message."""
        thing = self._keeper.thing(TournamentMessages, tournament_id, venue)
        self._message(thing, Whereabouts()).take(answer)

    def tapped(self, tournament_id: int, tap: Posted) -> None:
        """The tap's token edits the message for free."""
        thing = self._keeper.find(TournamentMessages, tournament_id)
        for message in thing.messages.values() if thing else ():
            if message.holds(tap.message_id):
                message.take(tap)

    def hand_tried(self, event: HandTried) -> None:
        self._keeper.wake(TournamentMessages, id_in(event.source) or 0)

    async def step(self, thing: Thing) -> float | None:
        if not await self._store.is_unsettled(thing.id):
            return None
        tournament = await self._director.read(thing.id)
        if tournament.stage is Stage.RUNNING and not tournament.pairings:
            return ON_EVENT
        refusal = await self._show(thing, tournament)
        wake_at = await self._calls.call_players(tournament)
        is_gone = refusal is not None and troubles.is_gone(refusal)
        if tournament.stage is Stage.SIGN_UP and is_gone:
            # One that has begun goes on in its players' hands.
            await self._director.call_off(thing.id, Stage.SIGN_UP)
            self._keeper.wake(Tournaments, thing.id)
        if tournament.stage.is_open:
            await asyncio.sleep(_REST_SECONDS_PER_TABLE * max(0, len(tournament.undecided) - 2))
            return wake_at
        if refusal and not is_gone and self._clock.now() < tournament.since + _RESULT_SECONDS:
            return tournament.since + _RESULT_SECONDS
        await self._settle(thing.id)
        return None

    def _message(self, thing: Thing, stored: Whereabouts) -> KeptMessage:
        async def save(at: Whereabouts) -> None:
            await self._store.record(thing.id, message_id=at.message_id, message_is_owed=at.is_owed)

        return thing.message(stored=stored, save=save)

    async def _show(self, thing: Thing, tournament: Tournament) -> discord.HTTPException | None:
        channel_id, phase = thing.venue.channel_id, (tournament.stage, tournament.round)
        stored = Whereabouts(channel_id, tournament.message_id, tournament.message_is_owed)
        message, is_news = self._message(thing, stored), self._phases.get(thing.id, phase) != phase
        tr = await self._languages.of_server(thing.venue.scope_id)
        card = tournament_card(tr, tournament, await self._director.scores(tournament))
        move = is_news and thing.is_buried
        await message.show(given(card), channel_id, move=move)
        self._phases[thing.id] = phase
        thing.chatter = 0 if move else thing.chatter
        if is_news:
            message.note_news()
        return message.refusal

    async def _settle(self, tournament_id: int) -> None:
        """All that follows the end. Until it is done, a restart comes back to it."""
        tournament = await self._director.advance(tournament_id)
        await self._calls.tell_called_off(tournament)
        await self._hands.refresh(tournament, tournament.entrants)
        await self._role.hand_over(tournament)
        await self._store.record(tournament_id, settled=True)
        del self._phases[tournament_id]

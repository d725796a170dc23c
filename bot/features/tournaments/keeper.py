"""Wakes each tournament when it has something to do, and keeps its messages up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from bot.chat.incoming.happenings import Happenings, Listener
from bot.chat.matches.match_messages import BURIED_AFTER_MESSAGES
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card
from bot.chat.outgoing.coalescing_job import CoalescingJob, CoalescingJobs
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.chat.outgoing.tracked_message import TrackedMessage
from bot.features.tournaments import timing
from bot.features.tournaments.calls import Calls
from bot.features.tournaments.card import Scores, tournament_card
from bot.features.tournaments.director import Director
from bot.features.tournaments.roles import ChampionRole
from bot.i18n.languages import Languages
from bot.runtime.background import Background
from bot.storage.posts import Post, PostKind
from bot.storage.schema import role_holders
from bot.storage.tournament_models import Attendance, Stage, Tournament, id_in
from bot.storage.tournaments import Listed, TournamentStore
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

_NO_MATCH = 0
# In a post's nonce, tells a tournament's message from the table of the match with the same id.
_NOT_A_TABLE = -2
_REPOSTS_PER_ROUND = 6
# Past a round's time, in case a match ends unannounced, as a damaged one does.
_OVERTIME_SECONDS = 60.0
# A large field's scores change all the time, and a channel takes only about one edit a second.
_REST_SECONDS_PER_TABLE = 0.05
_CALL_POLL_SECONDS = 0.25
# How long DMs are waited for: as a rule, and while the bot is behind with its messages.
_CALL_POLLS, _BUSY_CALL_POLLS = 32, 120


@dataclass(eq=False)
class _Followed:
    channel_id: int
    message: TrackedMessage
    step: CoalescingJob
    show: CoalescingJob
    call: CoalescingJob
    # The stage and round that the message last showed, and what has happened to it since.
    phase: tuple[Stage, int] | None = None
    chatter: int = 0
    deletions: int = 0
    polls: int = 0


@dataclass(eq=False)
class TournamentKeeper(Listener):
    _background: Background
    _calls: Calls
    _clock: Clock
    _director: Director
    _happenings: Happenings
    _jobs: CoalescingJobs
    _languages: Languages
    _pauses: Pauses
    _registry: Registry
    _role: ChampionRole
    _sender: MessageSender
    _store: TournamentStore

    def __post_init__(self) -> None:
        self._followed: dict[int, _Followed] = {}

    async def start(self) -> None:
        for each in await self._store.unsettled():
            self.follow(each)
        self._registry.subscribe(self._table_changed)
        self._happenings.subscribe(self)
        # The first pause ends when the bot is connected.
        self._pauses.subscribe(self._wake_all)

    def follow(self, listed: Listed) -> None:
        def job(work: Callable[[int], Awaitable[None]]) -> CoalescingJob:
            async def run() -> None:
                if listed.id in self._followed:
                    await work(listed.id)

            return self._jobs.new(_NO_MATCH, run, lambda: None)

        if listed.id not in self._followed:
            post = Post(PostKind.TABLE, _NOT_A_TABLE, listed.plan.channel_id, listed.message_id)
            message = TrackedMessage(listed.id, post, self._sender, self._store)
            jobs = job(self._step), job(self._show), job(self._call)
            self._followed[listed.id] = _Followed(post.channel_id, message, *jobs)

    def wake(self, tournament_id: int) -> None:
        if followed := self._followed.get(tournament_id):
            followed.step.request()

    def take(self, tournament_id: int, posted: Posted | None, *, is_new: bool = False) -> None:
        """The answer that is to be the message, or a tap on it, whose token edits it for free."""
        followed = self._followed.get(tournament_id)
        if followed and posted and (is_new or followed.message.holds(posted.message_id)):
            followed.message.take(posted)

    async def scores(self, tournament: Tournament) -> Scores:
        found = {}
        for pairing, match_id in (await self._store.matches_of(tournament)).items():
            with suppress(RefusedError):
                match = (await self._registry.get(match_id)).match
                found[pairing] = match.scores if match else (0, 0)
        return found

    def chat(self, channel_id: int) -> None:
        for followed in self._followed.values():
            followed.chatter += followed.channel_id == channel_id

    def message_deleted(self, channel_id: int, message_id: int) -> None:
        for followed in self._followed.values():
            if followed.channel_id == channel_id:
                self._sender.recently_deleted.append(message_id)
            if followed.message.holds(message_id):
                followed.message.lose(message_id)
                # Against a bot that deletes every post, wait for news rather than fight it.
                followed.deletions += 1
                if followed.deletions <= _REPOSTS_PER_ROUND:
                    followed.show.request()

    async def before_forgetting(self, user_id: int) -> None:
        with suppress(*troubles.DISCORD_ERRORS):
            await self._role.take_back(role_holders.c.user_id == user_id)
        for listed in await self._store.entered_by(user_id):
            async with self._director.holding(listed.id) as tournament:
                entrant = tournament.entrant(user_id)
                if entrant and tournament.stage is Stage.SIGN_UP:
                    await self._store.strike(listed.id, [entrant])
                elif entrant and entrant.is_present:
                    left = entrant._replace(attendance=Attendance.LEFT)
                    await self._store.record(listed.id, [left])

    def after_forgetting(self) -> None:
        self._wake_all()

    def _wake_all(self) -> None:
        for followed in self._followed.values():
            # It may have been deleted unnoticed, which only an edit will reveal.
            if followed.message.posted:
                followed.message.posted.shown = None
            followed.step.request()

    def _table_changed(self, table: Table) -> None:
        info = table.info
        if info.in_contest and (followed := self._followed.get(id_in(info.source or ""))):
            if not info.status.is_open:
                followed.step.request()
            elif table.match and len(table.match.rounds) > 1 and not table.match.round.history:
                followed.show.request()

    async def _step(self, tournament_id: int) -> None:
        followed, key = self._followed[tournament_id], ("tournament", tournament_id)
        tournament = await self._director.advance(tournament_id)
        self._background.cancel(key)
        if tournament.stage.is_open:
            wait = timing.due_at(tournament) - self._clock.now()
            self._background.later(
                key, wait if wait > 0 else _OVERTIME_SECONDS, followed.step.retry
            )
        followed.show.request()
        followed.call.request()

    async def _call(self, tournament_id: int) -> None:
        followed, tournament = (
            self._followed[tournament_id],
            await self._director.read(tournament_id),
        )
        is_busy = self._sender.is_stretched or self._sender.backlog_seconds > 0
        patiently = followed.polls < (_BUSY_CALL_POLLS if is_busy else _CALL_POLLS)
        try:
            if not await self._calls.call_players(tournament, patiently=patiently):
                followed.polls += 1
                self._background.later(followed, _CALL_POLL_SECONDS, followed.call.retry)
                return
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
        followed.polls = 0

    async def _show(self, tournament_id: int) -> None:
        followed, tournament = (
            self._followed[tournament_id],
            await self._director.read(tournament_id),
        )
        if tournament.stage is Stage.RUNNING and not tournament.pairings:
            return
        phase = tournament.stage, tournament.round
        is_new_phase = followed.phase not in (None, phase)
        move = is_new_phase and followed.chatter >= BURIED_AFTER_MESSAGES

        async def find_channel() -> int:
            return followed.channel_id

        try:
            card = await self._card(tournament)
            await followed.message.show(partial(_given, card), find_channel, move=move)
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
            if tournament.stage.is_open:
                await self._cancel(tournament_id)
                return
        followed.phase = phase
        followed.chatter = 0 if move else followed.chatter
        followed.deletions = 0 if is_new_phase else followed.deletions
        if tournament.stage.is_open:
            await asyncio.sleep(_REST_SECONDS_PER_TABLE * max(0, len(tournament.undecided) - 2))
        else:
            await self._settle(tournament_id)

    async def _card(self, tournament: Tournament) -> Card:
        tr = await self._languages.of_server(tournament.plan.guild_id)
        return tournament_card(tr, tournament, await self.scores(tournament))

    async def _cancel(self, tournament_id: int) -> None:
        """Its channel is gone, or closed to the bot."""
        async with self._director.holding(tournament_id) as tournament:
            if tournament.stage.is_open:
                await self._director.close(tournament, Stage.CANCELLED, for_good=True)
        self.wake(tournament_id)

    async def _settle(self, tournament_id: int) -> None:
        """All that follows the end. Until it is done, a restart comes back to it."""
        tournament = await self._director.advance(tournament_id)
        await self._calls.call_players(tournament, patiently=False)
        try:
            await self._calls.tell_called_off(tournament)
        except discord.HTTPException as error:
            if not troubles.is_shut(error):
                raise
        await self._role.hand_over(tournament)
        for each in await self._store.open_in(tournament.plan.guild_id):
            if each.plan.weekly and each.id not in self._followed:
                self.follow(each)
                self.wake(each.id)
        await self._store.record(tournament_id, settled=True)
        self._background.cancel(("tournament", tournament_id))
        del self._followed[tournament_id]


async def _given(card: Card) -> Card:
    return card

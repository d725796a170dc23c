"""Stopping a match by agreement, or by a moderator who is not playing in it."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.table_access import TableAccess
from bot.features.play.last_word import QUESTIONS, Cost, change_if_agreed
from bot.features.play.own_matches import OwnMatches
from bot.storage.models import Status
from bot.tables import lobby, presence
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.wording.shared_buttons import STOP_VOTE, question


@dataclass
class Stopping:
    own: OwnMatches
    registry: Registry
    tables: TableAccess

    @Command(
        "stop",
        "End your match unscored, if the others agree. A moderator ends this channel's at once",
    )
    async def stop(self, request: Request) -> None:
        here = await self.own.here(request) if request.permissions.manage_messages else None
        which = request.tr("Which match do you want to stop?")
        if match_id := here.info.id if here else await self.own.one(request, self.ask, which):
            await self._stop(request, match_id)

    @button("halt")
    async def ask(self, request: Request, match_id: MatchId) -> None:
        await self._stop(request, match_id)

    @STOP_VOTE.handler
    async def vote(self, request: Request, match_id: MatchId, answer: Literal["yes", "no"]) -> None:
        await self.tables.change_on_tap(request, match_id, presence.vote_to_stop, answer == "yes")

    @button("halted")
    async def confirm(self, request: Request, match_id: MatchId, agreed: Cost) -> None:
        await self._stop(request, match_id, agreed)

    async def _stop(self, request: Request, match_id: int, agreed: Cost | None = None) -> None:
        await self.tables.get(request, match_id)
        tr, step = request.tr, partial(_stopped, request=request)
        # To end it unscored is what was asked for.
        table, cost = await change_if_agreed(self.registry, match_id, step, Cost.UNSCORED, agreed)
        info = table.info
        if cost:
            confirm = self.confirm.button(tr("Stop match"), match_id, cost)
            await request.reply.update(question(tr, tr(QUESTIONS[cost]), confirm))
            return
        if info.status.is_open:
            text = tr("I have asked the others. The request lapses if play goes on.")
        elif table.match is None:
            text = tr("This lobby has closed, and no match was played.")
        elif info.status is not Status.FINISHED:
            text = tr("The match is stopped, and is not scored.")
        elif info.is_solo:
            text = tr("You left after the first round, so the match counts as a loss.")
        else:
            text = tr("The match is stopped, and whoever had left is placed last.")
        await request.reply.update((text,))


def _stopped(table: Table, request: Request) -> Table:
    info, user_id = table.info, request.user_id
    is_lobby, is_seated = info.status is Status.LOBBY, info.seat_of(user_id) is not None
    # A moderator who is playing has one vote like anyone else, or they could never lose.
    if (
        request.permissions.manage_messages
        and request.venue.delivery.has_company
        and (is_lobby or not is_seated)
    ):
        return presence.end(table, Status.STOPPED)
    if is_lobby and (info.host_is_quiet or info.people[0].user_id == user_id):
        return lobby.close(table, user_id)
    if not is_seated:
        raise DeclinedError(
            "Only its players together, or someone with Manage Messages, can stop a match: ask one of them."
        )
    return presence.vote_to_stop(table, user_id, agree=True)

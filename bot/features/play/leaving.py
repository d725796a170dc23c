"""Leaving a match, coming back to it, and stopping it."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from discord import ButtonStyle

from bot.i18n.translator import Translator
from bot.storage.models import Status
from bot.tables import presence
from bot.tables.registry import Registry
from bot.ui.buttons import button
from bot.ui.cards import Button, Notice
from bot.ui.commands import Command
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import STOP_VOTE
from bot.ui.sync.message_sync import MessageSync
from bot.ui.table_access import TableAccess


@dataclass
class Leaving:
    registry: Registry
    sync: MessageSync
    tables: TableAccess

    @Command("leave", "Leave this channel's match: a computer takes your seat")
    async def leave(self, request: Request) -> None:
        tr, match_id = request.tr, (await self.tables.here(request)).info.id
        table = await self.registry.change(
            match_id, partial(presence.leave, user_id=request.user_id)
        )
        if table.match is None:
            await request.reply.tell(tr("You left the lobby."))
        elif table.info.status.is_open:
            text = tr(
                "You left, and a computer has your seat. You will be placed last unless you take it back."
            )
            await request.reply.tell(Notice(text, (come_back_button(tr, match_id),)))
        else:
            await request.reply.tell(tr("You left, and that ended the match unscored."))

    @button("back")
    async def come_back(self, request: Request, match_id: int) -> None:
        table = await self.tables.change_on_tap(request, match_id, presence.come_back)
        if not request.venue.in_dm:
            await self.sync.answer_with_hand(request, table)

    @Command("stop", "End this channel's match unscored")
    async def stop(self, request: Request) -> None:
        tr, info = request.tr, (await self.tables.here(request)).info
        step = partial(presence.vote_to_stop, user_id=request.user_id, agree=True)
        if not request.venue.in_dm and request.permissions.manage_messages:
            step = partial(presence.end, status=Status.STOPPED)
        elif info.seat_of(request.user_id) is None:
            raise DeclinedError(
                "Only its players together, or someone with Manage Messages, can stop a match: ask one of them."
            )
        if (await self.registry.change(info.id, step)).info.status.is_open:
            await request.reply.tell(
                tr("I have asked the others. The match stops, unscored, if they all agree.")
            )
        else:
            await request.reply.tell(tr("The match is stopped, and is not scored."))

    @STOP_VOTE.handler
    async def vote(self, request: Request, match_id: int, answer: Literal["yes", "no"]) -> None:
        await self.tables.change_on_tap(request, match_id, presence.vote_to_stop, answer == "yes")


def come_back_button(tr: Translator, match_id: int) -> Button:
    return Leaving.come_back.button(tr("Take my seat back"), match_id, style=ButtonStyle.success)

"""Leaving a match, coming back to it, resigning it, and claiming it."""

from dataclasses import dataclass
from functools import partial

from discord import ButtonStyle

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import Button, rows
from bot.features.play.last_word import QUESTIONS, Cost, change_if_agreed
from bot.features.play.own_matches import OwnMatches
from bot.i18n.translator import Translator
from bot.storage.models import Status
from bot.tables import presence
from bot.tables.registry import Registry
from bot.wording.shared_buttons import question


@dataclass
class Leaving:
    own: OwnMatches
    registry: Registry
    sync: MessageSync
    tables: TableAccess

    @Command(
        "leave", "Leave your match: a computer takes your seat. If that would end it, I ask first"
    )
    async def leave(self, request: Request) -> None:
        which = request.tr("Which match do you want to leave?")
        if match_id := await self.own.one(request, self.leave_match, which):
            await self._leave(request, match_id)

    @button("quit")
    async def leave_match(self, request: Request, match_id: MatchId) -> None:
        await self._leave(request, match_id)

    @button("back")
    async def come_back(self, request: Request, match_id: MatchId) -> None:
        table = await self.tables.change_on_tap(request, match_id, presence.come_back)
        if not request.venue.delivery.table_is_hand:
            await self.sync.answer_with_hand(request, table)

    @Command("resign", "Give up your match: it counts as a loss")
    async def resign(self, request: Request) -> None:
        which = request.tr("Which match do you want to resign?")
        if match_id := await self.own.one(request, self.offer_to_resign, which):
            await self._ask(request, match_id)

    @button("resign")
    async def offer_to_resign(self, request: Request, match_id: MatchId) -> None:
        await self._ask(request, match_id)

    @button("resigned")
    async def confirm(self, request: Request, match_id: MatchId) -> None:
        await self.tables.get(request, match_id)
        await self.registry.change(match_id, partial(presence.resign, user_id=request.user_id))
        await request.reply.update((request.tr("You resigned, and the match counts as a loss."),))

    @button("claim")
    async def claim(self, request: Request, match_id: MatchId) -> None:
        await self.tables.change_on_tap(request, match_id, presence.claim_win)

    async def _ask(self, request: Request, match_id: int) -> None:
        tr, table = request.tr, await self.tables.get(request, match_id)
        # Tried without being saved, so that a refusal comes before the question.
        presence.resign(table, request.user_id)
        text = tr("**Resign this match?** It counts as a loss, and you cannot come back to it.")
        await request.reply.send(question(tr, text, self.confirm.button(tr("Resign"), match_id)))

    @button("quitted")
    async def confirm_leaving(self, request: Request, match_id: MatchId, agreed: Cost) -> None:
        await self._leave(request, match_id, agreed)

    async def _leave(self, request: Request, match_id: int, agreed: Cost | None = None) -> None:
        tr, step = request.tr, partial(presence.leave, user_id=request.user_id)
        await self.tables.get(request, match_id)
        table, cost = await change_if_agreed(self.registry, match_id, step, agreed)
        if cost:
            confirm = self.confirm_leaving.button(tr("Leave"), match_id, cost)
            await request.reply.update(question(tr, tr(QUESTIONS[cost]), confirm))
        elif table.match is None:
            await request.reply.tell(tr("You left the lobby."))
        elif table.info.status.is_open:
            text = tr(
                "You left, and a computer has your seat. You will be placed last unless you take it back."
            )
            await request.reply.update((text, *rows([come_back_button(tr, match_id)])))
        elif table.info.status is not Status.FINISHED:
            await request.reply.update((tr("You left, and that ended the match unscored."),))
        elif table.info.is_solo:
            text = tr("You left after the first round, so the match counts as a loss.")
            await request.reply.update((text,))
        else:
            text = tr("You left, and that ended the match. Whoever left first is placed last.")
            await request.reply.update((text,))


def come_back_button(tr: Translator, match_id: int) -> Button:
    return Leaving.come_back.button(tr("Take my seat back"), match_id, style=ButtonStyle.success)

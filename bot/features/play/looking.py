"""Looking at a match: its table, one's hand, and the last round."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.kit import MatchCards
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import rows
from bot.engine.views import finished_rounds
from bot.features.play.own_matches import OwnMatches
from bot.storage.people import PeopleStore
from bot.wording import endings
from bot.wording.shared_buttons import MY_HAND, table_link


@dataclass
class Looking:
    cards: MatchCards
    own: OwnMatches
    people: PeopleStore
    sync: MessageSync
    tables: TableAccess

    @Command("table", "Bring this channel's table to the bottom")
    async def table(self, request: Request) -> None:
        here = await self.own.here(request) if request.venue.delivery.has_company else None
        question = request.tr("You are at several tables. Which do you want to see?")
        match_id = (
            here.info.id
            if here
            else await self.own.one(request, self.look, question, is_harmless=True)
        )
        if match_id:
            await self._show_table(request, match_id)

    @button("table")
    async def look(self, request: Request, match_id: MatchId) -> None:
        await self._show_table(request, match_id)

    @Command("hand", "Show your tiles and moves, only to you")
    async def hand(self, request: Request) -> None:
        question = request.tr("You are at several tables. Which hand do you want?")
        if match_id := await self.own.one(request, MY_HAND, question, is_harmless=True):
            await self.sync.answer_with_hand(request, await self.tables.get(request, match_id))

    @MY_HAND.handler
    async def my_hand(self, request: Request, match_id: MatchId) -> None:
        if request.reply.is_public_tap and not request.venue.delivery.may_post:
            await self.tables.tapped(request, match_id)
        await self.sync.answer_with_hand(request, await self.tables.get(request, match_id))

    @button("refresh")
    async def refresh(self, request: Request, match_id: MatchId) -> None:
        await self.tables.tapped(request, match_id, is_hand=True)
        await self.sync.redraw_hand(match_id, request.user_id)

    @button("show-board")
    async def show_board(self, request: Request, match_id: MatchId) -> None:
        await self.tables.tapped(request, match_id, is_hand=True)
        await self.sync.redraw_hand(match_id, request.user_id, with_board=True)

    @button("last")
    async def last_round(self, request: Request, match_id: MatchId) -> None:
        table = await self.tables.get(request, match_id)
        finished = finished_rounds(table.match) if table.match else ()
        if not finished:
            raise DeclinedError("No round of this match has finished yet: try again when one has.")
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        card = endings.round_card(request.tr, table.info, finished[-1], text_mode=text_mode)
        await request.reply.send(card)

    async def _show_table(self, request: Request, match_id: int) -> None:
        """Away from its channel the table cannot be moved, so it is shown privately as it stands."""
        tr, table = request.tr, await self.tables.get(request, match_id)
        info = table.info
        is_here = info.venue.channel_id == request.venue.channel_id
        is_public = info.has_table and not request.reply.is_forced_private
        if is_here and (is_public or info.venue.delivery.table_is_hand):
            await self.sync.answer_with_table(request, table)
            await self.sync.refresh_match(match_id)
        else:
            view = (
                await self.cards.onlooker(tr, table)
                if table.match
                else (tr("That match has not started yet."),)
            )
            await request.reply.send((*view, *rows(table_link(tr, info))))

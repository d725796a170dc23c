"""Looking at a match: its table, one's hand, and the last round."""

from dataclasses import dataclass

from bot.engine.views import finished_rounds
from bot.storage.people import PeopleStore
from bot.ui import endings
from bot.ui.buttons import button
from bot.ui.cards import rows
from bot.ui.commands import Command
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import MY_HAND
from bot.ui.sync.message_sync import MessageSync
from bot.ui.table_access import TableAccess
from bot.ui.text import channel_mention, lines


@dataclass
class Looking:
    people: PeopleStore
    sync: MessageSync
    tables: TableAccess

    @Command("table", "Bring this channel's table to the bottom")
    async def table(self, request: Request) -> None:
        table = await self.tables.here(request)
        await self.sync.answer_with_table(request, table)
        await self.sync.refresh_match(table.info.id)

    @Command("hand", "Show your tiles and moves, only to you")
    async def hand(self, request: Request) -> None:
        tr, tables = request.tr, await self.tables.own(request)
        if len(tables) == 1:
            await self.sync.answer_with_hand(request, tables[0])
            return
        listing: list[str] = [tr("You are at several tables. Which hand do you want?")]
        buttons = []
        for number, table in enumerate(tables, 1):
            line = f"{number}\\. {channel_mention(table.info.venue.channel_id)}"
            is_own_turn = table.is_turn_of(request.user_id)
            listing.append(tr("{table}: **your turn**", table=line) if is_own_turn else line)
            buttons.append(MY_HAND.button(tr("Table {number}", number=number), table.info.id))
        await request.reply.send((lines(*listing), *rows(buttons)))

    @MY_HAND.handler
    async def my_hand(self, request: Request, match_id: int) -> None:
        await self.sync.answer_with_hand(request, await self.tables.get(request, match_id))

    @button("refresh")
    async def refresh(self, request: Request, match_id: int) -> None:
        await self.tables.tapped(request, match_id, is_hand=True)
        await self.sync.redraw_hand(match_id, request.user_id)

    @button("last")
    async def last_round(self, request: Request, match_id: int) -> None:
        table = await self.tables.get(request, match_id)
        finished = finished_rounds(table.match) if table.match else ()
        if not finished:
            raise DeclinedError("No round of this match has finished yet: try again when one has.")
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        card = endings.round_card(request.tr, table.info, finished[-1], text_mode=text_mode)
        await request.reply.send(card)

"""The lobby's buttons and menus."""

from dataclasses import dataclass
from functools import partial

from bot.chat.incoming.buttons import MatchId, button, menu
from bot.chat.incoming.request import Request
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import rows
from bot.computer.levels import Level
from bot.tables import lobby
from bot.tables.admission import Admission
from bot.tables.registry import Registry
from bot.wording.text import LEVELS


@dataclass
class Seating:
    admission: Admission
    registry: Registry
    tables: TableAccess

    @button("join")
    async def join(self, request: Request, match_id: MatchId) -> None:
        await self.tables.tapped(request, match_id)
        await self.admission.join(match_id, request.person)

    @button("leave")
    async def leave(self, request: Request, match_id: MatchId) -> None:
        await self.tables.change_on_tap(request, match_id, lobby.leave)

    @button("start")
    async def start(self, request: Request, match_id: MatchId) -> None:
        await self.tables.tapped(request, match_id)
        await self.admission.start_lobby(match_id, request.user_id)

    @button("levels")
    async def pick_level(self, request: Request, match_id: MatchId) -> None:
        tr, table = request.tr, await self.tables.get(request, match_id)
        lobby.require_host(table, request.user_id)
        lobby.require_free_seat(table)
        text = tr(
            "How strong should the computer be?\n-# Easy suits a child, medium a casual player, and hard beats most people. Expert is stronger still, and holds tiles back. None can see your tiles."
        )
        levels = (
            self.add_computer.button(tr(names.title), match_id, level, len(table.info.computers))
            for level, names in LEVELS.items()
        )
        await request.reply.send((text, *rows(levels)))

    @button("add")
    async def add_computer(
        self, request: Request, match_id: MatchId, level: Level, seen: int
    ) -> None:
        await self.tables.get(request, match_id)
        step = partial(
            lobby.add_computer, user_id=request.user_id, level=level, computers_seen=seen
        )
        await self.registry.change(match_id, step)
        await request.reply.dismiss()

    @button("remove")
    async def remove_computer(
        self, request: Request, match_id: MatchId, level: Level, seen: int
    ) -> None:
        await self.tables.change_on_tap(request, match_id, lobby.remove_computer, level, seen)

    @menu("house")
    async def choose_house_rules(
        self, request: Request, match_id: MatchId, chosen: list[str]
    ) -> None:
        await self.tables.change_on_tap(request, match_id, lobby.choose_house_rules, chosen)

    @menu("target")
    async def choose_target(self, request: Request, match_id: MatchId, target: int) -> None:
        await self.tables.change_on_tap(request, match_id, lobby.choose_target, target)

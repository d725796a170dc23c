"""`/bendomino forget`: deleting a person's data."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.storage.matches import MatchStore
from bot.storage.people import PeopleStore
from bot.tables import presence
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.ui import refusals
from bot.ui.buttons import button
from bot.ui.commands import Command
from bot.ui.happenings import Happenings
from bot.ui.request import DeclinedError, Request
from bot.ui.shared_buttons import question
from bot.ui.sync.message_sync import MessageSync


@dataclass
class Forgetting:
    happenings: Happenings
    people: PeopleStore
    matches: MatchStore
    registry: Registry
    sync: MessageSync

    @Command("forget", "Delete your data")
    async def ask(self, request: Request) -> None:
        tr = request.tr
        text = tr(
            '## Delete your data?\nIn every server and chat, this deletes your name, results, ratings, puzzle streak and settings, and you leave any match you are in. Other players keep their results, with you as "A former player". Messages already posted stay in Discord.\n**This cannot be undone.**'
        )
        confirm = self.forget.button(tr("Delete my data"), request.user_id)
        await request.reply.send(question(tr, text, confirm))

    @button("forget")
    async def forget(self, request: Request, user_id: int) -> None:
        if user_id != request.user_id:
            raise DeclinedError(refusals.UNKNOWN_BUTTON)
        tables = await self.matches.open_for(user_id)
        for listener in self.happenings.listeners:
            await listener.before_forgetting(user_id)
        # A tournament may have paired them meanwhile, or already ended their match.
        tables = sorted({*tables, *await self.matches.open_for(user_id)})
        for match_id in tables:
            with suppress(RefusedError):
                await self.registry.change(match_id, partial(presence.leave, user_id=user_id))
            with suppress(RefusedError):
                await self.sync.remove_hand(match_id, user_id)
        await self.people.forget(user_id)
        await self.registry.reload()
        for match_id in tables:
            with suppress(RefusedError):
                self.registry.announce(await self.registry.get(match_id))
        for listener in self.happenings.listeners:
            listener.after_forgetting()
        done = request.tr("Your data is deleted. You are welcome to play again at any time.")
        await request.reply.update((done,))

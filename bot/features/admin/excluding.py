"""Keeping a person from a server's matches and boards, and letting them back in."""

from dataclasses import dataclass

from bot.chat.events import Excluded
from bot.chat.exclusions import Exclusions
from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command, Field, PersonOption
from bot.chat.incoming.managers import MANAGERS, managed
from bot.chat.incoming.request import Request
from bot.i18n.translator import translatable
from bot.storage.names import NameStore
from bot.wording.shared_buttons import EXCLUDE
from bot.wording.text import lines, plain

_MOST_LISTED = 40
_WARNING = translatable(
    "## Exclude {name}?\nThey cannot start or join a match on this server, and leave its boards. Ratings are worked out again without them; others keep their wins and points. A match that they are in goes on. You can undo this."
)


@dataclass
class Excluding:
    exclusions: Exclusions
    names: NameStore

    @Command(
        "exclude",
        "Keep someone from matches and boards, or let them back in",
        MANAGERS,
        player=Field("Who (leave it out to see who is excluded)"),
    )
    async def command(self, request: Request, player: PersonOption = None) -> None:
        await (self.ask(request, player.id) if player else self._list(request))

    @button("excluded")
    async def set_excluded(self, request: Request, user_id: int, excluded: bool) -> None:
        who, name = Excluded(managed(request), user_id), await self._name(request, user_id)
        await self.exclusions.change(request, self.set_excluded, who, name, excluded=excluded)

    @EXCLUDE.handler
    async def ask(self, request: Request, user_id: int) -> None:
        who, name = Excluded(managed(request), user_id), await self._name(request, user_id)
        await self.exclusions.ask(request, self.set_excluded, who, name, _WARNING)

    async def _list(self, request: Request) -> None:
        tr, excluded = request.tr, await self.exclusions.store.excluded(managed(request))
        names = [f"- {await self._name(request, user_id)}" for user_id in excluded[:_MOST_LISTED]]
        more = len(excluded) - len(names)
        text = lines(
            tr("## Excluded from this server's matches") if names else tr("Nobody is excluded."),
            *names,
            tr.plural("And {count} more.", "And {count} more.", more) if more else None,
            tr(
                "-# Name a player in this command, or open their stats, to exclude them or let them back in."
            ),
        )
        await request.reply.send((text,))

    async def _name(self, request: Request, user_id: int) -> str:
        name = await self.names.latest(managed(request), user_id)
        return plain(request.tr, name) if name else f"<@{user_id}>"

"""The bot's owner keeps someone from playing everywhere and off its ladder, or lets them back."""

from dataclasses import dataclass

import discord

from bot.chat.events import Excluded
from bot.chat.exclusions import Exclusions
from bot.chat.incoming.buttons import ButtonVerb, button, menu
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Option, rows
from bot.chat.outgoing.paging import MENU_OPTIONS, Page
from bot.cluster.peers import Peers
from bot.features.offers.everywhere.queries import Stranger, StrangerStore
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.models import EVERYWHERE
from bot.wording.text import dotted

STRANGERS = ButtonVerb[int]("strangers")

_WARNING = translatable(
    "## Exclude {name}?\nThey can no longer play everywhere, and leave its ladder. A match that they are in goes on. You can undo this."
)
_IN_CHARGE = (discord.TeamMemberRole.admin, discord.TeamMemberRole.developer)


@dataclass
class Owning:
    client: discord.Client
    exclusions: Exclusions
    peers: Peers
    strangers: StrangerStore

    def is_owner(self, request: Request) -> bool:
        app = self.client.application
        if app and app.team:
            return any(m.id == request.user_id and m.role in _IN_CHARGE for m in app.team.members)
        return app is not None and app.owner.id == request.user_id

    @STRANGERS.handler
    async def turn_page(self, request: Request, wanted: int) -> None:
        self._require_owner(request)
        tr, page = request.tr, await Page.read(self.strangers.strangers, MENU_OPTIONS, wanted)
        if not page.items:
            raise DeclinedError("Nobody has played everywhere yet.")
        text = tr(
            "**Whom do you want to exclude from playing everywhere, or let back in?** The excluded come first, then the most blocked."
        )
        choice = self.ask.menu([_option(tr, each) for each in page.items])
        turns = page.buttons(tr, STRANGERS)
        await request.reply.update((text, choice, *rows(turns)))

    @menu("stranger")
    async def ask(self, request: Request, user_id: int) -> None:
        self._require_owner(request)
        who = Excluded(EVERYWHERE.scope_id, user_id)
        await self.exclusions.ask(request, self.set_excluded, who, f"<@{user_id}>", _WARNING)

    @button("stranger-excluded")
    async def set_excluded(self, request: Request, user_id: int, excluded: bool) -> None:
        self._require_owner(request)
        self.peers.require_own(EVERYWHERE.scope_id)
        who, name = Excluded(EVERYWHERE.scope_id, user_id), f"<@{user_id}>"
        await self.exclusions.change(request, self.set_excluded, who, name, excluded=excluded)

    def _require_owner(self, request: Request) -> None:
        if not self.is_owner(request):
            raise DeclinedError("Only this bot's owner can do that.")


def _option(tr: Translator, who: Stranger) -> Option[int]:
    about = dotted(
        tr("Excluded") if who.is_excluded else None, tr("Blocked by: {count}", count=who.blocks)
    )
    return Option(Text(who.name or str(who.user_id)), who.user_id, description=Text(about))

"""A hand is not a card, so nothing that sends cards accepts one until its audience is known."""

from collections.abc import Awaitable, Callable

from bot.chat.outgoing.cards import Card
from bot.storage.models import Audience


class LeakError(Exception):
    """A secret was about to be shown to several people."""


class Secret:
    def __init__(self, card: Card) -> None:
        self._card = card

    def shown_to(self, audience: Audience) -> Card:
        if audience is not Audience.ONE:
            raise LeakError
        return self._card


ComposeAny = Callable[[], Awaitable[Card | Secret]]


async def compose_for(audience: Audience, compose: ComposeAny) -> Card:
    content = await compose()
    return content.shown_to(audience) if isinstance(content, Secret) else content

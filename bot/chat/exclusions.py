"""Excluding someone or letting them back in: for a server's managers, and for the bot's owner."""

from dataclasses import dataclass

from bot.chat.events import Excluded
from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import rows
from bot.chat.recounts import Recounts
from bot.runtime.events import Events
from bot.storage.corrections import Corrections
from bot.storage.exclusions import ExclusionStore
from bot.wording.shared_buttons import question

# Takes the person, and whether they are to be excluded.
SetExcluded = ButtonVerb[int, bool]


@dataclass
class Exclusions:
    """The caller has checked the right to do this, and `name` is ready to be shown."""

    corrections: Corrections
    events: Events
    recounts: Recounts
    store: ExclusionStore

    async def ask(
        self, request: Request, verb: SetExcluded, who: Excluded, name: str, warning: str
    ) -> None:
        """`warning` says what an exclusion from this scope does, and is not yet translated."""
        tr, is_excluded = request.tr, await self.store.is_excluded(*who)
        text, label = tr(warning, name=name), tr("Exclude")
        if is_excluded:
            label = tr("Let back in")
            text = tr(
                "## Let {name} back in?\nThey can play again, and their results count as if they had never been excluded.",
                name=name,
            )
        confirm = verb.button(label, who.user_id, not is_excluded)
        await request.reply.update(question(tr, text, confirm))

    async def change(
        self, request: Request, verb: SetExcluded, who: Excluded, name: str, *, excluded: bool
    ) -> None:
        await self.corrections.set_excluded(*who, excluded)
        if excluded:
            self.events.publish(who)
        await self.recounts.follow(request, who.guild_id)
        tr = request.tr
        text = (
            tr("{name} is excluded, and the ratings have been worked out again.", name=name)
            if excluded
            else tr("{name} may play again, and is back on the boards.", name=name)
        )
        undo = verb.button(tr("Undo"), who.user_id, not excluded)
        await request.reply.update((text, *rows([undo])))

"""`/bendomino-admin language`: the language of a server's shared messages."""

from dataclasses import dataclass

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.language_option import language_choices, stored
from bot.chat.incoming.managers import MANAGERS, managed
from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.i18n.catalogues import OWN_NAME
from bot.i18n.languages import Languages
from bot.i18n.translator import Text, Translator
from bot.storage.matches import MatchStore
from bot.storage.server_languages import ServerLanguageStore


@dataclass
class ServerLanguage:
    languages: Languages
    store: ServerLanguageStore
    matches: MatchStore
    sync: MessageSync

    @Command(
        "language",
        "Set the language of tables and other messages that everyone sees",
        MANAGERS,
        language=Field("Each player's hand stays in their own language", language_choices),
    )
    async def choose(self, request: Request, language: str) -> None:
        guild_id = managed(request)
        await self.store.set(guild_id, "language", stored(language))
        shared_tr = await self.languages.of_server(guild_id)
        await request.reply.send((language_line(request.tr, shared_tr),))
        for match_id in await self.matches.open_in(guild_id):
            await self.sync.refresh_match(match_id)


def language_line(tr: Translator, shared_tr: Translator) -> Text:
    return tr("**Language of shared messages:** {language}", language=shared_tr(OWN_NAME))

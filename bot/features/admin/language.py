"""`/bendomino-admin language`: the language of a server's shared messages."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import menu
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.language_option import AUTOMATIC, language_choices, stored
from bot.chat.incoming.managers import MANAGERS, managed
from bot.chat.incoming.request import Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.outgoing.cards import Option
from bot.chat.settings_card import ManagedSettings, Setting, SettingsCard, Topic
from bot.i18n.catalogues import OWN_NAME
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.matches import MatchStore
from bot.storage.server_languages import ServerLanguageStore


@dataclass
class ServerLanguage:
    card: SettingsCard
    languages: Languages
    store: ServerLanguageStore
    matches: MatchStore
    sync: MessageSync

    @menu("set-language")
    @Command(
        "language",
        "Set the language of tables and other messages that everyone sees",
        MANAGERS,
        language=Field("Each player's hand stays in their own language", language_choices),
    )
    async def choose(self, request: Request, language: str) -> None:
        guild_id = managed(request)
        await self.store.set(guild_id, "language", stored(language))
        await self.card.show(request, Topic.LANGUAGE)
        for match_id in await self.matches.open_in(guild_id):
            await self.sync.refresh_match(match_id)

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr, guild_id = asked.request.tr, managed(asked.request)
        own_name = (await self.languages.of_server(guild_id))(OWN_NAME)
        line = tr("**Language of shared messages:** {language}", language=own_name)
        chosen = (await self.store.get(guild_id)).language
        options = (
            Option(tr(name) if code == AUTOMATIC else Text(name), code, stored(code) == chosen)
            for code, name in language_choices(self.languages.catalogues).items()
        )
        return [Setting(Topic.LANGUAGE, line, (self.choose.menu(options),))]

"""Whose language a message is in."""

from contextlib import suppress
from dataclasses import dataclass

from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import Translator
from bot.storage.errors import StorageError
from bot.storage.models import TableInfo
from bot.storage.people import PeopleStore
from bot.storage.server_languages import ServerLanguageStore


@dataclass
class Languages:
    """A chosen language comes before the one in which Discord was last seen."""

    catalogues: Catalogues
    _people: PeopleStore
    _servers: ServerLanguageStore

    async def of_person(self, user_id: int) -> Translator:
        stored = await self._people.preferences(user_id)
        return self.catalogues.translator(stored.language or stored.locale, stored.locale)

    async def of_server(self, guild_id: int) -> Translator:
        """It names commands in English, which every reader's Discord accepts."""
        stored = await self._servers.get(guild_id)
        return self.catalogues.translator(stored.language or stored.locale)

    async def of_table(self, info: TableInfo) -> Translator:
        """For what everyone at a table sees. With no server, that is its host's language."""
        if not info.venue.in_server:
            return await self.of_person((info.host and info.host.user_id) or info.venue.scope_id)
        return await self.of_server(info.venue.scope_id)

    async def heard_person(self, user_id: int, locale: str) -> Translator:
        """Remembers the locale for timers. Without a database it still answers in that locale."""
        code, chosen = self.catalogues.match(locale), ""
        with suppress(StorageError):
            stored = await self._people.preferences(user_id)
            chosen = stored.language
            if stored.locale != code:
                await self._people.prefer(user_id, "locale", code)
        return self.catalogues.translator(chosen or code, code)

    async def heard_server(self, guild_id: int, locale: str) -> Translator:
        code, chosen = self.catalogues.match(locale), ""
        with suppress(StorageError):
            chosen, remembered = await self._servers.get(guild_id)
            if remembered != code:
                await self._servers.set(guild_id, "locale", code)
        return self.catalogues.translator(chosen or code)

"""Gives Discord the command tree in every language. The names at its top stay as they are."""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import COMMAND, ENGLISH, OPTION


def in_every_language(message: str) -> app_commands.locale_str:
    """A description or a label in the tree, from a sentence that may have a context."""
    return app_commands.locale_str(ENGLISH(message), key=message)


class CommandTranslator(app_commands.Translator):
    def __init__(self, catalogues: Catalogues) -> None:
        self._catalogues = catalogues

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if not (code := self._catalogues.match(locale.value)):
            return None
        key = string.extras.get("key", string.message)
        if context.location is Location.parameter_name:
            key = f"{OPTION}|{key}"
        elif context.location in (Location.command_name, Location.group_name) and "|" not in key:
            key = f"{COMMAND}|{key}"
        return self._catalogues.labels[code].get(key)

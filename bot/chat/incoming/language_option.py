"""The option with which a person or a manager chooses a language."""

from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import translatable

AUTOMATIC = "auto"


def language_choices(catalogues: Catalogues) -> dict[str, str]:
    return {AUTOMATIC: translatable("Same as Discord"), **catalogues.names}


def stored(choice: str) -> str:
    return "" if choice == AUTOMATIC else choice

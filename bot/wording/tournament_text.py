"""How a tournament is named, in its own message and by the features that mention it."""

from bot.i18n.translator import Translator
from bot.storage.tournament_models import Plan
from bot.wording.text import plain, time_until


def title_text(tr: Translator, plan: Plan) -> str:
    return plain(tr, plan.title) if plan.title else tr("Game night")


def moment_text(moment: float) -> str:
    return f"<t:{int(moment)}:F> ({time_until(moment)})"

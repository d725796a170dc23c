"""What a tournament and its players are called, in text and in pictures."""

from bot.features.tournaments.models import Entrant, Plan
from bot.i18n.translator import Text, Translator
from bot.wording.text import plain, time_until
from renderer.surface.lettering import writable


def raw_name(tr: Translator, entrant: Entrant) -> str:
    if entrant.user_id is None:
        return tr("Computer {number}", number=entrant.number)
    return tr("A former player") if entrant.user_id < 0 else entrant.name


def picture_name(tr: Translator, entrant: Entrant) -> str:
    """No one font draws every name. The seed stands for one that ours cannot."""
    return writable(raw_name(tr, entrant)) or f"#{entrant.seed}"


def text_name(tr: Translator, entrant: Entrant) -> str:
    name = raw_name(tr, entrant)
    seed = f" (#{entrant.seed})" if entrant.seed and not writable(name) else ""
    return plain(tr, name) + seed


def title_text(tr: Translator, plan: Plan) -> str:
    return plain(tr, plan.title) if plan.title else tr("Game night")


def round_line(tr: Translator, plan: Plan, number: int) -> Text:
    """To stand beside a match, which has rounds of its own."""
    return tr("-# 🏆 {name} · tournament round {round}", name=title_text(tr, plan), round=number)


def moment_text(moment: float) -> str:
    return f"<t:{int(moment)}:F> ({time_until(moment)})"

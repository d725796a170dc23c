"""How a finished match reads in the list, and the way back to that list."""

from bot.features.history.queries import PastMatch
from bot.i18n.translator import Translator
from bot.ui.buttons import ButtonVerb
from bot.ui.cards import Button
from bot.ui.text import dotted, seat_names

# Whose matches, and which page.
LIST = ButtonVerb[int, int]("history")


def match_line(tr: Translator, match: PastMatch) -> str:
    names = seat_names(tr, [past.seat for past in match.seats])
    scores = (
        f"🏆 **{name}** {past.points}" if past.won and not match.voided else f"{name} {past.points}"
        for name, past in zip(names, match.seats, strict=True)
    )
    voided = tr("🚫 **voided**") if match.voided else None
    return f"<t:{int(match.finished_at)}:d> {dotted(*scores, voided)}"


def back_button(tr: Translator, user_id: int, page: int) -> Button:
    return LIST.button(tr("Back to the list") if user_id else tr("All matches"), user_id, page)

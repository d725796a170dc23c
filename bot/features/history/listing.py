"""How a finished match reads in the list, and the way back to that list."""

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button
from bot.features.history.queries import PastMatch
from bot.i18n.translator import Translator
from bot.wording.text import dotted, seat_names

# Whose matches, and which page.
LIST = ButtonVerb[int, int]("history")


def match_line(tr: Translator, match: PastMatch) -> str:
    names = seat_names(tr, [past.seat for past in match.seats])
    scores = []
    for name, (seat, points, won) in zip(names, match.seats, strict=True):
        score = f"🏆 **{name}** {points}" if won and not match.voided else f"{name} {points}"
        if seat.away:
            score = (
                tr("{score} (resigned)", score=score)
                if seat.resigned
                else tr("{score} (left)", score=score)
            )
        scores.append(score)
    voided = tr("🚫 **voided**") if match.voided else None
    return f"**{match.id}.** <t:{int(match.finished_at)}:d> {dotted(*scores, voided)}"


def back_button(tr: Translator, user_id: int, page: int) -> Button:
    return LIST.button(tr("Back to the list") if user_id else tr("All matches"), user_id, page)

"""The buttons by which the deal's cards lead to each other, and the words that they share."""

from datetime import date
from typing import Literal

from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.outgoing.cards import Button
from bot.features.deal.scoring import Result
from bot.i18n.translator import Text, Translator

Span = Literal["day", "week"]
Whose = Literal["here", "all"]

DEAL_OF = ButtonVerb[date]("deal")
DEAL_REVIEW = ButtonVerb[date, int]("deal-review")
BEST_LINE = ButtonVerb[date, int]("deal-best")
DEAL_TABLE = ButtonVerb[date, Span, Whose, int]("deal-table")


def table_button(tr: Translator, day: date) -> Button:
    return DEAL_TABLE.button(tr("Leaderboard"), day, "day", "here", 1)


def deal_title(tr: Translator, day: date) -> Text:
    return tr("Daily deal of {day}", day=tr.day(day))


def what_counts(tr: Translator) -> Text:
    return tr(
        "Your score, out of 100, is how near your choices come to the best ones: luck with the tiles does not count."
    )


def points_of(tr: Translator, result: Result) -> Text:
    return tr("points {points}:{conceded}", points=result.points, conceded=result.conceded)

"""The buttons that one feature handles and others show. mypy holds the handler to these types."""

from datetime import date
from typing import Literal

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb, button
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.engine.moves import Lay, Side
from bot.i18n.translator import Translator
from bot.storage.models import TableInfo
from bot.wording.text import seat_names

Setting = Literal["alerts", "auto_draw", "challenges", "in_daily_post", "text_mode"]

BLOCK = ButtonVerb[int, bool]("block")
CHALLENGE = ButtonVerb[int]("challenge")
EXCLUDE = ButtonVerb[int]("exclude")
FIND = ButtonVerb[()]("find")
HOME = ButtonVerb[()]("home")
LADDER = ButtonVerb[()]("ladder")
LEADERBOARD = ButtonVerb[()]("leaders")
LESSON = ButtonVerb[int, Lay | None]("lesson")
MY_HAND = ButtonVerb[int]("hand")
PLAY_EVERYWHERE = ButtonVerb[()]("everywhere")
PREFER = ButtonVerb[Setting, bool]("prefer")
PUZZLE_OF = ButtonVerb[date]("puzzle-of")
REMATCH = ButtonVerb[int]("rematch")
REPLAY = ButtonVerb[int]("replay")
REVIEW = ButtonVerb[int]("review")
RULES = ButtonVerb[int | None]("rules")
SETTINGS = ButtonVerb[()]("settings")
SET_UP_CLUB = ButtonVerb[()]("club")
SOLO = ButtonVerb[()]("solo")
STOP_VOTE = ButtonVerb[int, Literal["yes", "no"]]("stop")
TODAYS_DEAL = ButtonVerb[()]("daily")
TODAYS_PUZZLE = ButtonVerb[()]("today")

# The same colours as the ends have in pictures.
SIDE_STYLES = {Side.A: ButtonStyle.primary, Side.B: ButtonStyle.success}


def my_hand_button(tr: Translator, match_id: int) -> Button:
    return MY_HAND.button(tr("My hand"), match_id, style=ButtonStyle.primary)


def find_button(tr: Translator) -> Button:
    return FIND.button(tr("Find an opponent"))


def deal_button(tr: Translator) -> Button:
    return TODAYS_DEAL.button(tr("Daily deal"))


def home_button(tr: Translator) -> Button:
    return HOME.button(tr("Home"))


def learn_button(tr: Translator) -> Button:
    return LESSON.button(tr("Learn"), 1, None)


def table_link(tr: Translator, info: TableInfo) -> list[Button]:
    url = f"https://discord.com/channels/{info.venue.scope_id}/{info.venue.channel_id}"
    return [Button(tr("Go to table"), url)] if info.has_table and info.venue.in_server else []


def stop_request(tr: Translator, info: TableInfo) -> tuple[str | None, list[Button]]:
    """A request to stop a match, as every message of that match shows it."""
    asking = [at for at, seat in enumerate(info.seats) if seat.wants_stop]
    if not asking:
        return None, []
    names = tr.listed(seat_names(tr, info.seats)[at] for at in asking)
    text = tr(
        "**{names}** asked to stop this match unscored. It stops if every player agrees.",
        names=names,
    )
    if any(seat.away for seat in info.seats):
        text = tr(
            "**{names}** asked to stop this match. If every player agrees, whoever has left is placed last.",
            names=names,
        )
    return text, [
        STOP_VOTE.button(tr("Stop match"), info.id, "yes", style=ButtonStyle.danger),
        STOP_VOTE.button(tr("Keep playing"), info.id, "no"),
    ]


class _Question:
    @button("cancel")
    async def cancel(self, request: Request) -> None:
        await request.reply.update((request.tr("Cancelled: nothing changed."),))


def question(
    tr: Translator, text: str, confirm: Button, style: ButtonStyle = ButtonStyle.danger
) -> Card:
    """What is asked before a step that cannot be undone."""
    answers = [confirm._replace(style=style), _Question.cancel.button(tr("Cancel"))]
    return (text, *rows(answers))

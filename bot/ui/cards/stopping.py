"""A request to stop a match, as every message of that match shows it."""

from discord import ButtonStyle

from bot.storage.models import TableInfo
from bot.ui.cards.blocks import Button, button
from bot.ui.ids import Verb
from bot.ui.text import listed, seat_names
from bot.ui.words import labels
from bot.ui.words import match as words


def stop_request(info: TableInfo) -> tuple[str | None, list[Button]]:
    names = seat_names(info.seats)
    asking = [names[at] for at, seat in enumerate(info.seats) if seat.wants_stop]
    if not asking:
        return None, []
    return words.WANTS_STOP.format(names=listed(asking)), [
        button(labels.AGREE_TO_STOP, Verb.STOP_VOTE, info.id, "yes", style=ButtonStyle.danger),
        button(labels.KEEP_PLAYING, Verb.STOP_VOTE, info.id, "no"),
    ]

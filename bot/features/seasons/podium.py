"""The one message with which a season ends."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.chat.outgoing.cards import Card, rows
from bot.features.seasons.queries import DEAL, RATING, Placed
from bot.i18n.translator import Text, Translator, translatable
from bot.wording.podium import MEDALS, podium_picture
from bot.wording.shared_buttons import home_button
from bot.wording.text import dotted, lines, plain

_HEADINGS = translatable({RATING: "### By rating", DEAL: "### The daily deal"})


def podium_card(
    tr: Translator, season: int, placed: Sequence[Placed], next_ends_at: float | None
) -> Card:
    podiums = {key: some for key in _HEADINGS if (some := [p for p in placed if p.contest == key])}
    pictured = [
        (each.place, each.name or tr("Player"), "") for each in next(iter(podiums.values()))
    ]
    texts = [
        lines(tr(_HEADINGS[contest]), *(_line(tr, each) for each in podium))
        for contest, podium in podiums.items()
    ]
    onward = lines(
        tr("Season {season} has begun, and everyone starts afresh.", season=season + 1),
        end_line(tr, season + 1, next_ends_at) if next_ends_at else None,
    )
    return (
        tr("## 🏆 Season {season} is over", season=season),
        podium_picture(tr, pictured),
        lines(*texts),
        onward,
        *rows([home_button(tr)._replace(style=ButtonStyle.primary)]),
    )


def end_line(tr: Translator, season: int, ends_at: float) -> Text:
    when = f"<t:{int(ends_at)}:f> (<t:{int(ends_at)}:R>)"
    return tr("-# Season {season} ends {when}.", season=season, when=when)


def _line(tr: Translator, placed: Placed) -> str:
    return dotted(f"{MEDALS[placed.place]} **{plain(tr, placed.name)}**", str(placed.score))

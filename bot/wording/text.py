"""Small pieces of text: names that stay plain, and figures with their units."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.computer.levels import Level
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.models import Seat
from bot.storage.rating import PROVISIONAL_MATCHES, Rating

# The same colours as the seats have in pictures.
SEAT_MARKS = ("🔴", "🟡", "🟣", "⚪")

_NAME_LENGTH = 32
_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:/]|^[-+]|(?<=\d)\.(?=\s)")
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ZERO_WIDTH_SPACE = "\u200b"


class LevelNames(NamedTuple):
    word: str
    title: str
    computer: str


LEVELS = translatable(
    {
        Level.EASY: LevelNames("easy", "Easy", "Easy computer"),
        Level.MEDIUM: LevelNames("medium", "Medium", "Medium computer"),
        Level.HARD: LevelNames("hard", "Hard", "Hard computer"),
        Level.EXPERT: LevelNames("expert", "Expert", "Expert computer"),
    }
)


def plain(tr: Translator, name: str) -> str:
    """A name that cannot format, link, ping, or turn the text around it right to left."""
    return _escaped(name) or _escaped(tr("Player"))


# A move's cards name each player many times.
@lru_cache(maxsize=256)
def _escaped(name: str) -> str:
    name = " ".join(_DIRECTION_CONTROLS.sub("", name).split())[:_NAME_LENGTH]
    escaped = _MARKUP.sub(r"\\\g<0>", name).replace("@", f"@{_ZERO_WIDTH_SPACE}")
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name):
        return f"\u2068{escaped}\u2069"
    return escaped


def seat_names(tr: Translator, seats: Sequence[Seat]) -> list[str]:
    return [plain(tr, name) for name in raw_seat_names(tr, seats)]


def raw_seat_names(tr: Translator, seats: Sequence[Seat]) -> list[str]:
    """Not escaped: for files, never for messages."""
    levels = [seat.level for seat in seats]
    names: list[str] = []
    for at, seat in enumerate(seats):
        if seat.level and seat.name:
            # One of a field, in which it goes by its number.
            names.append(tr("Computer {number}", number=seat.name))
        elif seat.level:
            name = tr(LEVELS[Level(seat.level)].computer)
            # Not a figure, which would run into the score that follows it.
            numeral = "I" * levels[: at + 1].count(seat.level)
            names.append(f"{name} {numeral}" if levels.count(seat.level) > 1 else name)
        else:
            names.append(tr("A former player") if seat.is_forgotten else seat.name)
    return names


def points_text(tr: Translator, count: int) -> Text:
    return tr.plural("{count} point", "{count} points", count)


def tiles_text(tr: Translator, count: int) -> Text:
    return tr.plural("{count} tile", "{count} tiles", count)


def wins_text(tr: Translator, count: int) -> Text:
    return tr.plural("{count} win", "{count} wins", count)


def players_text(tr: Translator, count: int) -> Text:
    return tr.plural("{count} player", "{count} players", count)


def streak_text(tr: Translator, days: int) -> str:
    return "🔥 " + tr.plural("{count} day", "{count} days", days)


def rating_text(rating: Rating) -> str:
    return f"{rating.value}?" if rating.is_provisional else str(rating.value)


def provisional_note(tr: Translator) -> Text:
    return tr(
        "-# A rating with ? is provisional: fewer than {matches} rated matches.",
        matches=PROVISIONAL_MATCHES,
    )


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def dotted(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def channel_mention(channel_id: int) -> str:
    return f"<#{channel_id}>"


def time_until(moment: float) -> str:
    """Discord shows this as "in 2 minutes", in each reader's language, and keeps it current."""
    return f"<t:{int(moment)}:R>"

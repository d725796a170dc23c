"""Small pieces of text: names that stay plain, counts and lists."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from bot.storage.models import Seat
from bot.storage.rating import Rating
from bot.ui.words import labels
from bot.ui.words import match as words

_NAME_LENGTH = 32
_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:/]|^[-+]|(?<=\d)\.(?=\s)")
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ZERO_WIDTH_SPACE = "\u200b"


def plain(name: str) -> str:
    """A name that cannot format, link, ping, or turn the text around it right to left."""
    name = " ".join(_DIRECTION_CONTROLS.sub("", name).split())[:_NAME_LENGTH] or labels.NAMELESS
    escaped = _MARKUP.sub(r"\\\g<0>", name).replace("@", f"@{_ZERO_WIDTH_SPACE}")
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name):
        return f"\u2068{escaped}\u2069"
    return escaped


def seat_names(seats: Sequence[Seat]) -> list[str]:
    return [plain(name) for name in raw_seat_names(seats)]


def raw_seat_names(seats: Sequence[Seat]) -> list[str]:
    """Not escaped: for files, never for messages."""
    levels = [seat.level for seat in seats]
    names = []
    for number, seat in enumerate(seats, 1):
        if seat.level:
            form = labels.NUMBERED_COMPUTER if levels.count(seat.level) > 1 else labels.COMPUTER
            names.append(form.format(level=labels.LEVELS[seat.level], seat=number))
        else:
            names.append(labels.FORGOTTEN if seat.is_forgotten else seat.name)
    return names


def counted(forms: tuple[str, str], count: int) -> str:
    return forms[count != 1].format(count=count)


def listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return labels.PAIR.format(one=", ".join(most), other=last) if most else last


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def channel_mention(channel_id: int) -> str:
    return f"<#{channel_id}>"


def rating_text(rating: Rating) -> str:
    form = words.PROVISIONAL_RATING if rating.is_provisional else "{rating}"
    return form.format(rating=rating.value)

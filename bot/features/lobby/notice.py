"""The host's notification that someone has joined. It is deleted when the lobby ends."""

from collections.abc import Iterator

from bot.chat.matches.kit import Wanted
from bot.i18n.translator import Translator
from bot.storage.messages.posts import PostKind
from bot.storage.models import TableInfo
from bot.tables import clock
from bot.wording.text import seat_names, time_until

# After so many it is only reworded, so that joining and leaving cannot be used to pester.
_JOINS_NOTIFIED = 6


def join_notices(tr: Translator, info: TableInfo, at: int) -> Iterator[Wanted]:
    if info.is_solo or info.seats[at] != info.host:
        return
    names = tr.listed(seat_names(tr, info.people[1:]))
    text = tr("In your Bendomino lobby: {names}. Tap **Start** when everyone is in.", names=names)
    if starts_at := clock.self_start(info):
        text = tr(
            "In your Bendomino lobby: {names}. It is full, and starts {when}.",
            names=names,
            when=time_until(starts_at),
        )
    yield Wanted(PostKind.JOINED, at, min(info.joins, _JOINS_NOTIFIED), text, ())

"""Holds back the notices of a table that a person causes at will, once they have caused too many."""

from cachetools import LRUCache

from bot.chat.incoming.person_limit import PersonLimits
from bot.chat.matches.kit import Wanted
from bot.storage.messages.posts import PostKind
from bot.storage.models import TableInfo


class CausedNotices:
    def __init__(self, limits: PersonLimits) -> None:
        self._limits = limits
        # By match: whether each notice that it now calls for was let through, so that it counts once.
        self._decided: LRUCache[int, dict[object, bool]] = LRUCache(maxsize=10_000)

    def allowed(self, info: TableInfo, wanted: list[Wanted]) -> list[Wanted]:
        """The table and the hands show the same news, without a notification."""
        before, decided = self._decided.pop(info.id, {}), dict[object, bool]()
        for each in wanted:
            if user_id := _cause(info, each.kind):
                key = each[:3]
                decided[key] = before[key] if key in before else self._limits.may_notify(user_id)
        if decided:
            self._decided[info.id] = decided
        return [each for each in wanted if decided.get(each[:3], True)]


def _cause(info: TableInfo, kind: PostKind) -> int | None:
    if kind is PostKind.STOP_REQUEST:
        return next(seat.user_id for seat in info.seats if seat.wants_stop)
    return info.people[-1].user_id if kind is PostKind.JOINED else None

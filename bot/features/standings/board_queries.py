"""Reads one page of a leaderboard."""

from collections.abc import Collection
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from bot.chat.outgoing.paging import Page
from bot.storage.database import Database, Row
from bot.storage.from_row import from_row
from bot.storage.rating import POINTS_PER_MU, PROVISIONAL_MATCHES, Rating
from bot.storage.results import PEOPLE_BOARD
from bot.storage.schema import ratings, results, standings

PAGE_SIZE = 10


class Order(StrEnum):
    RATING = "rating"
    WINS = "wins"
    POINTS = "points"


class BoardKey(NamedTuple):
    scope_id: int
    board: str
    season: int
    month: str


class Standing(NamedTuple):
    rank: int
    user_id: int
    name: str
    matches: int
    wins: int
    points: int
    rating: Rating | None
    last_played: float


class Board(NamedTuple):
    """`own` is the asker's row, wherever it falls."""

    page: Page[Standing]
    own: Standing | None

    @property
    def apart(self) -> list[Standing]:
        """The asker's row, if it is on another page."""
        return [] if self.own is None or self.own in self.page.items else [self.own]


class _Statements(NamedTuple):
    page: sa.Executable
    own: sa.Executable
    ahead: sa.Executable


_ON_BOARD = [standings.c[name] == sa.bindparam(name) for name in BoardKey._fields]
_WITH_RATINGS = standings.outerjoin(
    ratings,
    sa.and_(
        standings.c.board == PEOPLE_BOARD,
        *(ratings.c[name] == standings.c[name] for name in ("scope_id", "season", "user_id")),
    ),
)
# Whole points, so that ratings which read the same share a rank. Every established rating ranks
# above every provisional one, and the unrated come last.
_BY_RATING = sa.func.coalesce(
    sa.func.round(ratings.c.mu * POINTS_PER_MU)
    + sa.case((ratings.c.matches >= PROVISIONAL_MATCHES, 1_000_000), else_=0),
    sa.literal_column("-1e9"),
)
_PLAYED = results.alias()
_LAST_RESULT = sa.select(sa.func.max(_PLAYED.c.id)).where(
    _PLAYED.c.user_id == standings.c.user_id, _PLAYED.c.scope_id == standings.c.scope_id
)
_LAST_PLAYED = sa.select(results.c.finished_at).where(
    results.c.id == _LAST_RESULT.correlate(standings).scalar_subquery()
)
# The score, and the least that must be read to know it.
_SCORES: dict[Order, tuple[sa.ColumnElement[float], sa.FromClause]] = {
    Order.RATING: (_BY_RATING, _WITH_RATINGS),
    Order.WINS: (standings.c.wins, standings),
    Order.POINTS: (standings.c.points, standings),
}
_COUNT = sa.select(sa.func.count(standings.c.user_id)).where(*_ON_BOARD)


class BoardQueries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, key: BoardKey, order: Order, number: int, asker_id: int) -> Board:
        """Equal scores share a rank. A page past either end gives the nearest one."""
        where, statements = key._asdict(), _statements(order)
        ((total,),) = await self._database.rows(_COUNT, where)
        _, number, pages = Page.of(range(total), PAGE_SIZE, number)
        offset = (number - 1) * PAGE_SIZE
        found = await self._database.rows(statements.page, where | {"offset": offset})
        if not found:
            return Board(Page([], number, pages), None)
        own = await self._database.rows(statements.own, where | {"asker": asker_id})
        # One pass for both scores: reading a large board costs far more than comparing.
        scores = {"first": found[0].score, "own": (own or found)[0].score}
        (ahead,) = await self._database.rows(statements.ahead, where | scores)
        ranks = {score: count + 1 for score, count in zip(scores.values(), ahead, strict=True)}
        rows = [
            _standing(ranks.setdefault(row.score, position), row)
            for position, row in enumerate(found, offset + 1)
        ]
        return Board(
            Page(rows, number, pages), _standing(ranks[own[0].score], own[0]) if own else None
        )

    async def boards_with(
        self, key: BoardKey, boards: Collection[str], user_id: int | None = None
    ) -> list[str]:
        """Those of `boards` that have this person, or else anyone, in the key's period."""
        whose = {} if user_id is None else {"user_id": user_id}
        looks = (
            standings.select().filter_by(**key._replace(board=board)._asdict(), **whose).exists()
            for board in boards
        )
        (found,) = await self._database.rows(sa.select(*looks))
        return [board for board, has_any in zip(boards, found, strict=True) if has_any]


@cache
def _statements(order: Order) -> _Statements:
    score, board = _SCORES[order]
    best_first = (score.desc(), standings.c.wins.desc(), standings.c.matches, standings.c.user_id)
    in_full = (
        sa.select(*standings.c["user_id", "name", "matches", "wins", "points"], ratings.c.mu)
        .add_columns(ratings.c.matches.label("rated_matches"), score.label("score"))
        .add_columns(_LAST_PLAYED.scalar_subquery().label("last_played"))
        .select_from(_WITH_RATINGS)
        .where(*_ON_BOARD)
    )
    # The whole board is sorted in narrow rows, and only the page is then read in full.
    narrow = sa.select(standings.c.user_id).select_from(board).where(*_ON_BOARD).correlate(None)
    on_page = narrow.order_by(*best_first).limit(PAGE_SIZE).offset(sa.bindparam("offset"))
    ahead = (sa.func.count().filter(score > sa.bindparam(name)) for name in ("first", "own"))
    return _Statements(
        page=in_full.where(standings.c.user_id.in_(on_page)).order_by(*best_first),
        own=in_full.where(standings.c.user_id == sa.bindparam("asker")),
        ahead=narrow.with_only_columns(*ahead),
    )


def _standing(rank: int, row: Row) -> Standing:
    rating = None if row.mu is None else Rating.of(row.mu, row.rated_matches)
    return from_row(Standing, row, rank=rank, rating=rating)

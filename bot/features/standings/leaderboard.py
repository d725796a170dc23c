"""`/bendomino leaderboard`: a page of a board, with the menus that choose another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import discord
from discord.app_commands import Range

from bot.computer.levels import Level
from bot.features.standings.board_queries import BoardKey, BoardQueries, Order, Page, Standing
from bot.i18n.translator import Text, Translator, translatable
from bot.storage.results import ALL_SEASONS, PEOPLE_BOARD, WHOLE_SEASON, month_of
from bot.storage.servers import ServerStore
from bot.ui.buttons import button, menu
from bot.ui.cards import Card, Menu, Option, rows
from bot.ui.commands import Command, Field
from bot.ui.request import DeclinedError, Request
from bot.ui.text import dotted, lines, plain, points_text, provisional_note, rating_text

ALL_TIME, THIS_MONTH = "all", "month"
BOARDS = translatable(
    {
        PEOPLE_BOARD: "Matches among people",
        Level.EASY.value: "Against the easy computer",
        Level.MEDIUM.value: "Against the medium computer",
        Level.HARD.value: "Against the hard computer",
    }
)

_PERIODS = translatable({ALL_TIME: "All time", THIS_MONTH: "This month"})
_ORDERS = translatable(
    {
        Order.RATING: ("rating", "By rating"),
        Order.WINS: ("wins", "By wins"),
        Order.POINTS: ("points", "By points"),
    }
)
_SEASONS_LISTED = 22

Facet = Literal["board", "period", "order"]


class Filter(NamedTuple):
    """`period` is ALL_TIME, THIS_MONTH or a season's number."""

    board: str
    period: str
    order: Order


@dataclass
class Leaderboard:
    queries: BoardQueries
    servers: ServerStore

    @Command(
        "leaderboard",
        "This server's best players",
        by=Field("What to rank by", {order: word for order, (word, _) in _ORDERS.items()}),
        period=Field("Which matches count", _PERIODS),
        board=Field("Matches among people, or against one level of computer", BOARDS),
        season=Field("Show one season's board"),
    )
    async def leaderboard(
        self,
        request: Request,
        by: Order = Order.RATING,
        period: str | None = None,
        board: str | None = None,
        season: Range[int, 1] | None = None,
    ) -> None:
        latest = (await self.servers.settings(request.venue.scope_id)).season
        if season and season > latest:
            raise DeclinedError(
                "This server has had no season {season}: pick one from 1 to {latest}.",
                season=season,
                latest=latest,
            )
        period = str(season) if season else period or (ALL_TIME if latest == 1 else str(latest))
        # In a DM there are only matches against the computer.
        board = board or (Level.MEDIUM.value if request.venue.in_dm else PEOPLE_BOARD)
        await self._show(request, Filter(board, period, by), 1)

    @button("board")
    async def turn_page(
        self, request: Request, board: str, period: str, order: Order, page: int
    ) -> None:
        await self._show(request, Filter(board, period, order), page)

    @menu("filter")
    async def filter(
        self, request: Request, board: str, period: str, order: Order, facet: Facet, value: str
    ) -> None:
        chosen = {"board": board, "period": period, "order": order, facet: value}
        await self._show(
            request, Filter(chosen["board"], chosen["period"], Order(chosen["order"])), 1
        )

    async def _show(self, request: Request, chosen: Filter, page_number: int) -> None:
        if chosen.board != PEOPLE_BOARD and chosen.order is Order.RATING:
            chosen = chosen._replace(order=Order.WINS)
        latest = (await self.servers.settings(request.venue.scope_id)).season
        season, month = ALL_SEASONS, WHOLE_SEASON
        if chosen.period == THIS_MONTH:
            month = month_of(discord.utils.utcnow().timestamp())
        elif chosen.period != ALL_TIME:
            season = int(chosen.period)
        key = BoardKey(request.venue.scope_id, chosen.board, season, month)
        page = await self.queries.page(key, chosen.order, page_number, request.user_id)
        await request.reply.update(leaderboard_card(request.tr, page, chosen, latest))


def leaderboard_card(tr: Translator, page: Page, chosen: Filter, current_season: int) -> Card:
    periods = _periods(tr, chosen.period, current_season)
    boards = {board: tr(name) for board, name in BOARDS.items()}
    orders = {order.value: tr(name) for order, (_, name) in _ORDERS.items()}
    if chosen.board != PEOPLE_BOARD:
        del orders[Order.RATING]
    facets = dotted(boards[chosen.board], periods[chosen.period], orders[chosen.order])
    paging = tr("-# Page {page} of {pages}", page=page.number, pages=page.pages)
    own = (
        lines(tr("**You**"), _line(tr, page.own))
        if page.own
        else tr("-# You are not on this board yet.")
    )
    if any(row and row.rating and row.rating.is_provisional for row in (*page.rows, page.own)):
        own = lines(own, provisional_note(tr))
    turns = [(tr("Previous"), page.number - 1), (tr("Next"), page.number + 1)]
    standings = [_line(tr, row) for row in page.rows]
    return (
        lines(tr("## Leaderboard"), f"-# {facets}", paging if page.pages > 1 else None, *standings),
        own if page.rows else tr("Nobody is on this board yet. Finish a match to be first."),
        *rows(
            Leaderboard.turn_page.button(label, *chosen, to)
            for label, to in turns
            if 1 <= to <= page.pages
        ),
        _menu(chosen, "order", orders),
        _menu(chosen, "period", periods),
        _menu(chosen, "board", boards),
    )


def wins_and_matches(tr: Translator, wins: int, matches: int) -> tuple[Text, Text]:
    won = tr.plural("{count} win", "{count} wins", wins)
    return won, tr.plural("{count} match", "{count} matches", matches)


def _periods(tr: Translator, chosen: str, current_season: int) -> dict[str, Text]:
    # Until a second season begins, the first is the same as all time.
    recent = range(current_season, 0, -1)[:_SEASONS_LISTED] if current_season > 1 else range(0)
    seasons = [*map(str, recent), *([chosen] if chosen.isdigit() else [])]
    named = {season: tr("Season {season}", season=season) for season in seasons}
    return {period: tr(name) for period, name in _PERIODS.items()} | named


def _menu(chosen: Filter, facet: Facet, choices: dict[str, Text]) -> Menu:
    options = (
        Option(label, value, value == getattr(chosen, facet)) for value, label in choices.items()
    )
    return Leaderboard.filter.menu(options, *chosen, facet)


def _line(tr: Translator, row: Standing) -> str:
    rating = tr("rating {rating}", rating=rating_text(row.rating)) if row.rating else None
    played = *wins_and_matches(tr, row.wins, row.matches), tr.percent(row.wins / row.matches)
    heading = dotted(f"{row.rank}\\. **{plain(tr, row.name)}**", rating)
    return f"{heading}\n-# {dotted(*played, points_text(tr, row.points))}"

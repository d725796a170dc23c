"""A page of a leaderboard, with the menus that choose another."""

from typing import NamedTuple

from bot.computer.levels import Level
from bot.features.standings.board_queries import Order, Page, Standing
from bot.storage.rating import PROVISIONAL_MATCHES
from bot.storage.results import PEOPLE_BOARD
from bot.ui.cards.blocks import Card, Menu, Option, button, rows
from bot.ui.ids import Verb, custom_id
from bot.ui.text import counted, lines, plain, rating_text
from bot.ui.words import community as words
from bot.ui.words import labels
from bot.ui.words import match as match_words

BOARDS = (PEOPLE_BOARD, *(level.value for level in Level))
ALL_TIME = "all"
THIS_MONTH = "month"

_SEASONS_LISTED = 22


class Filter(NamedTuple):
    """`period` is ALL_TIME, THIS_MONTH or a season's number."""

    board: str
    period: str
    order: Order


def leaderboard_card(page: Page, chosen: Filter, current_season: int) -> Card:
    periods = _periods(chosen.period, current_season)
    title = words.BOARD_TITLE.format(
        board=board_name(chosen.board),
        period=periods[chosen.period],
        order=words.ORDERS[chosen.order],
    )
    paging = words.PAGE.format(page=page.number, pages=page.pages) if page.pages > 1 else None
    own = words.OWN_STANDING.format(standing=_line(page.own)) if page.own else words.NOT_ON_BOARD
    shown = [*page.rows, *([page.own] if page.own else [])]
    has_newcomer = any(row.rating and row.rating.is_provisional for row in shown)
    note = match_words.PROVISIONAL_NOTE.format(matches=PROVISIONAL_MATCHES)
    turns = [(labels.PREVIOUS, page.number - 1), (labels.NEXT, page.number + 1)]
    orders = [order for order in Order if order is not Order.RATING or chosen.board == PEOPLE_BOARD]
    return (
        lines(title, paging, *map(_line, page.rows)),
        lines(own, note if has_newcomer else None) if page.rows else words.EMPTY_BOARD,
        *rows(
            button(label, Verb.BOARD_PAGE, *chosen, number)
            for label, number in turns
            if 1 <= number <= page.pages
        ),
        _menu(chosen, "order", {order: words.ORDERS[order] for order in orders}),
        _menu(chosen, "period", periods),
        _menu(chosen, "board", {board: board_name(board) for board in BOARDS}),
    )


def board_name(board: str) -> str:
    return words.BOARD_PEOPLE if board == PEOPLE_BOARD else words.BOARD_LEVEL.format(level=board)


def _periods(chosen: str, current_season: int) -> dict[str, str]:
    # Until a second season begins, the first is the same as all time.
    recent = range(current_season, 0, -1)[:_SEASONS_LISTED] if current_season > 1 else range(0)
    seasons = [*map(str, recent), *([chosen] if chosen.isdigit() else [])]
    named = {season: words.SEASON.format(season=season) for season in seasons}
    return {ALL_TIME: words.ALL_TIME, THIS_MONTH: words.THIS_MONTH} | named


def _menu(chosen: Filter, field: str, choices: dict[str, str]) -> Menu:
    options = tuple(
        Option(label, str(value), selected=value == getattr(chosen, field))
        for value, label in choices.items()
    )
    return Menu(custom_id(Verb.BOARD_FILTER, *chosen, field), options)


def _line(row: Standing) -> str:
    return (words.RATED_STANDING if row.rating else words.STANDING).format(
        rank=row.rank,
        name=plain(row.name),
        rating=row.rating and rating_text(row.rating),
        wins=counted(words.WINS, row.wins),
        matches=counted(words.MATCHES, row.matches),
        rate=row.wins / row.matches,
        points=counted(match_words.POINTS, row.points),
    )

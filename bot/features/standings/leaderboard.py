"""`/bendomino leaderboard`: a page of a board, with the menus that choose another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import discord
from discord.app_commands import Range

from bot.chat.events import Medallist, RatingPodium, SeasonNote
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Card, Menu, Option, rows
from bot.chat.outgoing.sharing import Sharing, shared_by
from bot.computer.levels import Level
from bot.features.standings.board_queries import Board, BoardKey, BoardQueries, Order, Standing
from bot.i18n.translator import Text, Translator, translatable
from bot.runtime.events import Events
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import EVERYWHERE
from bot.storage.results import PEOPLE_BOARD
from bot.storage.servers import ServerStore
from bot.storage.totals import ALL_SEASONS, WHOLE_SEASON, month_of
from bot.wording.shared_buttons import LADDER, LEADERBOARD
from bot.wording.text import (
    dotted,
    lines,
    plain,
    points_text,
    provisional_note,
    rating_text,
    time_until,
    wins_text,
)

ALL_TIME, THIS_MONTH = "all", "month"
BOARDS = translatable(
    {
        PEOPLE_BOARD: "Matches among people",
        Level.EASY.value: "Against the easy computer",
        Level.MEDIUM.value: "Against the medium computer",
        Level.HARD.value: "Against the hard computer",
        Level.EXPERT.value: "Against the expert computer",
    }
)

# The board among people of the scope that spans all servers. It has no seasons.
_LADDER = "everywhere"
_BOARD_NAMES = BOARDS | {_LADDER: translatable("Everywhere")}
_LADDER_KEY = BoardKey(EVERYWHERE.scope_id, PEOPLE_BOARD, ALL_SEASONS, WHOLE_SEASON)
_RATED = (PEOPLE_BOARD, _LADDER)

_PERIODS = translatable({ALL_TIME: "All time", THIS_MONTH: "This month"})
_ORDERS = translatable(
    {
        Order.RATING: ("rating", "By rating"),
        Order.WINS: ("wins", "By wins"),
        Order.POINTS: ("points", "By points"),
    }
)
_SEASONS_LISTED = 22
_LONG_ABSENCE_SECONDS = 90 * 86_400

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
    exclusions: ExclusionStore
    sharing: Sharing
    events: Events

    @LEADERBOARD.handler
    @Command(
        "leaderboard",
        "The best players in this server or chat",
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
        note = None
        if season and period:
            note = request.tr(
                "-# A season is a period of its own, so this shows season {season} instead of the period you chose.",
                season=season,
            )
        period = str(season) if season else period or (ALL_TIME if latest == 1 else str(latest))
        chosen = Filter(board or await self._likeliest_board(request, period), period, by)
        await request.reply.update(await self._page(request, chosen, 1, note))

    @LADDER.handler
    async def ladder(self, request: Request) -> None:
        chosen = Filter(_LADDER, ALL_TIME, Order.RATING)
        await request.reply.send(await self._page(request, chosen, 1))

    @button("board")
    async def turn_page(
        self, request: Request, board: str, period: str, order: Order, page: int
    ) -> None:
        await request.reply.update(await self._page(request, Filter(board, period, order), page))

    @menu("filter")
    async def filter(
        self, request: Request, board: str, period: str, order: Order, facet: Facet, value: str
    ) -> None:
        chosen = {"board": board, "period": period, "order": order, facet: value}
        wanted = Filter(chosen["board"], chosen["period"], Order(chosen["order"]))
        await request.reply.update(await self._page(request, wanted, 1))

    @button("share-board")
    async def share(
        self, request: Request, board: str, period: str, order: Order, number: int
    ) -> None:
        tr, chosen = request.shared_tr, Filter(board, period, order)
        shown = await self._read(request, chosen, number)
        if not shown.page.items:
            raise DeclinedError("That board is empty now: there is nothing to share.")
        public = lines(
            _board_text(tr, shown, chosen),
            *(_line(tr, shown, row, chosen) for row in shown.apart),
            _rating_note(tr, shown, chosen),
            await self._season_note(tr, request, chosen),
            shared_by(tr, request.name),
        )
        rest = await self._card(request, shown, chosen)
        await self.sharing.post(request, (chosen, shown), (public,), rest)

    async def _key(self, request: Request, chosen: Filter) -> BoardKey:
        key = _LADDER_KEY
        if chosen.board != _LADDER:
            season = ALL_SEASONS if chosen.period in _PERIODS else int(chosen.period)
            key = BoardKey(request.venue.scope_id, chosen.board, season, WHOLE_SEASON)
        if chosen.period != THIS_MONTH:
            return key
        zone = (await self.servers.settings(key.scope_id)).time_zone
        return key._replace(month=month_of(_now(), zone.key))

    async def _likeliest_board(self, request: Request, period: str) -> str:
        """The one among people. While that is empty, one that the asker or anyone else is on."""
        key = await self._key(request, Filter(PEOPLE_BOARD, period, Order.WINS))
        filled = await self.queries.boards_with(key, BOARDS)
        if filled and PEOPLE_BOARD not in filled:
            return (await self.queries.boards_with(key, filled, request.user_id) or filled)[-1]
        # In a DM there are only matches against the computer.
        return PEOPLE_BOARD if filled or request.venue.delivery.has_company else Level.MEDIUM.value

    async def _read(self, request: Request, chosen: Filter, number: int) -> Board:
        key = await self._key(request, chosen)
        return await self.queries.page(key, chosen.order, number, request.user_id)

    async def _page(
        self, request: Request, chosen: Filter, number: int, note: str | None = None
    ) -> Card:
        if chosen.board == _LADDER and chosen.period not in _PERIODS:
            chosen = chosen._replace(period=ALL_TIME)
        if chosen.board not in _RATED and chosen.order is Order.RATING:
            chosen = chosen._replace(order=Order.WINS)
        shown = await self._read(request, chosen, number)
        offered = bool(shown.page.items) and await self.sharing.is_offered(request, (chosen, shown))
        return await self._card(request, shown, chosen, note, share=offered)

    async def _card(
        self,
        request: Request,
        shown: Board,
        chosen: Filter,
        note: str | None = None,
        *,
        share: bool = False,
    ) -> Card:
        latest = (await self.servers.settings(request.venue.scope_id)).season
        if chosen.board == _LADDER:
            way_in = request.tr(
                "-# It counts matches with strangers, from `/bendomino find everywhere:True`."
            )
            return leaderboard_card(request.tr, shown, chosen, 1, way_in, share=share)
        has_ladder = bool(await self.queries.boards_with(_LADDER_KEY, [PEOPLE_BOARD]))
        absence = None if shown.own else await self._why_absent(request, shown, chosen, latest)
        notes = lines(absence, note, await self._season_note(request.tr, request, chosen))
        return leaderboard_card(
            request.tr, shown, chosen, latest, notes, share=share, has_ladder=has_ladder
        )

    async def _season_note(self, tr: Translator, request: Request, chosen: Filter) -> str:
        scope_id = request.venue.scope_id
        latest = (await self.servers.settings(scope_id)).season
        season = int(chosen.period) if chosen.period.isdigit() else latest
        return lines(*await self.events.ask(SeasonNote(tr, scope_id, season)))

    async def podium(self, asked: RatingPodium) -> list[Medallist]:
        key = BoardKey(asked.guild_id, PEOPLE_BOARD, asked.season, WHOLE_SEASON)
        top = (await self.queries.page(key, Order.RATING, 1, 0)).page.items
        placed = (row for row in top if row.rank <= 3)
        return [Medallist(r.rank, r.user_id, r.name, r.rating.value) for r in placed if r.rating]

    async def _why_absent(self, request: Request, shown: Board, chosen: Filter, latest: int) -> str:
        tr, key, user_id = request.tr, await self._key(request, chosen), request.user_id
        if await self.exclusions.is_excluded(key.scope_id, user_id):
            return tr("-# A manager has excluded you from this server's boards.")
        way_in: str | None = None
        if key.season in (ALL_SEASONS, latest):
            way_in = (
                tr("-# It counts finished matches with two or more people.")
                if chosen.board == PEOPLE_BOARD
                else tr(
                    "-# It counts finished matches against this computer, with no hint. They are not rated."
                )
            )
        others = [
            tr(BOARDS[board]) for board in await self.queries.boards_with(key, BOARDS, user_id)
        ]
        ever = key._replace(season=ALL_SEASONS, month=WHOLE_SEASON)
        has_earlier = await self.queries.boards_with(
            ever, [key.board], user_id if shown.page.items else None
        )
        return lines(
            tr("-# You are not on this board.")
            if shown.page.items
            else tr("Nobody is on this board."),
            way_in,
            tr("-# Your matches are under: {boards}.", boards=dotted(*others)) if others else None,
            tr("-# Choose **All time** for matches outside this period.") if has_earlier else None,
        )


def leaderboard_card(
    tr: Translator,
    shown: Board,
    chosen: Filter,
    current_season: int,
    notes: str = "",
    *,
    share: bool = False,
    has_ladder: bool = True,
) -> Card:
    boards = _BOARD_NAMES if has_ladder else BOARDS
    orders = {order.value: tr(name) for order, (_, name) in _ORDERS.items()}
    if chosen.board not in _RATED:
        del orders[Order.RATING]
    own = [_line(tr, shown, row, chosen, is_own=True) for row in shown.apart]
    below = lines(*own, notes, _rating_note(tr, shown, chosen))
    buttons = shown.page.buttons(tr, Leaderboard.turn_page, *chosen)
    buttons += [Leaderboard.share.button(tr("Share"), *chosen, shown.page.number)] if share else []
    return (
        _board_text(tr, shown, chosen, shown.own),
        *([below] if below else []),
        *rows(buttons),
        _menu(chosen, "order", orders),
        _menu(chosen, "period", _periods(tr, chosen.period, current_season)),
        _menu(chosen, "board", {board: tr(name) for board, name in boards.items()}),
    )


def win_rate(tr: Translator, wins: int, matches: int) -> str:
    """Never rounded to all or to none."""
    return tr.percent(
        min(max(wins / matches, 0.01), 0.99) if 0 < wins < matches else wins / matches
    )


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


def _board_text(tr: Translator, shown: Board, chosen: Filter, own: Standing | None = None) -> str:
    page, period = shown.page, _periods(tr, chosen.period, 1)[chosen.period]
    facets = dotted(tr(_BOARD_NAMES[chosen.board]), period, tr(_ORDERS[chosen.order][1]))
    paging = tr("-# Page {page} of {pages}", page=page.number, pages=page.pages)
    standings = (_line(tr, shown, row, chosen, is_own=row == own) for row in page.items)
    return lines(
        tr("## Leaderboard"), f"-# {facets}", paging if page.pages > 1 else None, *standings
    )


def _rating_note(tr: Translator, shown: Board, chosen: Filter) -> str:
    ratings = [row.rating for row in (*shown.page.items, *shown.apart) if row.rating]
    is_provisional = any(rating.is_provisional for rating in ratings)
    is_month, is_ranked = chosen.period == THIS_MONTH, chosen.order is Order.RATING
    return lines(
        tr("-# The ratings are those of all time.") if ratings and is_month else None,
        provisional_note(tr) if is_provisional else None,
        tr("-# Provisional ratings rank below the others.")
        if is_provisional and is_ranked
        else None,
    )


def _line(
    tr: Translator, shown: Board, row: Standing, chosen: Filter, *, is_own: bool = False
) -> str:
    rating = tr("rating {rating}", rating=rating_text(row.rating)) if row.rating else None
    if chosen.order is Order.RATING:
        rating = rating or tr("no rated match")
    matches = tr.plural("{count} match", "{count} matches", row.matches)
    played = wins_text(tr, row.wins), matches, win_rate(tr, row.wins, row.matches)
    absent = None
    if _now() - row.last_played > _LONG_ABSENCE_SECONDS:
        absent = tr("last played {when}", when=time_until(row.last_played))
    name = f"{row.rank}\\. **{plain(tr, row.name)}**"
    has_namesake = sum(_alike(tr, row, other) for other in (*shown.page.items, *shown.apart)) > 1
    # A stranger's profile would show their servers.
    if has_namesake and chosen.board != _LADDER:
        # The digits tell namesakes apart, and the mention opens the profile. It pings nobody.
        name += f" …{row.user_id % 10_000:04} <@{row.user_id}>"
    heading = dotted(name, tr("**You**") if is_own else None, rating)
    return f"{heading}\n-# {dotted(*played, points_text(tr, row.points), absent)}"


def _alike(tr: Translator, one: Standing, other: Standing) -> bool:
    return plain(tr, one.name).casefold() == plain(tr, other.name).casefold()


def _now() -> float:
    return discord.utils.utcnow().timestamp()

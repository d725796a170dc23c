"""Finished matches: the list, one match's replay, and its record file."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from bot.chat.events import OtherHistories
from bot.chat.incoming.buttons import MatchId, menu
from bot.chat.incoming.commands import Command, Field, PersonOption
from bot.chat.incoming.current_names import CurrentNames
from bot.chat.incoming.managers import is_manager
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import Card, Download, Option, Picture, rows
from bot.chat.outgoing.paging import Page, around
from bot.engine.record import to_record
from bot.engine.views import FinishedRound, PublicView
from bot.features.history.listing import LIST, back_button, match_line
from bot.features.history.queries import EVERYONE, HistoryQueries, PastMatch
from bot.features.history.voiding import Voiding, void_label
from bot.i18n.translator import ENGLISH, Translator
from bot.runtime.events import Events
from bot.storage.models import Finish
from bot.storage.names import NameStore
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.registry import Registry
from bot.tables.scoring import result_of
from bot.tables.table import Table
from bot.tables.views import TableView, table_view
from bot.wording import describe, endings, scenes
from bot.wording.shared_buttons import REPLAY, REVIEW
from bot.wording.terms import rules_text
from bot.wording.text import lines, plain, raw_seat_names
from renderer.pictures import draw_replay

_REPLAYS = Limit("replays", 12, per_seconds=60)
# Where few matches are in sight, a list or an export reads through all the others.
_SEARCHES = Limit("searches", 30, per_seconds=60)
_PAGE_SIZE = 6


@dataclass
class History:
    queries: HistoryQueries
    registry: Registry
    names: NameStore
    events: Events
    current_names: CurrentNames
    limits: PersonLimits
    sights: Sights

    @Command("history", "Past matches, with replays", player=Field("Only this player's matches"))
    async def history(self, request: Request, player: PersonOption = None) -> None:
        if player:
            await self.current_names.heard(request.venue.scope_id, player.id, player.name)
        await self.turn_page(request, player.id if player else EVERYONE, 1)

    @menu("open")
    async def open_match(self, request: Request, user_id: int, page: int, match_id: int) -> None:
        await self._replay(request, match_id, 1, user_id, page)

    @menu("watch")
    async def watch_round(
        self, request: Request, user_id: int, page: int, match_id: int, round_number: int
    ) -> None:
        await self._replay(request, match_id, round_number, user_id, page)

    @REPLAY.handler
    async def replay(self, request: Request, match_id: MatchId) -> None:
        await self._replay(request, match_id, 1)

    @Command("export", "The record of this channel's last finished match, as a file")
    async def export(self, request: Request) -> None:
        self.limits.spend(_SEARCHES, request)
        match_id = await self.queries.last_under(self.sights.of(request), request.venue.channel_id)
        match_id = match_id or await self.queries.own_last(request.user_id, request.venue)
        table = None if match_id is None else await self.registry.get(match_id)
        if table is None or table.match is None:
            raise DeclinedError(
                "No match has finished in this channel yet: try again when one has."
            )
        text = request.tr("The record of the last finished match. `bendomino replay` reads it.")
        await request.reply.send((text, _record_file(request.tr, table)))

    @LIST.handler
    async def turn_page(self, request: Request, user_id: int, wanted: int) -> None:
        self.limits.spend(_SEARCHES, request)
        tr, sight = request.tr, self.sights.of(request)
        page = await Page.read(partial(self.queries.recent, sight, user_id), _PAGE_SIZE, wanted)
        name = await self.names.latest(request.venue.scope_id, user_id) if user_id else None
        title = (
            tr("## Past matches of {name}", name=plain(tr, name)) if name else tr("## Past matches")
        )
        everyone = [back_button(tr, EVERYONE, 1)] if user_id else []
        everyone += await self.events.ask(OtherHistories(request))
        if not page.items:
            empty = (
                tr("No finished matches here for that player.")
                if user_id
                else tr("No finished matches here yet. `/bendomino start` opens a table.")
            )
            await request.reply.update((lines(title, empty), *rows(everyone)))
            return
        options = [_option(tr, match) for match in page.items]
        card: Card = (
            lines(title, *(match_line(tr, match) for match in page.items)),
            self.open_match.menu(options, user_id, page.number, prompt=tr("Open a match")),
            *rows([*page.buttons(tr, LIST, user_id), *everyone]),
        )
        await request.reply.update(card)

    async def _replay(
        self,
        request: Request,
        match_id: int,
        round_number: int,
        user_id: int = EVERYONE,
        page: int = 1,
    ) -> None:
        self.limits.spend(_REPLAYS, request)
        request.match_id = match_id
        tr, table = request.tr, await self.registry.get(match_id)
        await self.sights.of(request).require(table.info)
        scope_id = table.info.venue.scope_id
        is_here = scope_id == request.venue.scope_id
        past = await self.queries.one(scope_id, match_id)
        table = _renamed(table, past) if past else table
        info, view = table.info, table_view(table)
        # A record holds every deal, so only a finished match has one.
        if not (view.result and view.public and past):
            raise RefusedError(Refusal.NO_SUCH_MATCH)
        buttons = [REVIEW.button(tr("Review"), match_id)]
        buttons += [back_button(tr, user_id, page)] if is_here else []
        if is_here and is_manager(request):
            buttons.append(Voiding.ask.button(void_label(tr, past), user_id, page, match_id))
        voided = tr("🚫 **A manager has voided this match:** it counts on no board or rating.")
        card: Card = (
            lines(
                tr("## Match {number}, {date}", number=info.id, date=f"<t:{int(info.since)}:D>"),
                f"-# {rules_text(tr, info)}",
                endings.standings_text(tr, view, {}).replace("## ", "### ", 1),
            ),
            *self._round(request, view, view.public, round_number, user_id, page),
            *([voided] if past.voided else []),
            _record_file(request.tr, table),
            *rows(buttons),
        )
        await request.reply.update(card)

    def _round(
        self,
        request: Request,
        view: TableView,
        last: PublicView,
        wanted: int,
        user_id: int,
        page: int,
    ) -> Card:
        tr, info = request.tr, view.info
        shown = min(max(1, wanted), last.round_number)
        played = view.finished[shown - 1] if shown <= len(view.finished) else last
        if isinstance(played, FinishedRound):
            text, end = endings.round_text(tr, info, played), endings.round_alt(tr, played)
        else:
            text = tr(
                "**The match ended during round {round},** so nobody scored in it.", round=shown
            )
            end = describe.board_alt(tr, played, view.turns)
        alt = tr(
            "An animation of round {round}, the chain growing tile by tile, to this.", round=shown
        )
        filename, scene = f"match-{info.id}-round-{shown}.gif", scenes.replay(tr, played)
        options = [
            Option(tr("Round {round}", round=number), number, number == shown)
            for number in around(range(1, last.round_number + 1), shown - 1)
        ]
        return (
            text,
            Picture(filename, f"{alt} {end}", draw_replay, scene, True, tr, asker=request.user_id),
            self.watch_round.menu(
                options, user_id, page, info.id, prompt=tr("Watch another round")
            ),
        )


def _record_file(tr: Translator, table: Table) -> Download:
    info, match = table.info, table.match or table.running_match()
    finished = datetime.fromtimestamp(info.since, UTC).isoformat(timespec="seconds")
    named = to_record(match) | {"seats": raw_seat_names(ENGLISH, info.seats), "finished": finished}
    left = sorted((seat.left_as, at) for at, seat in enumerate(info.seats, 1) if seat.away)
    if left or info.finish is not Finish.PLAYED_OUT:
        outcomes = enumerate(result_of(info, match, table.log).seats, 1)
        winners = [at for at, outcome in outcomes if outcome.won]
        named["ending"] = {"how": info.finish, "left": [at for _, at in left], "winners": winners}
    return Download(f"bendomino-{info.id}.json", (json.dumps(named) + "\n").encode(), tr)


def _option(tr: Translator, match: PastMatch) -> Option[int]:
    scores = " : ".join(str(seat.points) for seat in match.seats)
    return Option(tr("Match {number}: {scores}", number=match.id, scores=scores), match.id)


def _renamed(table: Table, past: PastMatch) -> Table:
    """A table in memory still has the names under which its match was played."""
    pairs = zip(table.info.seats, past.seats, strict=True)
    return table.amended(seats=tuple(replace(seat, name=now.seat.name) for seat, now in pairs))

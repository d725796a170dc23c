"""Watch: any table's public view, sent privately and kept current while the tap's token lasts."""

from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.error_notifier import ErrorNotifier
from bot.chat.matches.kit import MatchCards
from bot.chat.outgoing.cards import Card, Option, Row, rows
from bot.chat.outgoing.coalescing_job import CoalescingJob, CoalescingJobs
from bot.chat.outgoing.paging import MENU_OPTIONS, Page
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.features.tournaments import buttons
from bot.features.tournaments.access import TournamentAccess, require_open
from bot.features.tournaments.names import raw_name, round_line
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Translator
from bot.tables.events import TableChanged
from bot.tables.refusals import only_while_stored
from bot.tables.registry import Registry

_MOST_WATCHERS = 500


@dataclass
class _Watcher:
    tr: Translator
    posted: Posted
    match_id: int
    controls: Card
    job: CoalescingJob


@dataclass
class Watching:
    cards: MatchCards
    errors: ErrorNotifier
    jobs: CoalescingJobs
    registry: Registry
    sender: MessageSender
    store: TournamentStore
    tournaments: TournamentAccess

    def __post_init__(self) -> None:
        # By person: only their newest view follows the play.
        self._watchers: LRUCache[int, _Watcher] = LRUCache(_MOST_WATCHERS)

    @buttons.WATCH.handler
    async def watch(self, request: Request, tournament_id: int) -> None:
        match_id, controls = await self._choice(request, tournament_id)
        self._follow(request, await request.reply.placeholder(), match_id, controls)

    @button("t-tables")
    async def turn_page(self, request: Request, tournament_id: int, page: int) -> None:
        await self._switch(request, tournament_id, page=page)

    @menu("t-table")
    async def choose(self, request: Request, tournament_id: int, match_id: int) -> None:
        await self._switch(request, tournament_id, wanted=match_id)

    @button("t-look")
    async def refresh(self, request: Request, tournament_id: int, match_id: int) -> None:
        await self._switch(request, tournament_id, wanted=match_id)

    async def _switch(
        self, request: Request, tournament_id: int, wanted: int = 0, page: int = 1
    ) -> None:
        tapped = await request.reply.acknowledge()
        match_id, controls = await self._choice(request, tournament_id, wanted, page)
        if tapped:
            self._follow(request, tapped, match_id, controls)

    async def _choice(
        self, request: Request, tournament_id: int, wanted: int = 0, page_number: int = 1
    ) -> tuple[int, Card]:
        """The match wanted if it is being played, or else the page's first, and the controls."""
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        require_open(tournament)
        tables = list((await self.store.matches_of(tournament)).items())
        if not tables:
            raise DeclinedError("No match is being played just now: try again in a moment.")
        if own := tournament.entrant(request.user_id):
            tables = [(each, match) for each, match in tables if own.seed not in each.players]
        if not tables:
            raise DeclinedError("Yours is the only match still being played: tap **My match**.")
        at = next((at for at, (_, match_id) in enumerate(tables) if match_id == wanted), None)
        page = Page.of(tables, MENU_OPTIONS, page_number if at is None else at // MENU_OPTIONS + 1)
        shown = page.items[0][1] if at is None else wanted
        options = []
        for pairing, match_id in page.items:
            first, second = (raw_name(tr, tournament.seeded[seed]) for seed in pairing.players)
            label = tr("{first} against {second}", first=first, second=second)
            options.append(Option(label, match_id, match_id == shown))
        turns = page.buttons(tr, self.turn_page, tournament_id)
        again = self.refresh.button(tr("Refresh"), tournament_id, shown)
        where = round_line(tr, tournament.plan, tournament.round)
        return shown, (where, self.choose.menu(options, tournament_id), *rows([*turns, again]))

    def _follow(self, request: Request, posted: Posted, match_id: int, controls: Card) -> None:
        user_id, before = request.user_id, self._watchers.get(request.user_id)
        subject, show = self.errors.subject(match_id), partial(self._show, user_id)
        job = before.job if before else self.jobs.new(subject, show, lambda: None)
        self._watchers[user_id] = _Watcher(request.tr, posted, match_id, controls, job)
        job.request()

    def table_changed(self, event: TableChanged) -> None:
        table = event.table
        # Players come before onlookers, who catch up with a later move.
        if table.info.in_contest and not (self.sender.is_stretched and table.on_turn):
            for watcher in list(self._watchers.values()):
                if watcher.match_id == table.info.id:
                    watcher.job.request()

    async def _show(self, user_id: int) -> None:
        watcher = self._watchers.get(user_id)
        if watcher and watcher.posted.live_token:
            with only_while_stored():
                await self.sender.edit(watcher.posted, partial(self._card, watcher))
        else:
            self._watchers.pop(user_id, None)

    async def _card(self, watcher: _Watcher) -> Card:
        view = await self.cards.onlooker(watcher.tr, await self.registry.get(watcher.match_id))
        return (*(block for block in view if not isinstance(block, Row)), *watcher.controls)

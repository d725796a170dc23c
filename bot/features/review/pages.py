"""Gets one player's report on a match, and notes it for their progress."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Block, Card, Picture
from bot.computer.coaching.report import Report, report_for
from bot.features.review.analyses import Analyses
from bot.features.review.subject import Subject
from bot.i18n.translator import Translator
from bot.storage.people import PeopleStore
from bot.storage.reviews import ReviewStore

Show = Callable[[Card], Awaitable[None]]

_PROGRESS_SECONDS = 1.5
_ANALYSES = Limit("analyses", 12, per_seconds=60)


@dataclass
class Page:
    """What each card of a review is made from."""

    tr: Translator
    subject: Subject
    report: Report
    text_mode: bool

    def shown(self, picture: Picture) -> Block:
        return picture.alt if self.text_mode else picture


@dataclass
class Pages:
    analyses: Analyses
    people: PeopleStore
    limits: PersonLimits
    store: ReviewStore

    async def of(self, request: Request, subject: Subject, seat: int, show: Show) -> Page:
        """Shows how far the analysis has got meanwhile. Raises WorkerError if it fails."""
        tr, user_id, (info, match, _, unchosen) = request.tr, request.user_id, subject
        shown_at = -_PROGRESS_SECONDS

        async def show_progress(number: int) -> None:
            nonlocal shown_at
            if time.monotonic() - shown_at >= _PROGRESS_SECONDS:
                total = len(match.rounds)
                await show((tr("Analysing round {round} of {total}…", round=number, total=total),))
                shown_at = time.monotonic()

        if not self.analyses.cached(info.id, len(match.rounds)):
            self.limits.spend(_ANALYSES, request)
        rounds = await self.analyses.rounds(user_id, info.id, match, show_progress)
        team, has_left = match.rules.team_of(seat), info.seats[seat].away
        report = report_for(rounds, team, seat, unchosen, has_left=has_left)
        costs = {idea.value: cost for idea, cost in report.by_idea.items()}
        places = [(move.round, move.number) for move in report.costliest]
        await self.store.note(user_id, info.id, report.accuracy, costs, places)
        return Page(tr, subject, report, (await self.people.preferences(user_id)).text_mode)

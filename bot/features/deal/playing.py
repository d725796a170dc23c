"""`/bendomino daily`: the hand, in a message that only its player sees."""

import time
from dataclasses import dataclass
from datetime import date, datetime

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.commands import Command
from bot.chat.incoming.days import Days
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Card, rows
from bot.engine.moves import Move
from bot.features.deal.attempts import Attempt
from bot.features.deal.buttons import DEAL_OF, deal_title, table_button, what_counts
from bot.features.deal.deals import Deals
from bot.features.deal.line import PLAYER, ROUNDS
from bot.features.deal.result import Results
from bot.i18n.translator import Translator
from bot.storage.models import Cause
from bot.storage.people import PeopleStore
from bot.tables.views import hand_view
from bot.wording import endings
from bot.wording.hands import hand_in_play, turn_prompt
from bot.wording.move_controls import move_controls
from bot.wording.shared_buttons import RULES, TODAYS_DEAL
from bot.wording.text import dotted, lines

# An edit that took this long was repeated or held up, and may have landed on top of a later move.
_OVERTAKEN_SECONDS = 0.8


@dataclass
class Playing:
    days: Days
    deals: Deals
    people: PeopleStore
    results: Results

    @TODAYS_DEAL.handler
    @DEAL_OF.handler
    @Command("daily", "Today's deal: the same tiles for everyone, in about five minutes")
    async def open(self, request: Request, day: date | None = None) -> None:
        now = await self.days.now(request)
        attempt = await self.deals.open(request, day or now.date(), now)
        await request.reply.update(await self._card(request, attempt, now))

    @menu("deal-pick")
    async def pick_move(
        self, request: Request, day: date, position: int, _end: str, move: Move
    ) -> None:
        await self._move(request, day, position, move)

    async def _move(self, request: Request, day: date, position: int, move: Move) -> None:
        now = await self.days.now(request)
        attempt = await self.deals.move(request, day, position, move, now)
        while True:
            card, began = await self._card(request, attempt, now, has_moved=True), time.monotonic()
            await request.reply.update(card)
            if time.monotonic() - began < _OVERTAKEN_SECONDS:
                return
            shown, attempt = attempt, await self.deals.open(request, day, now)
            if attempt.play.line.table.position == shown.play.line.table.position:
                return

    tap_move = button("deal-move")(_move)

    async def _card(
        self, request: Request, attempt: Attempt, now: datetime, *, has_moved: bool = False
    ) -> Card:
        tr, day, line = request.tr, attempt.day, attempt.play.line
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        view = hand_view(line.table.with_seat(PLAYER, name=request.name), PLAYER)
        if line.is_over:
            info, last = view.table.info, view.table.finished[-1]
            ending = endings.round_card(tr, info, last, text_mode=text_mode) if has_moved else ()
            return (*ending, *await self.results.card(request, attempt, now))
        is_fresh = all(entry.cause is not Cause.CHOSEN for entry in line.table.log)
        number = tr("round {round} of {total}", round=len(line.match.rounds), total=ROUNDS)
        closing = lines(_terms(tr, attempt, now, is_fresh=is_fresh), turn_prompt(tr, view, PLAYER))
        position = line.table.position
        others = [RULES.button(tr("Rules"), 0), *await self._ways_out(tr, attempt, now, is_fresh)]
        return (
            *hand_in_play(
                tr,
                view,
                f"-# {dotted(deal_title(tr, day), number)}",
                closing,
                text_mode=text_mode,
                goal=tr("picture|of {total}", total=ROUNDS),
            ),
            *move_controls(
                tr,
                view.seat.legal,
                lambda label, move: self.tap_move.button(label, day, position, move),
                lambda options, side: self.pick_move.menu(options, day, position, str(side)),
            ),
            *rows(others),
        )

    async def _ways_out(
        self, tr: Translator, attempt: Attempt, now: datetime, is_fresh: bool
    ) -> list[Button]:
        if attempt.day < now.date():
            return [DEAL_OF.button(tr("Today's deal"), now.date())]
        if not is_fresh:
            return []
        return [table_button(tr, attempt.day), await self.results.yesterday(tr, attempt, now)]


def _terms(tr: Translator, attempt: Attempt, now: datetime, *, is_fresh: bool) -> str | None:
    if attempt.counts(now):
        rules = tr("**Everyone gets these tiles today, and has one attempt.** There is no clock.")
        return f"{rules}\n-# {what_counts(tr)}" if is_fresh else None
    if attempt.day < now.date():
        return tr("-# Unranked: this deal's day is over.")
    return tr("-# Unranked: you had opened this deal before.")

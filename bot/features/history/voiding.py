"""A manager takes a finished match out of every total, or puts it back."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from discord import ButtonStyle
from discord.app_commands import Range

from bot.chat.incoming.buttons import button
from bot.chat.incoming.commands import Command, Field, Suggestions
from bot.chat.incoming.days import Days
from bot.chat.incoming.managers import MANAGERS, is_manager, managed
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import rows
from bot.chat.recounts import Recounts
from bot.features.history.listing import back_button, match_line
from bot.features.history.queries import EVERYONE, HistoryQueries, PastMatch
from bot.i18n.translator import Text, Translator
from bot.storage.corrections import Corrections
from bot.wording.text import dotted, lines, raw_seat_names

_SEARCHED = 200
_MOST_SUGGESTIONS = 25
_SUGGESTION_LENGTH = 100


@dataclass
class Voiding:
    """`user_id` and `page` say where in the history to go back to."""

    corrections: Corrections
    days: Days
    queries: HistoryQueries
    recounts: Recounts
    sights: Sights

    @Suggestions
    async def suggest(self, request: Request, typed: str) -> dict[int, str]:
        if not is_manager(request):
            return {}
        recent = await self.queries.recent(self.sights.of(request), EVERYONE, 0, _SEARCHED)
        zone = (await self.days.now(request)).tzinfo
        labels = ((match.id, _label(request.tr, match, zone)) for match in recent)
        found = [(key, label) for key, label in labels if typed.casefold() in label.casefold()]
        return {key: label[:_SUGGESTION_LENGTH] for key, label in found[:_MOST_SUGGESTIONS]}

    @Command(
        "void",
        "Take a finished match off the boards and ratings, or put it back",
        MANAGERS,
        match=Field(
            "Pick a recent match, or find an older one in the history", suggestions=suggest
        ),
    )
    async def command(self, request: Request, match: Range[int, 1]) -> None:
        await self._ask(request, EVERYONE, 1, match)

    @button("voided")
    async def set_voided(
        self, request: Request, user_id: int, page: int, match_id: int, voided: bool
    ) -> None:
        tr, match = request.tr, await self._match(request, match_id)
        await self.corrections.set_voided(managed(request), match_id, voided)
        await self.recounts.follow(request, managed(request))
        text = (
            tr("The match is voided, and the boards and ratings have followed.")
            if voided
            else tr("The match counts again, and the boards and ratings have followed.")
        )
        undo = self.set_voided.button(tr("Undo"), user_id, page, match_id, not voided)
        line = match_line(tr, match._replace(voided=voided))
        await request.reply.update(
            (lines(text, line), *rows([undo, back_button(tr, user_id, page)]))
        )

    async def _ask(self, request: Request, user_id: int, page: int, match_id: int) -> None:
        tr, match = request.tr, await self._match(request, match_id)
        text = (
            tr("## Restore this match?\nIt counts again, as if it had never been voided.")
            if match.voided
            else tr(
                "## Void this match?\nIt leaves the boards and statistics, and later ratings are worked out again without it. It stays in the history, marked as voided. You can undo this."
            )
        )
        confirm = self.set_voided.button(
            void_label(tr, match),
            user_id,
            page,
            match_id,
            not match.voided,
            style=ButtonStyle.danger,
        )
        answers = rows([confirm, back_button(tr, user_id, page)])
        await request.reply.update((lines(text, match_line(tr, match)), *answers))

    ask = button("void")(_ask)

    async def _match(self, request: Request, match_id: int) -> PastMatch:
        if match := await self.queries.one(managed(request), match_id):
            players = (past.seat.user_id for past in match.seats)
            if await self.sights.of(request).shows(match.channel_id, players):
                return match
        raise DeclinedError(
            "There is no such finished match in the channels that you can see: pick one from the list, or open it in `/bendomino history`."
        )


def void_label(tr: Translator, match: PastMatch) -> Text:
    return tr("Restore match") if match.voided else tr("Void match")


def _label(tr: Translator, match: PastMatch, zone: tzinfo | None) -> str:
    names = raw_seat_names(tr, [past.seat for past in match.seats])
    scores = (f"{name} {past.points}" for name, past in zip(names, match.seats, strict=True))
    day = tr.day(datetime.fromtimestamp(match.finished_at, zone))
    number = tr("Match {number}", number=match.id)
    return dotted("🚫" if match.voided else None, number, day, *scores)

"""A page of the day's or the week's table, of this place or of everyone who is listed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bot.chat.incoming.buttons import button
from bot.chat.incoming.days import Days
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Card, rows
from bot.chat.outgoing.paging import Page
from bot.features.deal.attempts import ComputerAttempt
from bot.features.deal.boards import EVERYONE, Board, Boards, Entrant, Standing
from bot.features.deal.buttons import DEAL_TABLE, Span, Whose, deal_title, points_of
from bot.features.deal.deals import Deals
from bot.features.deal.scoring import Result, monday_of
from bot.i18n.translator import Translator
from bot.wording.podium import MEDALS
from bot.wording.shared_buttons import TODAYS_DEAL
from bot.wording.text import LEVELS, dotted, lines, plain

PAGE_SIZE = 10


@dataclass
class Tables:
    boards: Boards
    days: Days
    deals: Deals

    @DEAL_TABLE.handler
    async def table(self, request: Request, day: date, span: Span, whose: Whose, page: int) -> None:
        await request.reply.update(await self.card(request, day, span, whose, page))

    @button("deal-list")
    async def list_me(self, request: Request, day: date, span: Span, on: bool) -> None:
        now = await self.days.now(request)
        if on:
            entrant = Entrant(request.user_id, request.name, now.timestamp())
            await self.boards.list_person(entrant, now.toordinal())
        else:
            await self.boards.unlist(request.user_id)
        await request.reply.update(await self.card(request, day, span, "all", 1))

    async def card(
        self, request: Request, day: date, span: Span, whose: Whose, wanted: int
    ) -> Card:
        tr, user_id, is_week, is_all = request.tr, request.user_id, span == "week", whose == "all"
        board = Board(EVERYONE if is_all else request.venue.scope_id, day.toordinal(), is_week)
        computers = [] if is_week else await self.deals.computers(day)
        size, *ahead = await self.boards.size(board, [each.result.merit for each in computers])
        _, number, pages = Page.of(range(size), PAGE_SIZE, wanted)
        first = (number - 1) * PAGE_SIZE
        page = Page(await self.boards.rows(board, first, PAGE_SIZE), number, pages)
        listed = _listed(tr, user_id, page, list(zip(ahead, computers, strict=True)))
        if all(row.user_id != user_id for row in page.items) and (
            own := await self.boards.standing(board, user_id)
        ):
            listed += ["⋯", _person_line(tr, own, user_id)]
        text = [_title(tr, day, is_week=is_week, is_all=is_all), *listed]
        if not size:
            text.append(tr("Nobody is on this leaderboard yet."))
        switches = [
            DEAL_TABLE.button(tr("Day"), day, "day", whose, 1)
            if is_week
            else DEAL_TABLE.button(tr("Week"), day, "week", whose, 1),
            DEAL_TABLE.button(tr("Only here"), day, span, "here", 1)
            if is_all
            else DEAL_TABLE.button(tr("Everyone"), day, span, "all", 1),
        ]
        if is_all and await self.boards.is_listed(user_id):
            switches.append(self.list_me.button(tr("Take me off"), day, span, False))
        elif is_all:
            text.append(
                tr(
                    "-# **List me** shows your scores, as {name}, to anyone who uses this bot. Nothing shows where you play.",
                    name=plain(tr, request.name),
                )
            )
            switches.append(self.list_me.button(tr("List me"), day, span, True))
        turns = page.buttons(tr, DEAL_TABLE, day, span, whose)
        return (
            lines(*text),
            *rows(switches),
            *rows([*turns, TODAYS_DEAL.button(tr("Today's deal"))]),
        )


def _title(tr: Translator, day: date, *, is_week: bool, is_all: bool) -> str:
    monday = date.fromordinal(monday_of(day.toordinal()))
    week = tr("Daily deal: the week from {day}", day=tr.day(monday))
    notes = dotted(
        tr("Everyone who has chosen to be listed") if is_all else None,
        tr("Each player's best five days are added up") if is_week else None,
    )
    return lines(f"### {week if is_week else deal_title(tr, day)}", notes and f"-# {notes}")


def _listed(
    tr: Translator,
    reader: int,
    page: Page[Standing],
    computers: Sequence[tuple[int, ComputerAttempt]],
) -> list[str]:
    """Each computer comes with the number of people ahead of it, and takes no place from anyone."""
    first = (page.number - 1) * PAGE_SIZE
    people = [(at, 1, _person_line(tr, row, reader)) for at, row in enumerate(page.items, first)]
    end = first + len(people) + (page.number == page.pages)
    machines = [
        (ahead, 0, f"🤖 {_figures(tr, tr(LEVELS[each.level].computer), each.result)}")
        for ahead, each in computers
        if first <= ahead < end
    ]
    return [line for *_, line in sorted(people + machines, key=lambda each: each[:2])]


def _person_line(tr: Translator, row: Standing, reader: int) -> str:
    name, place = plain(tr, row.name), MEDALS.get(row.place) or f"{row.place}\\."
    return f"{place} {_figures(tr, f'__{name}__' if row.user_id == reader else name, row.result)}"


def _figures(tr: Translator, name: str, result: Result) -> str:
    return dotted(f"**{result.score}** {name}", points_of(tr, result))

"""Looking results up, privately: the whole standings or bracket, and past tournaments."""

from dataclasses import dataclass
from functools import partial

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.request import Request
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import Card, Option, rows
from bot.chat.outgoing.paging import Page
from bot.features.tournaments import buttons, pictures
from bot.features.tournaments.access import TournamentAccess
from bot.features.tournaments.card import finished_card, pairing_line
from bot.features.tournaments.director import Director
from bot.features.tournaments.models import Attendance, Tournament
from bot.features.tournaments.names import text_name, title_text
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Translator, translatable
from bot.wording.podium import MEDALS
from bot.wording.text import dotted, lines, players_text, wins_text

_PAST_PER_PAGE = 6
_ROWS_PER_PAGE = 16
# In place of a page's number: the one that the reader is on.
_OWN_PAGE = 0
_GONE = translatable(
    {
        Attendance.LEFT: "withdrew",
        Attendance.ABSENT: "missed a match",
        Attendance.REMOVED: "removed",
    }
)


@dataclass
class Results:
    director: Director
    sights: Sights
    store: TournamentStore
    tournaments: TournamentAccess

    @buttons.STANDINGS.handler
    async def standings(self, request: Request, tournament_id: int) -> None:
        await request.reply.send(await self._page(request, tournament_id, _OWN_PAGE))

    @button("t-page")
    async def turn_page(self, request: Request, tournament_id: int, page: int) -> None:
        await request.reply.update(await self._page(request, tournament_id, page))

    @buttons.PAST.handler
    async def past(self, request: Request, wanted: int) -> None:
        tr, finished = request.tr, partial(self.store.finished, self.sights.of(request))
        page = await Page.read(finished, _PAST_PER_PAGE, wanted)
        text: list[str] = [tr("## Past tournaments")]
        options = []
        for number, listed in enumerate(page.items, (page.number - 1) * _PAST_PER_PAGE + 1):
            text.append(f"**{number}.** {_past_line(tr, await self.director.read(listed.id))}")
            options.append(Option(tr("Tournament {number}", number=number), listed.id))
        choice = self.open_past.menu(options, page.number, prompt=tr("Open a tournament"))
        turns = page.buttons(tr, buttons.PAST)
        await request.reply.update((lines(*text), *([choice] if options else []), *rows(turns)))

    @menu("t-past")
    async def open_past(self, request: Request, page: int, tournament_id: int) -> None:
        tr, tournament = request.tr, await self.tournaments.get(request, tournament_id)
        back = buttons.PAST.button(tr("Back to the list"), page)
        await request.reply.update(finished_card(tr, tournament, back))

    async def _page(self, request: Request, tournament_id: int, wanted: int) -> Card:
        tournament = await self.tournaments.get(request, tournament_id)
        own = tournament.entrant(request.user_id)
        if tournament.plan.system is System.SWISS:
            return self._standings(request.tr, tournament, wanted, own.seed if own else 0)
        return await self._bracket(request.tr, tournament, wanted, own.seed if own else 0)

    def _standings(self, tr: Translator, tournament: Tournament, wanted: int, own: int) -> Card:
        ranked = pictures.ranking(tournament)
        at = next((at for at, (_, who, _) in enumerate(ranked) if who.seed == own), 0)
        page = Page.of(ranked, _ROWS_PER_PAGE, wanted or at // _ROWS_PER_PAGE + 1)
        text = [
            dotted(
                f"{place}\\. " + ("**{}**" if who.seed == own else "{}").format(text_name(tr, who)),
                wins_text(tr, row.wins),
                f"{row.opponents_wins} / {row.margin:+d}",
                None if who.is_present else tr(_GONE[who.attendance]),
            )
            for place, who, row in page.items
        ]
        ties = tr(
            "-# A bye counts as a win. Ties go to the most wins by one's opponents, then to points scored less points conceded, then to the higher seed."
        )
        if len(tournament.active) < len(tournament.seeded):
            text.append(tr("-# Whoever is no longer playing is placed last."))
        return (
            lines(f"### {title_text(tr, tournament.plan)}", *text, ties),
            *rows(page.buttons(tr, self.turn_page, tournament.id)),
        )

    async def _bracket(self, tr: Translator, tournament: Tournament, wanted: int, own: int) -> Card:
        parts = pictures.bracket_parts(tournament)
        at = next((at for at, seeds in enumerate(parts) if own and own in seeds), 0)
        page, scores = Page.of(parts, 1, wanted or at + 1), await self.director.scores(tournament)
        here = [each for each in tournament.current if each.players[0] in page.items[0]]
        part = tr("-# Part {part} of {parts} of the bracket", part=page.number, parts=page.pages)
        return (
            lines(f"### {title_text(tr, tournament.plan)}", part if page.pages > 1 else None),
            pictures.bracket_picture(tr, tournament, page.number - 1),
            lines(
                *(pairing_line(tr, tournament, each, scores) for each in here),
                tr("-# Players are seeded by rating, and the top seeds get the byes."),
            ),
            *rows(page.buttons(tr, self.turn_page, tournament.id)),
        )


def _past_line(tr: Translator, tournament: Tournament) -> str:
    winners = [each for each in pictures.podium(tournament) if each.place == 1]
    return f"<t:{int(tournament.since)}:d> " + dotted(
        title_text(tr, tournament.plan),
        *(f"{MEDALS[1]} **{text_name(tr, each)}**" for each in winners),
        players_text(tr, len(tournament.seeded)),
    )

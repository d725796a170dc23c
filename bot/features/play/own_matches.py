"""Which of a person's matches a command means, wherever it was typed."""

from contextlib import suppress
from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.home import HomeEntries, HomeEntry, HomeRank
from bot.chat.incoming.buttons import ButtonVerb
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Section, rows
from bot.i18n.translator import Translator
from bot.storage.matches import MatchStore
from bot.tables import clock
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table
from bot.wording import refusals
from bot.wording.shared_buttons import my_hand_button
from bot.wording.text import channel_mention, dotted, lines, seat_names, time_until


@dataclass
class OwnMatches:
    matches: MatchStore
    registry: Registry

    async def here(self, request: Request) -> Table | None:
        match_id = self.registry.open_at(request.venue.channel_id)
        return None if match_id is None else await self.registry.get(match_id)

    async def meant(self, request: Request) -> list[Table]:
        """The one that the person sits at in this server channel, or else all, their turns first."""
        user_id, venue, here = request.user_id, request.venue, await self.here(request)
        if here and venue.delivery.has_company and here.info.seat_of(user_id) is not None:
            return [here]
        tables = await self._everywhere(user_id)
        tables = [
            each
            for each in tables
            if each.info.venue.scope_id == venue.scope_id and venue.delivery.has_company
        ] or tables
        if not (tables or here):
            raise DeclinedError(refusals.NO_MATCH_HERE)
        return tables or ([here] if here else [])

    async def for_home(self, asked: HomeEntries) -> list[HomeEntry]:
        tr, user_id = asked.request.tr, asked.request.user_id
        entries = []
        for table in await self._everywhere(user_id):
            rank = HomeRank.TURN if table.is_turn_of(user_id) else HomeRank.MATCH
            button = my_hand_button(tr, table.info.id)
            if rank is HomeRank.MATCH:
                button = button._replace(style=ButtonStyle.secondary)
            if table.match:
                entries.append((rank, Section(_summary(tr, table, user_id), button)))
        return entries

    async def _everywhere(self, user_id: int) -> list[Table]:
        """Their turns first, and of those the most pressing."""
        tables = []
        for match_id in await self.matches.open_for(user_id):
            with suppress(RefusedError):
                table = await self.registry.get(match_id)
                if not table.info.seats[table.require_seat(user_id)].resigned:
                    tables.append(table)
        return sorted(
            tables, key=lambda each: (not each.is_turn_of(user_id), clock.deadline(each.info))
        )

    async def one(
        self, request: Request, verb: ButtonVerb[int], question: str, *, is_harmless: bool = False
    ) -> int | None:
        """The match's id, or None once the person has been given a button for each.

        What cannot simply be undone is not done to a match that may not be the one in mind.
        """
        tr, venue, tables = request.tr, request.venue, await self.meant(request)
        info, holder = tables[0].info, self.registry.open_at(venue.channel_id)
        is_alone_in_server = info.venue.scope_id == venue.scope_id and holder is None
        is_near = (
            not venue.delivery.has_company
            or info.venue.channel_id == venue.channel_id
            or is_alone_in_server
        )
        if len(tables) == 1 and (is_harmless or is_near):
            return info.id
        numbered = list(enumerate(tables, 1))
        listing = [f"{n}\\. {_summary(tr, table, request.user_id)}" for n, table in numbered]
        buttons = [
            verb.button(tr("Table {number}", number=n), table.info.id) for n, table in numbered
        ]
        await request.reply.send((lines(question, *listing), *rows(buttons)))
        return None


def _summary(tr: Translator, table: Table, user_id: int) -> str:
    info, own = table.info, table.require_seat(user_id)
    where = channel_mention(info.venue.channel_id) if info.venue.in_server else None
    if table.match is None:
        return dotted(where, tr("not started yet"))
    rivals = [at for at in range(len(info.seats)) if at not in info.rules.team_of(own)]
    names = tr.listed(seat_names(tr, info.seats)[at] for at in rivals)
    score = f"{table.match.scores[own]} : {max(table.match.scores[at] for at in rivals)}"
    turn = tr("**your turn**") if table.is_turn_of(user_id) else tr("their turn")
    deadline = (
        None if info.is_practice else tr("time is up {when}", when=time_until(clock.deadline(info)))
    )
    heading = dotted(tr("Against {names}", names=names), score, turn)
    details = dotted(where, deadline)
    return lines(heading, details and f"-# {details}")

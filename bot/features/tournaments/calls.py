"""Mentions: one message a round for all who got no hand by DM, and a word if it is called off."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa
from discord import ButtonStyle

from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Button, Notice
from bot.chat.outgoing.sender import MessageSender, Posted, nonce_for
from bot.features.tournaments import buttons
from bot.features.tournaments.card import CALLED_OFF
from bot.features.tournaments.pairing.pairings import Pairing
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.database import Database
from bot.storage.posts import PostKind
from bot.storage.schema import posts
from bot.storage.schema import tournament_calls as calls
from bot.storage.schema import tournament_pairings as pairings
from bot.storage.statements import upsert
from bot.storage.tournament_models import Entrant, Stage, Tournament
from bot.storage.tournaments import TournamentStore
from bot.wording.tournament_text import title_text

# As many as fit in a message's 2,000 characters.
_MENTIONS = 70
# What a DM can come to. Each outdates those before it.
_TRIED = (PostKind.LATE_DM, PostKind.PANEL, PostKind.CLOSED_DM)


@dataclass
class Calls:
    _database: Database
    _languages: Languages
    _sender: MessageSender
    _store: TournamentStore

    async def call_players(self, tournament: Tournament, *, patiently: bool) -> bool:
        """False if DMs are still on their way, and it is to be asked again."""
        await self._delete_old(tournament)
        if tournament.stage is Stage.SIGN_UP:
            await self._open_dms(tournament)
        if tournament.stage is not Stage.RUNNING:
            return True
        here = {"tournament_id": tournament.id, "round": tournament.round}
        rows = await self._database.rows(sa.select(pairings.c.board).filter_by(**here, called=True))
        called, started = {row.board for row in rows}, await self._store.matches_of(tournament)
        owed = {each: match for each, match in started.items() if each.board not in called}
        if not owed:
            return True
        lacking, is_known = await self._without_dm(tournament, owed)
        if patiently and not is_known:
            return False
        tr, due = await self._languages.of_server(tournament.plan.guild_id), list(lacking)
        text = tr(
            "Your match in round {round} is ready: tap **My match** to play.", round=here["round"]
        )
        my_match = buttons.MY_MATCH.button(tr("My match"), tournament.id, style=ButtonStyle.primary)
        for at in range(0, len(due), _MENTIONS // 2):
            batch = due[at : at + _MENTIONS // 2]
            people = [person for pairing in batch for person in lacking[pairing]]
            sent = await self._mention(tournament, people, text, (my_match,))
            await self._note(here, batch, sent)
        await self._note(here, owed)
        return True

    async def tell_called_off(self, tournament: Tournament) -> None:
        if tournament.stage in CALLED_OFF:
            tr = await self._languages.of_server(tournament.plan.guild_id)
            text = f"**{title_text(tr, tournament.plan)}** · {tr(CALLED_OFF[tournament.stage])}"
            people = [
                each
                for each in tournament.present
                if (each.user_id or 0) > 0 and not tournament.is_knocked_out(each)
            ]
            for at in range(0, len(people), _MENTIONS):
                await self._mention(tournament, people[at : at + _MENTIONS], text)

    async def _open_dms(self, tournament: Tournament) -> None:
        """Beforehand, as they are opened one at a time. Nobody sees it, and it is done only once."""
        for each in tournament.present:
            if each.user_id and each.user_id > 0:
                with suppress(*troubles.DISCORD_ERRORS):
                    await self._sender.dm_channel(each.user_id)

    async def _without_dm(
        self, tournament: Tournament, matches: dict[Pairing, int]
    ) -> tuple[dict[Pairing, list[Entrant]], bool]:
        """Who has no hand by DM, and whether every DM has been tried."""
        rows = await self._database.rows(
            sa.select(*posts.c["match_id", "seat", "kind"]).where(
                posts.c.match_id.in_(matches.values()),
                posts.c.kind.in_(_TRIED),
                (posts.c.kind != PostKind.PANEL) | ~posts.c.is_owed,
            )
        )
        in_order = sorted(rows, key=lambda row: _TRIED.index(row.kind))
        tried = {(row.match_id, row.seat): row.kind for row in in_order}
        lacking: dict[Pairing, list[Entrant]] = {}
        is_known = True
        for pairing, match_id in matches.items():
            for seat, seed in enumerate(pairing.players):
                entrant, kind = tournament.seeded[seed], tried.get((match_id, seat))
                if (entrant.user_id or 0) > 0 and kind != PostKind.PANEL:
                    lacking.setdefault(pairing, []).append(entrant)
                    is_known = is_known and kind is not None
        return lacking, is_known

    async def _mention(
        self,
        tournament: Tournament,
        people: list[Entrant],
        text: str,
        offered: tuple[Button, ...] = (),
    ) -> Posted:
        ids = tuple(each.user_id or 0 for each in people)
        mentions = " ".join(f"<@{user_id}>" for user_id in ids)
        nonce = nonce_for("call", tournament.id, tournament.stage, tournament.round, ids)
        notice = Notice(Text(f"{mentions}\n{text}"), offered, ping=ids)
        return self._sender.found_by(nonce) or await self._sender.notify(
            tournament.plan.channel_id, notice, nonce
        )

    async def _note(
        self, here: dict[str, int], called: Iterable[Pairing], sent: Posted | None = None
    ) -> None:
        boards = pairings.c.board.in_([each.board for each in called])
        async with self._database.transaction() as connection:
            await connection.execute(
                pairings.update().filter_by(**here).where(boards).values(called=True)
            )
            if sent:
                await connection.execute(upsert(calls), here | {"message_id": sent.message_id})

    async def _delete_old(self, tournament: Tournament) -> None:
        keeping = tournament.round if tournament.stage is Stage.RUNNING else 0
        old = calls.c.tournament_id == tournament.id, calls.c.round != keeping
        for (message_id,) in await self._database.rows(sa.select(calls.c.message_id).where(*old)):
            await self._sender.delete(Posted(tournament.plan.channel_id, message_id))
            await self._database.write(calls.delete().where(*old).filter_by(message_id=message_id))

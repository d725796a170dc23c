"""Mentions: one message a round for all who got no hand by DM, and a word if it is called off."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from discord import ButtonStyle

from bot.chat.keeper import ON_EVENT
from bot.chat.outgoing.cards import Button, Notice
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.sender import MessageSender, Posted
from bot.features.tournaments import buttons
from bot.features.tournaments.card import CALLED_OFF
from bot.features.tournaments.models import Entrant, Stage, Tournament
from bot.features.tournaments.names import title_text
from bot.features.tournaments.pairing.pairings import Pairing
from bot.features.tournaments.store import TournamentStore
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.database import Database
from bot.storage.posts import PostKind
from bot.storage.schema import posts
from bot.storage.schema import tournament_calls as calls
from bot.storage.schema import tournament_pairings as pairings
from bot.storage.statements import upsert
from bot.tables.clock import Clock

# As many as fit in a message's 2,000 characters.
_MENTIONS = 70
# How long DMs are waited for: as a rule, and while the bot is behind with its messages.
_DM_SECONDS, _BUSY_DM_SECONDS = 8.0, 30.0
# What a DM can come to. Each outdates those before it.
_TRIED = (PostKind.LATE_DM, PostKind.PANEL, PostKind.CLOSED_DM)


@dataclass
class Calls:
    _clock: Clock
    _database: Database
    _languages: Languages
    _notifier: Notifier
    _sender: MessageSender
    _store: TournamentStore

    def __post_init__(self) -> None:
        self._waiting_since: dict[int, float] = {}

    async def call_players(self, tournament: Tournament) -> float:
        """Gives when to ask again, should the DMs that are on their way not have come by then."""
        since = self._waiting_since.pop(tournament.id, time.monotonic())
        await self._delete_old(tournament)
        if tournament.stage is Stage.SIGN_UP:
            ids = (each.user_id or 0 for each in tournament.present)
            await self._notifier.open_dms_ahead(each for each in ids if each > 0)
        if tournament.stage is not Stage.RUNNING:
            return ON_EVENT
        here = {"tournament_id": tournament.id, "round": tournament.round}
        rows = await self._database.rows(sa.select(pairings.c.board).filter_by(**here, called=True))
        called, started = {row.board for row in rows}, await self._store.matches_of(tournament)
        owed = {each: match for each, match in started.items() if each.board not in called}
        if not owed:
            return ON_EVENT
        lacking, is_known = await self._without_dm(tournament, owed)
        is_busy = self._sender.is_stretched or self._sender.backlog_seconds > 0
        left = since + (_BUSY_DM_SECONDS if is_busy else _DM_SECONDS) - time.monotonic()
        if left > 0 and not is_known:
            self._waiting_since[tournament.id] = since
            return self._clock.now() + min(left, _DM_SECONDS)
        tr, due = await self._languages.of_server(tournament.plan.guild_id), list(lacking)
        text = tr(
            "Your match in round {round} is ready: tap **My match** to play.", round=here["round"]
        )
        my_match = buttons.MY_MATCH.button(tr("My match"), tournament.id, style=ButtonStyle.primary)
        for at in range(0, len(due), _MENTIONS // 2):
            batch = due[at : at + _MENTIONS // 2]
            people = [person for pairing in batch for person in lacking[pairing]]
            if not (sent := await self._mention(tournament, people, text, (my_match,))):
                return ON_EVENT
            await self._note(here, batch, sent)
        await self._note(here, owed)
        return ON_EVENT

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
    ) -> Posted | None:
        ids = tuple(each.user_id or 0 for each in people)
        mentions = " ".join(f"<@{user_id}>" for user_id in ids)
        key = "call", tournament.id, tournament.stage.value, tournament.round, ids
        notice = Notice(Text(f"{mentions}\n{text}"), offered, ping=ids)
        return await self._notifier.notify_once(key, tournament.plan.channel_id, notice)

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

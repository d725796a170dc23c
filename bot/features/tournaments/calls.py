"""Mentions: before the start, in each round for all who got no hand by DM, and if it is called off."""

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
from bot.features.tournaments.names import moment_text, title_text
from bot.features.tournaments.pairing.pairings import Pairing
from bot.features.tournaments.store import TournamentStore
from bot.features.tournaments.timing import REMINDER_SECONDS
from bot.i18n.languages import Languages
from bot.i18n.translator import Text
from bot.storage.database import Database
from bot.storage.messages.posts import PostKind
from bot.storage.schema import posts
from bot.storage.schema import tournament_calls as calls
from bot.storage.schema import tournament_pairings as pairings
from bot.storage.statements import upsert
from bot.tables.clock import Clock
from bot.wording.text import time_until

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
            await self._notifier.open_dms_ahead(_ids(tournament.present))
            return await self._remind(tournament)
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
            people = _ids(person for pairing in batch for person in lacking[pairing])
            if not (sent := await self._mention(tournament, people, text, my_match)):
                return ON_EVENT
            await self._note(here, batch, sent)
        await self._note(here, owed)
        return ON_EVENT

    async def announce(self, tournament: Tournament, key: object, notice: Notice) -> None:
        """During sign-up. It is deleted once the time that it names has come, or is moved."""
        which = key, tournament.id, tournament.moves
        if sent := await self._notifier.notify_once(which, tournament.plan.channel_id, notice):
            await self._note({"tournament_id": tournament.id, "round": -tournament.moves}, (), sent)

    async def tell_called_off(self, tournament: Tournament) -> None:
        if tournament.stage in CALLED_OFF:
            tr = await self._languages.of_server(tournament.plan.guild_id)
            text = f"**{title_text(tr, tournament.plan)}** · {tr(CALLED_OFF[tournament.stage])}"
            ids = _ids(each for each in tournament.present if not tournament.is_knocked_out(each))
            for at in range(0, len(ids), _MENTIONS):
                await self._mention(tournament, ids[at : at + _MENTIONS], text)

    async def _remind(self, tournament: Tournament) -> float:
        """Once for each start time. One that is moved to very soon gets a single message."""
        plan, now = tournament.plan, self._clock.now()
        if not plan.starts_at or tournament.reminded or now >= plan.starts_at:
            return ON_EVENT
        remind_at = plan.starts_at - REMINDER_SECONDS
        is_soon = now >= remind_at
        if is_soon or tournament.moves_told < tournament.moves:
            tr = await self._languages.of_server(plan.guild_id)
            name = title_text(tr, plan)
            text = tr(
                "**{name}** has moved: it starts {when}.",
                name=name,
                when=moment_text(plan.starts_at),
            )
            if is_soon:
                text = tr(
                    "**{name}** starts {when}. Your hand will come by DM, or I will mention you here.",
                    name=name,
                    when=time_until(plan.starts_at),
                )
            leave = buttons.LEAVE.button(tr("I cannot come"), tournament.id)
            ids = _ids(tournament.present)
            for at in range(0, len(ids), _MENTIONS):
                notice = _mentioning(ids[at : at + _MENTIONS], text, (leave,))
                await self.announce(tournament, ("start", is_soon, at), notice)
            await self._store.note_told(tournament, reminded=is_soon)
        return ON_EVENT if is_soon else remind_at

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
                if entrant.reachable_id and kind != PostKind.PANEL:
                    lacking.setdefault(pairing, []).append(entrant)
                    is_known = is_known and kind is not None
        return lacking, is_known

    async def _mention(
        self, tournament: Tournament, ids: tuple[int, ...], text: str, *offered: Button
    ) -> Posted | None:
        key = "call", tournament.id, tournament.stage.value, tournament.round, ids
        notice = _mentioning(ids, text, offered)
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
        old = [calls.c.tournament_id == tournament.id]
        if tournament.stage.is_open:
            old.append(calls.c.round != (tournament.round or -tournament.moves))
        for (message_id,) in await self._database.rows(sa.select(calls.c.message_id).where(*old)):
            await self._sender.delete(Posted(tournament.plan.channel_id, message_id))
            await self._database.write(calls.delete().where(*old).filter_by(message_id=message_id))


def _ids(entrants: Iterable[Entrant]) -> tuple[int, ...]:
    return tuple(each.reachable_id for each in entrants if each.reachable_id)


def _mentioning(ids: tuple[int, ...], text: str, offered: tuple[Button, ...]) -> Notice:
    mentions = " ".join(f"<@{user_id}>" for user_id in ids)
    return Notice(Text(f"{mentions}\n{text}"), offered, ping=ids)

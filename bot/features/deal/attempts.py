"""The days' secrets, and the attempts of people and computers. A day is its date's ordinal."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.computer.levels import Level
from bot.features.deal import boards
from bot.features.deal.line import Line, mark_of
from bot.features.deal.referee import Play
from bot.features.deal.scoring import Choice, Result
from bot.runtime.tuning import Tuning
from bot.storage.database import Database
from bot.storage.from_row import from_row
from bot.storage.messages.shares import DAYS_KEPT
from bot.storage.schema import deal_attempts, deal_computers, deal_days, deal_marks
from bot.storage.statements import upsert

_ATTEMPT = (
    sa.select(deal_attempts, deal_days.c.secret)
    .join_from(deal_attempts, deal_days)
    .where(deal_attempts.c.day == sa.bindparam("of_day"))
    .where(deal_attempts.c.user_id == sa.bindparam("user"))
)
# Naming the moves that it read, so that of two taps in any two processes only one is played.
_ADVANCE = deal_attempts.update().filter_by(
    day=sa.bindparam("of_day"), user_id=sa.bindparam("user"), moves=sa.bindparam("before")
)


class Attempt(NamedTuple):
    day: date
    user_id: int
    play: Play
    is_ranked: bool
    began: datetime

    def counts(self, now: datetime) -> bool:
        """One that is not over has until the end of the next day."""
        ends = datetime.combine(self.day + timedelta(days=2), time(), self.began.tzinfo)
        return self.is_ranked and (self.play.line.is_over or now < ends)


class ComputerAttempt(NamedTuple):
    level: Level
    moves: str
    result: Result


@dataclass
class AttemptStore:
    _database: Database
    _tuning: Tuning

    async def secret(self, day: date) -> str | None:
        rows = await self._database.rows(deal_days.select().filter_by(day=day.toordinal()))
        return str(rows[0].secret) if rows else None

    async def open_day(self, day: date) -> str:
        """Its secret. Whoever comes first makes it, and clears away the days that are long over."""
        if secret := await self.secret(day):
            return secret
        key, fresh = day.toordinal(), f"{self._tuning.daily_secrets.getrandbits(256):x}"
        async with self._database.transaction() as connection:
            await connection.execute(deal_days.delete().where(deal_days.c.day < key - DAYS_KEPT))
            await connection.execute(upsert(deal_days), {"day": key, "secret": fresh})
            return str(await connection.scalar(sa.select(deal_days.c.secret).filter_by(day=key)))

    async def of(self, user_id: int, day: date, *, auto_draw: bool = True) -> Attempt | None:
        for row in await self._database.rows(
            _ATTEMPT, {"of_day": day.toordinal(), "user": user_id}
        ):
            line = Line.of(row.secret, row.moves, auto_draw=auto_draw)
            play = Play(line, tuple(Choice(*each) for each in json.loads(row.choices)))
            began = datetime.fromtimestamp(row.played_at, ZoneInfo(row.time_zone))
            return Attempt(day, user_id, play, row.is_ranked, began)
        return None

    async def begin(self, user_id: int, day: date, line: Line, now: datetime) -> None:
        """Unless they have one. It is ranked if the day is today and they have never seen it."""
        key = {"day": day.toordinal()}
        row = {"user_id": user_id, "moves": line.moves, "choices": "[]"}
        row |= {"time_zone": str(now.tzinfo), "played_at": now.timestamp()}
        async with self._database.transaction() as connection:
            marking = upsert(deal_marks).returning(deal_marks.c.day)
            is_new = await connection.scalar(marking, key | {"mark": mark_of(line.secret, user_id)})
            is_ranked = bool(is_new) and day == now.date()
            await connection.execute(upsert(deal_attempts), key | row | {"is_ranked": is_ranked})

    async def advance(
        self, attempt: Attempt, play: Play, scope_id: int, name: str, now: datetime
    ) -> Attempt | None:
        """None if another tap came first. The last move and the score are one transaction."""
        day, user_id, counts = attempt.day.toordinal(), attempt.user_id, attempt.counts(now)
        change = {
            "moves": play.line.moves,
            "choices": json.dumps(play.choices),
            "is_ranked": counts,
        }
        which = {"of_day": day, "user": user_id, "before": attempt.play.line.moves}
        async with self._database.transaction() as connection:
            if not (await connection.execute(_ADVANCE, which | change)).rowcount:
                return None
            if counts and play.line.is_over:
                entrant = boards.Entrant(user_id, name, now.timestamp())
                await boards.record(connection, entrant, day, play.result, attempt.began, scope_id)
        return attempt._replace(play=play, is_ranked=counts)

    async def computers(self, day: date) -> list[ComputerAttempt]:
        """Those that have played, best first."""
        rows = await self._database.rows(deal_computers.select().filter_by(day=day.toordinal()))
        found = [from_row(ComputerAttempt, row, result=from_row(Result, row)) for row in rows]
        return sorted(found, key=lambda each: (-each.result.merit, -[*Level].index(each.level)))

    async def add_computer(self, day: date, level: Level, play: Play) -> None:
        row = {"day": day.toordinal(), "level": level.value, "moves": play.line.moves}
        await self._database.write(upsert(deal_computers), row | play.result._asdict())

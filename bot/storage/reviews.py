"""Each person's reviewed matches, and the mistakes that they have yet to get right."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.schema import mistakes, results, reviews
from bot.storage.statements import upsert

# The matches that a person's form is told by.
RECENT = 20


class Form(NamedTuple):
    """The accuracy of each recent match, oldest first, and the idea that cost most in them."""

    accuracies: tuple[float, ...]
    costliest: str | None


class Mistake(NamedTuple):
    match_id: int
    round: int
    move: int


@dataclass
class ReviewStore:
    _database: Database

    async def note(
        self,
        user_id: int,
        match_id: int,
        accuracy: float | None,
        costs: Mapping[str, float],
        to_practise: Iterable[tuple[int, int]],
    ) -> None:
        """The first review stands. Nothing is kept of someone who was forgotten meanwhile."""
        key = {"user_id": user_id, "match_id": match_id}
        if await self._database.rows(sa.select(reviews.c.match_id).filter_by(**key)):
            return
        async with self._database.transaction() as connection:
            at = await connection.scalar(sa.select(results.c.finished_at).filter_by(**key))
            row = {**key, "finished_at": at, "accuracy": accuracy, "costs": json.dumps(costs)}
            if at is not None and (await connection.execute(upsert(reviews), row)).rowcount:
                for number, move in to_practise:
                    mistake = {**key, "round": number, "move": move, "due_at": 0}
                    await connection.execute(mistakes.insert(), mistake)

    async def unreviewed(self, user_id: int, latest: int) -> list[int]:
        """Those of the person's latest matches that have no review."""
        own = sa.select(results.c.match_id).filter_by(user_id=user_id)
        played = own.order_by(results.c.id.desc()).limit(latest).subquery()
        done = sa.select(reviews.c.match_id).filter_by(user_id=user_id)
        query = sa.select(played).where(played.c.match_id.not_in(done)).order_by(played.c.match_id)
        return [row.match_id for row in await self._database.rows(query)]

    async def form(self, user_id: int) -> Form:
        rows = await self._database.rows(
            sa.select(reviews.c.accuracy, reviews.c.costs)
            .where(reviews.c.user_id == user_id, reviews.c.accuracy.is_not(None))
            .order_by(reviews.c.finished_at.desc(), reviews.c.match_id.desc())
            .limit(RECENT)
        )
        costs: Counter[str] = Counter()
        for row in rows:
            costs.update(json.loads(row.costs))
        accuracies = tuple(row.accuracy for row in reversed(rows))
        return Form(accuracies, max(costs, key=costs.__getitem__, default=None))

    async def next_mistake(self, user_id: int, now: float) -> tuple[Mistake, float] | None:
        """With when it is due. First come those that were missed and are due, then the newest."""
        due_at = mistakes.c.due_at
        rows = await self._database.rows(
            sa.select(*mistakes.c["match_id", "round", "move", "due_at"])
            .filter_by(user_id=user_id)
            .order_by(due_at > now, due_at == 0, due_at, mistakes.c.match_id.desc())
            .order_by(mistakes.c.round, mistakes.c.move)
            .limit(1)
        )
        return (Mistake(*rows[0][:3]), rows[0].due_at) if rows else None

    async def bring_back(self, user_id: int, mistake: Mistake, at: float) -> None:
        await self._database.write(
            mistakes.update().filter_by(user_id=user_id, **mistake._asdict()).values(due_at=at)
        )

    async def retire(self, user_id: int, mistake: Mistake, now: float) -> None:
        """One that was missed just before is not due, and so stays."""
        await self._database.write(
            mistakes.delete()
            .filter_by(user_id=user_id, **mistake._asdict())
            .where(mistakes.c.due_at <= now)
        )

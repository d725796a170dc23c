"""Stores offers and their parties."""

import json
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

import sqlalchemy as sa

from bot.engine.rules import Rules
from bot.features.challenges.offer import Answer, Offer, Party, State
from bot.storage.database import Database, Row
from bot.storage.models import GUEST, SERVER, Pace, Seat, Stakes, Venue
from bot.storage.schema import offer_seats, offers, results

_ALL = sa.select(offers.join(offer_seats)).order_by(offers.c.id, offer_seats.c.seat)
_ONE = _ALL.where(offers.c.id == sa.bindparam("offer"))
_own = offer_seats.alias()
_INVOLVING = _ALL.where(
    offers.c.id.in_(sa.select(_own.c.offer_id).where(_own.c.user_id == sa.bindparam("user")))
)


class OfferStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, offer_id: int) -> Offer | None:
        return next(iter(await self._offers(_ONE, offer=offer_id)), None)

    async def involving(self, user_id: int) -> list[Offer]:
        return await self._offers(_INVOLVING, user=user_id)

    async def owned(self) -> list[Offer]:
        return await self._offers(_ALL.where(self._database.owns(offers.c.scope_id)))

    async def last_played(self, user_id: int, others: Collection[int]) -> dict[int, float]:
        """When this person last finished a match with each of the others."""
        own = results.alias()
        query = (
            sa.select(results.c.user_id, sa.func.max(results.c.finished_at))
            .join_from(own, results, own.c.match_id == results.c.match_id)
            .where(own.c.user_id == user_id, results.c.user_id.in_(others))
            .group_by(results.c.user_id)
        )
        return {row[0]: row[1] for row in await self._database.rows(query)}

    async def add(self, offer: Offer) -> Offer:
        head = _changing(offer) | {
            "scope_id": offer.venue.scope_id,
            "channel_id": offer.venue.channel_id,
            "by_token": offer.venue.delivery == GUEST,
            "rules": json.dumps(offer.rules.to_json()),
            "pace": offer.pace,
            "stakes": offer.stakes,
            "rematch_of": offer.rematch_of,
        }
        async with self._database.transaction() as connection:
            added = await connection.execute(offers.insert().returning(offers.c.id), head)
            offer = replace(offer, id=added.scalar_one())
            rows = [
                {"offer_id": offer.id, "seat": at, "answer": answer}
                | {"user_id": seat.user_id, "name": seat.name, "level": seat.level}
                for at, (seat, answer) in enumerate(offer.parties)
            ]
            await connection.execute(offer_seats.insert(), rows)
        return offer

    async def save(self, offer: Offer) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(offers.update().filter_by(id=offer.id), _changing(offer))
            # By id, so that someone who was forgotten meanwhile does not get their name back.
            for seat, answer in offer.parties:
                if seat.is_person:
                    own = offer_seats.update().filter_by(offer_id=offer.id, user_id=seat.user_id)
                    await connection.execute(own, {"name": seat.name, "answer": answer})

    async def delete(self, offer_id: int) -> None:
        await self._database.write(offers.delete().filter_by(id=offer_id))

    async def _offers(self, query: sa.Executable, **parameters: int) -> list[Offer]:
        rows = await self._database.rows(query, parameters)
        return [_offer(list(parties)) for _, parties in groupby(rows, lambda row: row.id)]


def _changing(offer: Offer) -> dict[str, object]:
    return {name: getattr(offer, name) for name in ("state", "until", "message_id", "is_shown")}


def _offer(rows: list[Row]) -> Offer:
    head = rows[0]
    return Offer(
        Venue(head.scope_id, head.channel_id, GUEST if head.by_token else SERVER),
        Rules.from_json(json.loads(head.rules)),
        Pace(head.pace),
        tuple(Party(Seat(row.user_id, row.name, row.level), Answer(row.answer)) for row in rows),
        Stakes(head.stakes),
        head.rematch_of,
        head.id,
        State(head.state),
        head.until,
        head.message_id,
        head.is_shown,
    )

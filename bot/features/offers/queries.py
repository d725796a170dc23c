"""Stores offers and their parties, and finds what else bears on who can play whom."""

import json
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

import sqlalchemy as sa

from bot.engine.rules import Rules
from bot.features.offers.offer import Answer, Offer, Party, State
from bot.storage.database import Database, Row
from bot.storage.from_row import from_row
from bot.storage.models import GUEST, Pace, Seat, Status, Venue
from bot.storage.rating import Rating, Skill
from bot.storage.schema import (
    IS_OPEN,
    matches,
    offer_seats,
    offers,
    ratings,
    removed_players,
    results,
    seats,
)

_ALL = sa.select(offers.join(offer_seats)).order_by(offers.c.id, offer_seats.c.seat)
_ONE = _ALL.where(offers.c.id == sa.bindparam("offer"))
_own = offer_seats.alias()
_INVOLVING = _ALL.where(
    offers.c.id.in_(sa.select(_own.c.offer_id).where(_own.c.user_id == sa.bindparam("user")))
)
_OPEN_IN = _ALL.where(offers.c.scope_id == sa.bindparam("scope"), offers.c.state == State.OPEN)

_seat, _other = seats.alias(), seats.alias()
# Practice has no clock, and nobody else waits for it.
_PLAYING = sa.select(matches.c.id).where(
    _seat.c.user_id == sa.bindparam("user"),
    _seat.c.match_id == matches.c.id,
    ~_seat.c.away,
    matches.c.status == Status.PLAYING,
    matches.c.source.is_not(None)
    | sa.exists().where(_other.c.match_id == matches.c.id, _other.c.user_id != _seat.c.user_id),
)
# A guest's clock may stand still for two weeks.
_PLAYING_LIVE = _PLAYING.where(
    matches.c.pace != Pace.SLOW, ~(matches.c.by_token & matches.c.alerted & ~matches.c.told)
)
_LOBBIES = (
    sa.select(matches.c.id)
    .where(IS_OPEN, matches.c.scope_id == sa.bindparam("guild"), matches.c.status == Status.LOBBY)
    .where(
        *(
            ~sa.exists().where(
                each.c.match_id == matches.c.id, each.c.user_id == sa.bindparam("user")
            )
            for each in (seats, removed_players)
        )
    )
    .order_by(matches.c.since.desc())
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

    async def waits_in(self, scope_id: int, now: float) -> list[Offer]:
        """The longest waiting first."""
        found = await self._offers(_OPEN_IN, scope=scope_id)
        return [each for each in found if each.is_wait and each.at(now) == each]

    async def plays_live(self, user_id: int) -> bool:
        return bool(await self._database.rows(_PLAYING_LIVE, {"user": user_id}))

    async def has_found_match(self, wait: Offer) -> bool:
        """Whether its person has since begun just such a match, by another offer or a lobby."""
        alike = _PLAYING.where(
            matches.c.scope_id == wait.venue.scope_id,
            matches.c.pace == wait.pace,
            matches.c.opened_at >= wait.since,
        )
        return bool(await self._database.rows(alike, {"user": wait.sender_id}))

    async def ratings(self, scope_id: int, season: int, people: list[int]) -> dict[int, Rating]:
        rated = ratings.select().filter_by(scope_id=scope_id, season=season)
        rows = await self._database.rows(rated.where(ratings.c.user_id.in_(people)))
        found = {row.user_id: Rating.of(row.mu, row.matches) for row in rows}
        return dict.fromkeys(people, Rating.of(Skill().mu, 0)) | found

    async def lobbies(self, guild_id: int, user_id: int) -> list[int]:
        """Those that the person is not in and was not removed from, the liveliest first."""
        rows = await self._database.rows(_LOBBIES, {"guild": guild_id, "user": user_id})
        return [match_id for (match_id,) in rows]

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
    venue = Venue.stored(head.scope_id, head.channel_id, by_token=head.by_token)
    parties = tuple(Party(from_row(Seat, row), Answer(row.answer)) for row in rows)
    rules = Rules.from_json(json.loads(head.rules))
    return from_row(Offer, head, venue=venue, rules=rules, parties=parties)

"""What can happen at a table before the first deal. Each step returns the next table."""

from collections.abc import Collection
from dataclasses import replace

from bot.computer.levels import Level
from bot.engine.rules import HOUSE_RULES, MAX_PLAYERS
from bot.storage.models import Seat, Status
from bot.tables import presence
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table


def computer(level: Level) -> Seat:
    return Seat(user_id=None, level=level.value)


def join(table: Table, person: Seat) -> Table:
    require_lobby(table)
    if person.user_id in (seat.user_id for seat in table.info.seats):
        raise RefusedError(Refusal.ALREADY_SEATED)
    return _seated(table, person)


def leave(table: Table, user_id: int) -> Table:
    """A late tap on Leave must not give up a seat in a match that has begun."""
    require_lobby(table)
    return presence.leave(table, user_id)


def add_computer(table: Table, user_id: int, level: Level, computers_seen: int) -> Table:
    _require_same_computers(table, user_id, computers_seen)
    return _seated(table, computer(level))


def remove_computer(table: Table, user_id: int, level: Level, computers_seen: int) -> Table:
    _require_same_computers(table, user_id, computers_seen)
    seats = table.info.seats
    found = [at for at, seat in enumerate(seats) if seat == computer(level)]
    if not found:
        raise RefusedError(Refusal.LOBBY_CHANGED)
    return table.amended(seats=seats[: found[-1]] + seats[found[-1] + 1 :])


def choose_house_rules(table: Table, user_id: int, chosen: Collection[str]) -> Table:
    require_host(table, user_id)
    rules = replace(table.info.rules, **{name: name in chosen for name in HOUSE_RULES})
    return table.amended(rules=rules)


def choose_target(table: Table, user_id: int, target: int) -> Table:
    require_host(table, user_id)
    return table.amended(rules=replace(table.info.rules, target=target))


def start(table: Table, user_id: int) -> Table:
    require_host(table, user_id)
    players = len(table.info.seats)
    if table.info.rules.teams and players != MAX_PLAYERS:
        raise RefusedError(Refusal.TEAMS_NEED_FOUR)
    if players < 2:
        raise RefusedError(Refusal.TOO_FEW_PLAYERS)
    return table.amended(status=Status.PLAYING).with_new_turn()


def require_lobby(table: Table) -> None:
    table.require_open()
    if table.info.status is not Status.LOBBY:
        raise RefusedError(Refusal.ALREADY_STARTED)


def require_host(table: Table, user_id: int) -> None:
    require_lobby(table)
    if table.info.seats[table.require_seat(user_id)] != table.info.host:
        raise RefusedError(Refusal.NOT_HOST)


def require_free_seat(table: Table) -> None:
    if len(table.info.seats) == MAX_PLAYERS:
        raise RefusedError(Refusal.TABLE_FULL)


def _seated(table: Table, seat: Seat) -> Table:
    require_free_seat(table)
    return table.amended(seats=(*table.info.seats, seat))


def _require_same_computers(table: Table, user_id: int, computers_seen: int) -> None:
    # A double tap must not add or remove two.
    require_host(table, user_id)
    if len(table.info.computers) != computers_seen:
        raise RefusedError(Refusal.LOBBY_CHANGED)

"""What can happen at a table before the first deal. Each step returns the next table."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.computer.levels import Level
from bot.engine.rules import HOUSE_RULES, MAX_PLAYERS
from bot.storage.models import Seat, Stakes, Status, TableInfo
from bot.tables import presence
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table

# Says whether a match on these terms is rated.
Judge = Callable[[TableInfo], Stakes]


def computer(level: Level) -> Seat:
    return Seat(user_id=None, level=level.value)


def join(table: Table, person: Seat) -> Table:
    require_lobby(table)
    if person.user_id in (seat.user_id for seat in table.info.seats):
        raise RefusedError(Refusal.ALREADY_SEATED)
    return _seated(table, person).amended(joins=table.info.joins + 1)


def leave(table: Table, user_id: int) -> Table:
    """A late tap on Leave must not give up a seat in a match that has begun."""
    require_lobby(table)
    return presence.leave(table, user_id)


def without(table: Table, user_ids: Collection[int]) -> Table:
    """These people lose their seats, unless the match has begun."""
    for seat in table.info.people:
        if seat.user_id in user_ids and table.info.status is Status.LOBBY:
            table = presence.leave(table, seat.user_id or 0)
    return table


def add_computer(table: Table, user_id: int, level: Level, computers_seen: int) -> Table:
    return _seated(_with_same_computers(table, user_id, computers_seen), computer(level))


def remove_computer(table: Table, user_id: int, level: Level, computers_seen: int) -> Table:
    table = _with_same_computers(table, user_id, computers_seen)
    return _unseated(table, _last_seat_of(table, level.value))


def remove_person(table: Table, user_id: int, unwanted_id: int) -> Table:
    table = _hosted(table, user_id)
    return _unseated(table, _last_seat_of(table, str(unwanted_id)))


def choose_partner(table: Table, user_id: int, partner: str) -> Table:
    """Partners sit opposite. `partner` is a seat's `key`."""
    table = _hosted(table, user_id)
    seats = list(table.info.seats)
    host, chosen = seats[table.require_seat(user_id)], seats[_last_seat_of(table, partner)]
    if len(seats) < 3 or host is chosen:
        raise RefusedError(Refusal.LOBBY_CHANGED)
    seats.remove(host)
    seats.remove(chosen)
    return table.amended(seats=(host, seats[0], chosen, *seats[1:]))


def choose_house_rules(table: Table, user_id: int, chosen: Collection[str]) -> Table:
    changes = {name: name in chosen for name in HOUSE_RULES}
    return _hosted(table, user_id).amended(rules=replace(table.info.rules, **changes))


def choose_target(table: Table, user_id: int, target: int) -> Table:
    return _hosted(table, user_id).amended(rules=replace(table.info.rules, target=target))


def choose_stakes(table: Table, user_id: int, stakes: Stakes) -> Table:
    return _hosted(table, user_id).amended(stakes=stakes)


def close(table: Table, user_id: int) -> Table:
    """The host may at any time. Once they have gone quiet, anyone who wants the channel may."""
    require_lobby(table)
    if not (table.info.host_is_quiet or table.info.people[0].user_id == user_id):
        raise RefusedError(Refusal.HOST_IS_HERE)
    return presence.end(table, Status.STOPPED)


def start(table: Table, user_id: int, judge: Judge) -> Table:
    require_lobby(table)
    table.require_seat(user_id)
    if not table.info.host_is_quiet:
        require_host(table, user_id)
    return begin(table, judge)


def begin(table: Table, judge: Judge) -> Table:
    """The one way in which a match begins. The registry then deals."""
    info = table.info
    if info.rules.teams and len(info.seats) != MAX_PLAYERS:
        raise RefusedError(Refusal.TEAMS_NEED_FOUR)
    if len(info.seats) < 2:
        raise RefusedError(Refusal.TOO_FEW_PLAYERS)
    rules, stakes = replace(info.rules, no_stalling=True), judge(info)
    table = table.amended(status=Status.PLAYING, rules=rules, stakes=stakes)
    return presence.without_stop_votes(table).with_new_turn()


def key(seat: Seat) -> str:
    """Names a seat in a menu, wherever it has moved to by the time of the tap."""
    return seat.level or str(seat.user_id)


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


def _unseated(table: Table, at: int) -> Table:
    return presence.settled(table.amended(seats=table.info.seats[:at] + table.info.seats[at + 1 :]))


def _last_seat_of(table: Table, wanted: str) -> int:
    found = [at for at, seat in enumerate(table.info.seats) if key(seat) == wanted]
    if not found:
        raise RefusedError(Refusal.LOBBY_CHANGED)
    return found[-1]


def _hosted(table: Table, user_id: int) -> Table:
    """The table after a sign of life from its host, which restarts its clock."""
    require_host(table, user_id)
    return table.amended(host_is_quiet=False).with_new_turn()


def _with_same_computers(table: Table, user_id: int, computers_seen: int) -> Table:
    # A double tap must not add or remove two.
    table = _hosted(table, user_id)
    if len(table.info.computers) != computers_seen:
        raise RefusedError(Refusal.LOBBY_CHANGED)
    return table

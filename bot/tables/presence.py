"""Leaving, coming back and stopping. Seats keep their order once a match has begun."""

from bot.storage.models import Status
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table


def leave(table: Table, user_id: int) -> Table:
    table.require_open()
    at = table.require_seat(user_id)
    seats = table.info.seats
    if seats[at].away:
        raise RefusedError(Refusal.AWAY)
    if table.info.status is Status.LOBBY:
        return ended_if_unwanted(table.amended(seats=seats[:at] + seats[at + 1 :]))
    return ended_if_unwanted(table.with_seat(at, away=True, wants_stop=False))


def come_back(table: Table, user_id: int) -> Table:
    match = table.running_match()
    at = table.require_seat(user_id)
    if not table.info.seats[at].away:
        raise RefusedError(Refusal.ALREADY_PRESENT)
    table = table.with_seat(at, away=False, missed_turns=0)
    return table.with_new_turn() if match.round.turn == at else table


def vote_to_stop(table: Table, user_id: int, agree: bool) -> Table:
    table.require_open()
    at = table.require_seat(user_id)
    if table.info.seats[at].away:
        raise RefusedError(Refusal.AWAY)
    if agree:
        return ended_if_unwanted(table.with_seat(at, wants_stop=True))
    for seat in range(len(table.info.seats)):
        table = table.with_seat(seat, wants_stop=False)
    return table


def end(table: Table, status: Status) -> Table:
    """Close a table unscored. One that is already closed stays as it is."""
    return table.amended(status=status).with_new_turn() if table.info.status.is_open else table


def ended_if_unwanted(table: Table) -> Table:
    present = [seat for seat in table.info.seats if seat.is_present]
    if not present:
        return end(table, Status.DESERTED)
    if all(seat.wants_stop for seat in present):
        return end(table, Status.STOPPED)
    return table

"""Leaving, resigning, coming back and stopping. Seats keep their order once a match has begun.

Whoever walks out never profits from it: once someone has left, a match no longer ends unscored.
"""

from collections.abc import Collection

from bot.storage.models import Finish, Status
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table


def leave(table: Table, user_id: int) -> Table:
    at, seats = _present_seat(table, user_id), table.info.seats
    if table.info.status is Status.LOBBY:
        if seats[at] == table.info.host:
            # A new host has not gone quiet.
            table = table.amended(host_is_quiet=False).with_new_turn()
        return settled(table.amended(seats=seats[:at] + seats[at + 1 :]))
    return settled(sent_away(table, at))


def resign(table: Table, user_id: int) -> Table:
    """For good. Where others still have a match to play, a computer takes the seat."""
    table.running_match()
    at = table.require_seat(user_id)
    if table.info.seats[at].resigned:
        raise RefusedError(Refusal.RESIGNED)
    table = (table if table.info.seats[at].away else sent_away(table, at)).with_seat(
        at, resigned=True
    )
    present = [seat for seat, sitter in enumerate(table.info.seats) if sitter.is_present]
    if not present or all(rival.resigned for rival in table.info.rivals_of(present[0])):
        return finish(table, Finish.RESIGNED)
    return settled(table)


def come_back(table: Table, user_id: int) -> Table:
    match = table.running_match()
    at = table.require_seat(user_id)
    if table.info.seats[at].resigned:
        raise RefusedError(Refusal.RESIGNED)
    if not table.info.seats[at].away:
        raise RefusedError(Refusal.ALREADY_PRESENT)
    table = table.with_seat(at, away=False, missed_turns=0, left_as=0)
    return table.with_new_turn() if match.round.turn == at else table


def claim_win(table: Table, user_id: int) -> Table:
    table.running_match()
    if not table.info.may_claim(_present_seat(table, user_id)):
        raise RefusedError(Refusal.OPPONENT_IS_BACK)
    return finish(table, Finish.WALKOUT)


def vote_to_stop(table: Table, user_id: int, agree: bool) -> Table:
    at = _present_seat(table, user_id)
    if table.info.in_contest:
        raise RefusedError(Refusal.NEEDS_A_WINNER)
    return settled(table.with_seat(at, wants_stop=True)) if agree else without_stop_votes(table)


def without_stop_votes(table: Table) -> Table:
    for at, seat in enumerate(table.info.seats):
        table = table.with_seat(at, wants_stop=False) if seat.wants_stop else table
    return table


def sent_away(table: Table, at: int) -> Table:
    left_as = 1 + max(seat.left_as for seat in table.info.seats)
    return table.with_seat(at, away=True, wants_stop=False, left_as=left_as)


def forfeit(table: Table, seats: Collection[int]) -> Table:
    """These seats lose, unrated. If that is all of them, there is no result."""
    if not table.info.status.is_open:
        return table
    for at in seats:
        table = table if table.info.seats[at].away else sent_away(table, at)
    if all(seat.away for seat in table.info.seats):
        return end(table, Status.DESERTED)
    return finish(table, Finish.FORFEIT)


def call_last_deal(table: Table) -> Table:
    return table.amended(is_last_deal=True) if table.info.status.is_open else table


def abandon_practice(table: Table) -> Table:
    """Never coming back is a way of quitting."""
    if len(table.running_match().rounds) > 1:
        return settled(_all_sent_away(table))
    return end(table, Status.EXPIRED)


def abandon_untold(table: Table) -> Table:
    """Nobody has tapped for so long that the match closes. Who had left before still loses."""
    if any(seat.away for seat in table.info.seats):
        return finish(table, Finish.WALKOUT)
    return end(table, Status.EXPIRED)


def choose_auto_draw(table: Table, user_id: int, on: bool) -> Table:
    table.require_open()
    return table.with_seat(table.require_seat(user_id), auto_draw=on)


def lose_channel(table: Table) -> Table:
    """A match goes on in the hands. A lobby has none."""
    return give_up_table(table) if table.match else end(table, Status.UNREACHABLE)


def give_up_table(table: Table) -> Table:
    return table.amended(has_table=False) if table.info.status.is_open else table


def end(table: Table, status: Status) -> Table:
    """Close a table. One that is already closed stays as it is."""
    return table.amended(status=status).with_new_turn() if table.info.status.is_open else table


def finish(table: Table, how: Finish) -> Table:
    """End a running match early, with a result."""
    return end(table.amended(finish=how), Status.FINISHED)


def settled(table: Table) -> Table:
    """Ends the match if nobody is left, or all who are left want to stop."""
    info = table.info
    present = [seat for seat in info.seats if seat.is_present]
    if not info.status.is_open or not all(seat.wants_stop for seat in present):
        return table
    if info.is_solo and table.match and len(table.match.rounds) > 1:
        return finish(_all_sent_away(table), Finish.WALKOUT)
    was_played = present or table.was_played
    if not info.is_solo and was_played and any(seat.away for seat in info.seats):
        return finish(table, Finish.WALKOUT)
    return end(table, Status.STOPPED if present else Status.DESERTED)


def _all_sent_away(table: Table) -> Table:
    for at, seat in enumerate(table.info.seats):
        table = sent_away(table, at) if seat.is_present else table
    return table


def _present_seat(table: Table, user_id: int) -> int:
    table.require_open()
    at = table.require_seat(user_id)
    if (seat := table.info.seats[at]).away:
        raise RefusedError(Refusal.RESIGNED if seat.resigned else Refusal.AWAY)
    return at

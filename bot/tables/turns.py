"""Moves at a table, with the deals and passes that follow by themselves."""

from random import Random

from bot.computer.levels import plain_move
from bot.engine.match import Match
from bot.engine.moves import Action, Move
from bot.engine.record import write_deal
from bot.engine.tiles import ALL_TILES
from bot.engine.views import seat_view
from bot.storage.models import Cause, Finish, Stakes, Status
from bot.tables import presence
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.table import Table

MISSED_TURNS_LIMIT = 3
# Two, so that the opponent has had a turn in which to show that they are there.
NO_SHOW_TURNS = 2


def dealt(table: Table, chance: Random) -> Table:
    """The table with its next round dealt, if one is due. No other step needs chance."""
    info, match = table.info, table.match
    if info.status is not Status.PLAYING or (match and not match.needs_deal):
        return table
    deal = tuple(chance.sample(ALL_TILES, len(ALL_TILES)))
    match = match.deal(deal) if match else Match.begin(len(info.seats), info.rules, deal)
    return table.logged(match, write_deal(deal), Cause.DEAL)


def require_turn(table: Table, user_id: int, position: int | None) -> int:
    """The person's seat, if it is their move. A typed move names no position."""
    seat = table.require_seat(user_id)
    match = table.running_match()
    if table.info.seats[seat].away:
        raise RefusedError(Refusal.RESIGNED if table.info.seats[seat].resigned else Refusal.AWAY)
    if position is not None and position != table.position:
        raise RefusedError(Refusal.OLD_BUTTON)
    if match.round.turn != seat:
        raise RefusedError(Refusal.NOT_YOUR_TURN)
    return seat


def person_moves(table: Table, user_id: int, move: Move, position: int | None) -> Table:
    seat = require_turn(table, user_id, position)
    table = presence.without_stop_votes(table.with_seat(seat, missed_turns=0))
    return _play(table, move, Cause.CHOSEN)


def draw_for(table: Table) -> Table:
    """The clock runs on as after a draw by choice, so that nobody can tell the two apart."""
    return _play(table, Action.DRAW, Cause.FORCED)


def take_hint(table: Table) -> Table:
    return table.amended(stakes=Stakes.HINTED) if table.info.status.is_open else table


def computer_moves(table: Table, move: Move, position: int) -> Table:
    """Does nothing if play moved on, or the person came back, while the computer thought."""
    seat = table.on_turn
    if seat is None or seat.is_present or table.position != position:
        return table
    return _play(table, move, Cause.COMPUTER)


def time_out(table: Table) -> Table:
    """Finish the turn with plain moves, and hand the seat over after too many in a row."""
    seat, turn_number = table.running_match().round.turn, table.info.turn_number
    missed_turns = table.info.seats[seat].missed_turns + 1
    table = presence.without_stop_votes(table.with_seat(seat, missed_turns=missed_turns))
    if table.info.in_contest and missed_turns >= NO_SHOW_TURNS:
        absent = _never_came(table)
        if seat in absent:
            return presence.forfeit(table, absent)
    if missed_turns >= MISSED_TURNS_LIMIT:
        table = presence.sent_away(table, seat)
    while table.on_turn and table.info.turn_number == turn_number:
        table = _play(table, plain_move(seat_view(table.running_match(), seat)), Cause.TIMEOUT)
    return presence.settled(table)


def _never_came(table: Table) -> list[int]:
    """The seats that have missed a turn, and have not chosen one move."""
    movers = (seat for played in table.running_match().rounds for seat, _ in played.history)
    causes = (entry.cause for entry in table.log if entry.cause is not Cause.DEAL)
    came = {seat for seat, cause in zip(movers, causes, strict=True) if cause is Cause.CHOSEN}
    return [at for at, seat in enumerate(table.info.seats) if seat.missed_turns and at not in came]


def _play(table: Table, move: Move, cause: Cause) -> Table:
    match = table.running_match().play(move)
    # The engine's own spelling of the move, without any needless bend.
    table = table.logged(match, str(match.round.history[-1].move), cause)
    if match.is_over:
        return presence.finish(table, Finish.PLAYED_OUT)
    is_last_deal_over = table.info.is_last_deal and match.needs_deal
    # Level scores are settled by one more deal.
    if is_last_deal_over and match.scores.count(max(match.scores)) == 1:
        return presence.finish(table, Finish.TIME_LIMIT)
    if move is not Action.DRAW:
        table = table.with_new_turn()
    if match.round.legal_moves() == (Action.PASS,):
        return _play(table, Action.PASS, Cause.FORCED)
    return table

from random import Random

from bot.computer.levels import plain_move
from bot.engine.moves import Action, parse_move
from bot.engine.views import seat_view
from bot.storage.models import Cause, Status
from bot.tables import presence, turns
from bot.tables.table import Table
from tests.tables.steps import playing, refusal

LAY = parse_move("2-6 B")


def test_a_move_is_logged_and_starts_a_new_turn():
    before = playing()
    after = turns.person_moves(before, 2, LAY, before.position)
    assert after.log[1:] == (("2-6 B", Cause.CHOSEN),)
    assert after.info.turn_number == before.info.turn_number + 1


def test_whose_move_it_is():
    table = playing()
    assert refusal(turns.person_moves, table, 1, LAY, None) == "NOT_YOUR_TURN"
    assert refusal(turns.person_moves, table, 9, LAY, None) == "NOT_SEATED"
    assert refusal(turns.person_moves, table, 2, LAY, table.position - 1) == "OLD_BUTTON"
    assert refusal(turns.person_moves, presence.leave(table, 2), 2, LAY, None) == "AWAY"


def test_a_drawn_tile_that_cannot_be_laid_is_followed_by_a_pass():
    table = turns.person_moves(playing(), 2, Action.DRAW, None)
    assert table.log[1:] == (("draw", Cause.CHOSEN), ("pass", Cause.FORCED))


def test_a_computer_s_move_is_dropped_if_the_person_is_back_or_play_moved_on():
    table = playing()
    left = presence.leave(table, 2)
    assert turns.computer_moves(left, LAY, left.position).log[-1].cause is Cause.COMPUTER
    assert turns.computer_moves(left, LAY, left.position - 1) is left
    assert turns.computer_moves(table, LAY, table.position) is table


def test_three_missed_turns_in_a_row_give_the_seat_away():
    table = turns.time_out(playing().with_seat(1, missed_turns=2))
    assert table.log[-1].cause is Cause.TIMEOUT
    assert table.info.seats[1].away
    mended = turns.person_moves(playing().with_seat(1, missed_turns=2), 2, LAY, None)
    assert mended.info.seats[1].missed_turns == 0


def test_rounds_are_dealt_until_the_end_and_the_log_replays_to_the_same_match():
    table, chance = playing(target=60), Random(1)
    while table.on_turn:
        move = plain_move(seat_view(table.match, table.match.round.turn))
        table = turns.dealt(turns.person_moves(table, table.on_turn.user_id, move, None), chance)
    assert table.info.status is Status.FINISHED
    assert len(table.match.rounds) > 1
    assert Table.replayed(table.info, table.log) == table

from random import Random

import pytest

from bot.computer.levels import plain_move
from bot.engine.views import seat_view
from bot.storage.models import Finish, Status
from bot.tables import presence, scoring, turns
from bot.tables.table import Table
from tests.tables.steps import playing, refusal, start, waiting


@pytest.fixture
def table():
    return playing().amended(source="tournament:1:1:1", in_contest=True)


def moved(table):
    view = seat_view(table.match, table.match.round.turn)
    return turns.person_moves(table, table.on_turn.user_id, plain_move(view), None)


def without(table, *absent):
    """Those who are there move, and the others' time runs out, until the match is over."""
    while table.on_turn:
        table = turns.time_out(table) if table.on_turn.user_id in absent else moved(table)
    return table


def result(table):
    return scoring.result_of(table.info, table.match, table.log)


@pytest.mark.parametrize("absent", [1, 2])
def test_a_no_show_forfeits_unrated_at_the_second_missed_turn(table, absent):
    table = without(table, absent)
    assert table.info.finish is Finish.FORFEIT
    assert table.info.seats[absent - 1].missed_turns == 2
    assert [seat.won for seat in result(table).seats] == [absent != 1, absent != 2]
    assert not result(table).rated


def test_two_no_shows_both_lose(table):
    table = without(table, 1, 2)
    assert table.info.status is Status.DESERTED
    assert all(seat.away for seat in table.info.seats)


def test_someone_who_came_has_the_usual_three_turns(table):
    table = moved(table)
    while table.info.seats[1].missed_turns < 2:
        table = turns.time_out(table) if table.is_turn_of(2) else moved(table)
    assert table.info.status is Status.PLAYING
    assert not table.info.seats[1].away


def test_a_removed_player_forfeits_unrated_even_after_moving(table):
    table = presence.forfeit(moved(moved(table)), [0])
    assert result(table).seats[1].won
    assert not result(table).rated
    assert presence.forfeit(table, [1]) == table


def test_a_tournament_match_cannot_be_stopped_by_agreement(table):
    assert refusal(presence.vote_to_stop, table, 1, True) == "NEEDS_A_WINNER"


def test_after_the_time_limit_the_first_deal_that_leaves_a_leader_is_the_last():
    lengths = set()
    for seed in range(60):
        chance = Random(seed)
        table = presence.call_last_deal(turns.dealt(start(waiting(target=500), 1), chance))
        while table.on_turn:
            table = turns.dealt(moved(table), chance)
        scores, rounds = table.match.scores, table.match.rounds
        assert [each.outcome.points > 0 for each in rounds] == [False] * (len(rounds) - 1) + [True]
        assert [seat.won for seat in result(table).seats] == [s == max(scores) for s in scores]
        assert result(table).rated
        assert Table.replayed(table.info, table.log) == table
        lengths.add(len(rounds))
    assert lengths == {1, 2}

from dataclasses import replace

import pytest

from bot.engine.round import Ending, Outcome
from bot.engine.rules import Rules
from bot.storage.models import Cause, Entry, Pace, Seat, TableInfo, Venue
from bot.tables.scoring import result_of
from tests.games import finished_match

HERE, AWAY = Seat(1), Seat(2, away=True)
EASY, HARD = Seat(None, level="easy"), Seat(None, level="hard")


def chosen(match):
    return tuple(Entry(str(move), Cause.CHOSEN) for _, move in match.round.history)


def result(seats, scores, winners, **house_rules):
    rules = Rules(1, **house_rules)
    match = finished_match(0, len(seats), rules)
    last = replace(match.round, outcome=Outcome(Ending.OUT, winners, max(scores)))
    match = replace(match, rounds=(last,), scores=scores)
    return result_of(TableInfo(1, Venue(1, 1), rules, Pace.LIVE, seats), match, chosen(match))


@pytest.mark.parametrize(
    ("seats", "scores", "winners", "house_rules", "places", "won"),
    [
        ((HERE,) * 3, (0, 9, 0), (1,), {}, [2, 1, 2], [1]),
        ((HERE, AWAY, HERE), (0, 9, 5), (1,), {}, [2, 3, 1], [2]),
        ((AWAY, AWAY, HERE), (5, 9, 0), (1,), {}, [2, 2, 1], [2]),
        ((HERE, HERE), (0, 0), (), {"single_round": True}, [1, 1], []),
        # Going out wins a single round even if the loser holds only 0-0.
        ((HERE, HERE), (0, 0), (1,), {"single_round": True}, [2, 1], [1]),
        ((HERE, HERE, AWAY, HERE), (9, 0, 9, 0), (0, 2), {"teams": True}, [1, 2, 4, 2], [0]),
    ],
)
def test_places(seats, scores, winners, house_rules, places, won):
    outcomes = result(seats, scores, winners, **house_rules).seats
    assert [seat.place for seat in outcomes] == places
    assert [at for at, seat in enumerate(outcomes) if seat.won] == won


def test_boards_and_what_is_rated():
    assert result((HERE, AWAY), (9, 0), (0,))[:2] == ("people", True)
    assert result((HERE, HERE), (9, 0), (0,), two_sided=True)[:2] == ("people", False)
    assert result((HERE, HERE, EASY), (9, 0, 0), (0,))[:2] == ("people", False)
    assert result((HERE, HARD, EASY), (9, 0, 0), (0,))[:2] == ("hard", False)
    assert result((HERE, EASY, HARD, EASY), (9, 0, 9, 0), (0, 2), teams=True).board == "easy"


def test_a_ring_is_credited_to_whoever_closed_it():
    games = (finished_match(seed, 2, Rules(1)) for seed in range(2000))
    match = next(game for game in games if game.round.chain.is_ring)
    outcomes = result_of(
        TableInfo(1, Venue(1, 1), match.rules, Pace.LIVE, (HERE, HERE)), match, chosen(match)
    ).seats
    closer = match.round.history[-1].seat
    assert (outcomes[closer].rings, outcomes[1 - closer].rings) == (1, 0)

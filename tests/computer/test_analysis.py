from dataclasses import replace
from random import Random

import numpy as np
import pytest

from bot.computer.arena import play_match
from bot.computer.coaching.analysis import analyse
from bot.computer.coaching.coach import RatedMove, RatedRound, find_hint, rate_round
from bot.computer.coaching.prospects import score_chances, win_chances
from bot.computer.coaching.ratings import Analysis
from bot.computer.coaching.reasons import Reason, Why
from bot.computer.coaching.report import lesson_of, report_for
from bot.computer.student import Idea
from bot.engine.moves import Action, Lay
from bot.engine.record import replay
from bot.engine.rules import Rules
from bot.engine.views import public_view
from tests.computer.positions import choices, every_table, on_turn, with_hidden_tiles_shuffled
from tests.games import finished_match, positions

STANDARD = Rules(no_stalling=True)


@every_table
def test_every_legal_move_is_rated_from_the_seats_view_alone(players, rules):
    rng = Random(0)
    for match in rng.sample(choices(5, players, rules), 3):
        view, twin = on_turn(match), on_turn(with_hidden_tiles_shuffled(match, rng))
        analysis = analyse(view, 7, playouts=40)
        assert analysis == analyse(twin, 7, playouts=40)
        assert set(analysis.chances) == set(view.legal)
        assert all(
            0 <= chance <= 1 and analysis.cost(m) >= 0 for m, chance in analysis.chances.items()
        )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_going_out_for_the_match_is_certain(players):
    rules = Rules(single_round=True, no_stalling=True)
    ends = (finished_match(seed, players, rules) for seed in range(30))
    won = [match for match in ends if () in match.round.hands and match.round.outcome.points > 3]
    assert won
    for match in won[:5]:
        analysis = analyse(on_turn(match.positions(1)[-2]), 0)
        assert isinstance(analysis.best, Lay)
        assert analysis.chances[analysis.best] > 0.95


@pytest.mark.parametrize(("players", "teams"), [(2, False), (3, False), (4, False), (4, True)])
def test_the_chances_of_a_score_add_up_and_favour_the_leader(players, teams):
    needs = np.random.default_rng(0).integers(1, 101, (players, 200))
    sides = 2 if teams else players
    chances = win_chances(needs, teams=teams)[:sides]
    np.testing.assert_allclose(chances.sum(axis=0), 1)
    np.testing.assert_array_equal(chances.argmax(axis=0), needs[:sides].argmin(axis=0))
    np.testing.assert_allclose(win_chances([100] * players, teams=teams), 1 / sides)


def test_a_lead_is_worth_less_the_farther_the_target():
    start = public_view(next(positions(0)))
    views = (replace(start, scores=(60, 0), rules=Rules(target)) for target in (100, 500, 10**9))
    near, far, endless = (score_chances(view)[0] for view in views)
    assert near > far > endless > 0.5 == pytest.approx(endless, abs=0.001)


def test_a_move_is_rated_the_same_whatever_followed_it():
    match = finished_match(2, 3, STANDARD)
    whole, part = rate_round(match, 2, 0), rate_round(match.positions(2)[12], 2, 0)
    assert part.after is None
    assert part.moves == tuple(move for move in whole.moves if move.number <= 12) != ()


def test_a_report_adds_up_and_leaves_out_moves_made_for_the_player():
    match = finished_match(1, 2, Rules(30, no_stalling=True))
    rounds = [rate_round(match, number + 1, 0) for number in range(len(match.rounds))]
    report = report_for(rounds, (0,), 0)
    start, *changes, end = report.in_percent()
    assert (start, start + sum(changes), end) == (50, end, 100 * (0 in match.winners))
    assert changes[2] == pytest.approx(100 * report.luck, abs=1.5)
    assert report.others == pytest.approx(report_for(rounds, (1,), 1).cost)
    worst = report.costliest[0]
    assert worst.cost == max(m.cost for rated in rounds for m in rated.moves if m.seat == 0)

    excused = report_for(rounds, (0,), 0, unchosen={(worst.round, worst.number)})
    assert worst not in excused.costliest
    assert excused.choices == report.choices - 1
    assert excused.accuracy > report.accuracy


def rounds_costing(*costs):
    """A lost match, in which the first seat's choices cost so much each."""
    analyses = (Analysis({Action.DRAW: 0.5, Action.PASS: 0.5 - cost}, 0.02, 0.2) for cost in costs)
    moves = [
        RatedMove(1, at, 0, Action.PASS, each, Reason(Why.UNEXPLAINED) if cost else None)
        for at, (each, cost) in enumerate(zip(analyses, costs, strict=True), 1)
    ]
    return [RatedRound((0.5, 0.5), tuple(moves), (0.0, 1.0))]


def test_accuracy_is_never_shown_as_perfect_beside_a_mistake():
    clean, marred = (report_for(rounds_costing(*[0] * 300, cost), (0,), 0) for cost in (0, 0.4))
    assert (f"{clean.accuracy:.0%}", f"{marred.accuracy:.0%}") == ("100%", "99%")


def test_totals_past_a_hundred_are_kept_and_flagged():
    within, past = (report_for(rounds_costing(0.35, 0.35, cost), (0,), 0) for cost in (0.3, 0.35))
    assert past.in_percent() == (50, -105, 0, 55, 0)
    assert (within.passes_a_hundred, past.passes_a_hundred) == (False, True)


def test_a_hint_that_holds_back_names_the_best_tile():
    hints = [find_hint(on_turn(match), 0) for match in choices(4, 2, STANDARD)[:60]]
    held = [hint for hint in hints if not isinstance(hint.move, Lay)]
    assert held
    assert all(isinstance(hint.rival, Lay) and hint.reason for hint in held)


def test_a_hint_to_go_out_says_why():
    ends = (finished_match(seed, 2, Rules(1, no_stalling=True)) for seed in range(12))
    hints = [find_hint(on_turn(m.positions(1)[-2]), 0) for m in ends if () in m.rounds[0].hands]
    going_out = [hint for hint in hints if isinstance(hint.move, Lay)]
    assert going_out
    assert {hint.reason.why for hint in going_out} == {Why.GOES_OUT}


def test_someone_who_always_lays_is_told_so_once_and_learns_other_things_too():
    match = replay(play_match(["heaviest", "student"], 2, 1).record)
    rounds = [rate_round(match, number + 1, 0) for number in range(len(match.rounds))]
    mistakes = [move for rated in rounds for move in rated.moves if move.seat == 0 and move.reason]
    report = report_for(rounds, (0,), 0)
    assert sum(not isinstance(move.analysis.best, Lay) for move in mistakes) > 1
    assert sum(not isinstance(move.analysis.best, Lay) for move in report.costliest) == 1
    assert report.costliest[0] == max(mistakes, key=lambda move: move.cost)
    assert len({lesson_of(move, never_held_back=True) for move in report.costliest}) == 3
    assert not report_for(rounds, (1,), 1).never_held_back


def test_the_cards_take_other_ideas_before_a_second_of_one():
    (rated,) = rounds_costing(0.3, 0.2, 0.1, 0.05, 0.04)
    ideas = (None, Idea.ROOM, Idea.ROOM, None, Idea.SHED)
    moves = [
        move._replace(reason=Reason(Why.UNEXPLAINED, idea))
        for move, idea in zip(rated.moves, ideas, strict=True)
    ]
    report = report_for([rated._replace(moves=tuple(moves))], (0,), 0)
    assert [move.number for move in report.costliest] == [1, 2, 5]
    assert report.by_idea == pytest.approx({Idea.ROOM: 0.3, Idea.SHED: 0.04})


def test_the_account_of_someone_who_left_stops_at_their_last_choice():
    rounds, unchosen = rounds_costing(0.1, 0.2, 0.3), {(1, 3)}
    assert report_for(rounds, (0,), 0, unchosen).in_percent()[-1] == 0
    assert report_for(rounds, (0,), 0, unchosen, has_left=True).in_percent() == (50, -30, 0, 10, 30)

from dataclasses import replace
from functools import cache

import pytest

from bot.computer.baselines import legal_lays
from bot.computer.endgame import find_forced_win, solve
from bot.computer.levels import Level, choose_move
from bot.engine.moves import Lay
from bot.engine.rules import Rules
from tests.computer.positions import choices, on_turn


@cache
def true_points(current, seat, always_lays=False):
    """Plain minimax on the engine itself."""
    if outcome := current.outcome:
        return outcome.points if seat in outcome.winners else -outcome.points
    best = max if current.turn == seat else min
    moves = current.legal_moves()
    if always_lays and current.turn == seat:
        moves = [move for move in moves if isinstance(move, Lay)] or moves
    return best(true_points(timeless(current.play(move)), seat, always_lays) for move in moves)


def timeless(current):
    """Without the order of play, so that the cache sees when two lines meet."""
    return replace(current, history=(), chain=replace(current.chain, laid=()))


def points_after(match, move):
    return true_points(match.round.play(move), match.round.turn)


@pytest.fixture(scope="module", params=[False, True], ids=["release 1.0.0", "no stalling"])
def endgames(request):
    found = [
        match
        for seed in range(12)
        for match in choices(seed, rules=Rules(300, no_stalling=request.param), whim=0.3)
        if not match.round.stock and sum(map(len, match.round.hands)) <= 7
    ]
    assert any(match.round.drawn for match in found)
    assert any(match.round.idle_passes for match in found)
    return [replace(match, scores=(0, 0)) for match in found]


def test_the_solver_agrees_with_minimax_on_the_engine(endgames):
    wins = 0
    for match in endgames:
        view = on_turn(match)
        best = max(points_after(match, move) for move in view.legal)
        win = find_forced_win(view, list(view.legal))
        if best > 0:
            wins += 1
            assert win.points == points_after(match, win.move) == best
        else:
            assert win is None
    assert 10 < wins < len(endgames) - 10


def test_a_small_budget_finds_less_but_promises_nothing_false(endgames):
    views = list(map(on_turn, endgames))
    hurried = [find_forced_win(view, list(view.legal), budget=8) for view in views]
    assert hurried != [find_forced_win(view, list(view.legal)) for view in views]
    for match, win in zip(endgames, hurried, strict=True):
        assert win is None or points_after(match, win.move) >= win.points > 0


def test_every_move_is_solved_as_minimax_does(endgames):
    for match in endgames:
        view = on_turn(match)
        assert solve(view) == {move: points_after(match, move) for move in view.legal}
    assert any(solve(on_turn(match), budget=8) is None for match in endgames)


def test_a_win_promised_to_one_who_always_lays_needs_no_pass(endgames):
    differences = 0
    for match in endgames:
        view, seat = on_turn(match), match.round.turn
        lays = legal_lays(view)
        best = max(true_points(match.round.play(lay), seat, always_lays=True) for lay in lays)
        win = find_forced_win(view, lays, always_lays=True)
        assert (win.points if win else 0) == max(0, best)
        differences += win != find_forced_win(view, list(view.legal))
    assert differences


def test_the_expert_takes_every_forced_win(endgames):
    for match in endgames:
        if true_points(match.round, match.round.turn) > 0:
            assert points_after(match, choose_move(Level.EXPERT, on_turn(match), 0)) > 0


@pytest.mark.parametrize("players", [2, 3])
def test_nothing_is_claimed_while_tiles_are_hidden(players):
    for view in map(on_turn, choices(0, players, whim=0.5)):
        if players > 2 or view.public.stock_size:
            assert find_forced_win(view, list(view.legal)) is None

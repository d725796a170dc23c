from collections import Counter
from random import Random
from statistics import mean

import pytest

from bot.computer.arena import play_match
from bot.computer.baselines import any_tile, heaviest_tile, legal_lays
from bot.computer.levels import Level, choose_move, plain_move
from bot.computer.strategies import expert_move, hard_move
from bot.engine.match import Match
from bot.engine.moves import Action
from tests.computer.positions import (
    TABLES,
    choices,
    every_table,
    on_turn,
    with_hidden_tiles_shuffled,
)
from tests.games import positions, shuffled


@every_table
def test_every_level_plays_legally(players, rules):
    views = [on_turn(m) for m in positions(2, players, rules, whim=0.2) if not m.round.outcome]
    for seed, view in enumerate(Random(0).sample(views, min(3 if players > 2 else 12, len(views)))):
        assert plain_move(view) in view.legal
        for level in Level:
            assert choose_move(level, view, seed) in view.legal


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("players", [2, 4])
def test_hidden_tiles_do_not_change_the_move(level, players):
    rng = Random(0)
    for seed, match in enumerate(choices(3, players)[4:8]):
        twin = with_hidden_tiles_shuffled(match, rng)
        assert twin.round != match.round
        assert choose_move(level, on_turn(twin), seed) == choose_move(level, on_turn(match), seed)


def test_the_simple_players_lay_a_tile_whenever_they_can():
    for seed, view in enumerate(map(on_turn, choices(4))):
        most = max(lay.tile.pips for lay in legal_lays(view))
        assert plain_move(view).tile.pips == heaviest_tile(view, seed).tile.pips == most
        assert not isinstance(any_tile(view, seed), Action)
        for level in (Level.EASY, Level.MEDIUM, Level.HARD):
            assert not isinstance(choose_move(level, view, seed), Action)


def test_the_expert_holds_tiles_back_and_hard_never_does_in_a_group():
    assert any(isinstance(expert_move(on_turn(m), 0), Action) for m in choices(4))
    assert not any(isinstance(hard_move(on_turn(m), 0, 20), Action) for m in choices(4, 3)[:20])


def test_the_baselines_break_ties_at_random():
    view = next(view for view in map(on_turn, choices(4)) if len(view.legal) > 4)
    lays = legal_lays(view)
    heaviest = {lay for lay in lays if lay.tile.pips == plain_move(view).tile.pips}
    assert {any_tile(view, seed) for seed in range(99)} == set(lays)
    assert {heaviest_tile(view, seed) for seed in range(99)} == heaviest


@pytest.mark.parametrize(
    ("level", "matches", "least", "most"),
    [("easy", 50, 10, 24), ("medium", 16, 8, 15), ("hard", 5, 4, 5), ("expert", 4, 4, 4)],
)
def test_strength_against_heaviest(level, matches, least, most):
    results = [play_match([level, "heaviest"], 0, number + 1) for number in range(matches)]
    assert least <= sum(result.tallies[0].wins for result in results) <= most


@pytest.mark.parametrize(("table", "rounds"), [("4", 60), ("teams", 120), ("2-two-sided", 6)])
def test_the_experts_network_outscores_heaviest_at_other_tables(table, rounds):
    players, rules = TABLES[table]
    rng, totals = Random(0), Counter()
    for seed in range(rounds):
        match = Match.begin(players, rules, shuffled(rng))
        while not match.round.outcome:
            view = on_turn(match)
            is_expert = view.seat in rules.team_of(0)
            move = expert_move(view, seed, playouts=0) if is_expert else heaviest_tile(view, seed)
            match = match.play(move)
        totals.update(dict(enumerate(match.scores)))
    assert totals[0] > 1.2 * mean(totals[seat] for seat in totals if seat not in rules.team_of(0))

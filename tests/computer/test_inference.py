from dataclasses import replace
from random import Random

import numpy as np
import pytest

from bot.computer.baselines import heaviest_tile, lightest_tile
from bot.computer.board import unseen_tiles
from bot.computer.clues import gather_clues
from bot.computer.coaching.habits import guess_styles
from bot.computer.odds import GREEDY, WARY, guess_odds
from bot.computer.playouts import Style
from bot.engine.match import Match
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from tests.computer.positions import choices, every_duel, on_turn, view_after
from tests.games import shuffled


def odds_of(view, reading):
    rival = gather_clues(view.public)[1 - view.seat]
    return guess_odds(rival, view.public.stock_size, unseen_tiles(view), reading)


def chance(view, reading, tile):
    return odds_of(view, reading).rival[ALL_TILES.index(Tile.parse(tile))]


def test_a_double_above_the_opening_one_is_taken_to_be_in_the_stock():
    assert chance(view_after(), GREEDY, "6-6") < 0.02 < 0.3 < chance(view_after(), GREEDY, "4-4")


@pytest.mark.parametrize("reading", [WARY, GREEDY])
def test_a_draw_suggests_that_nothing_could_be_laid(reading):
    view = view_after("draw", "pass")
    assert chance(view, reading, "3-5") < chance(view, reading, "3-4") / 2


def test_only_the_greedy_reading_infers_from_a_light_tile():
    view = view_after("1-5 A")
    assert chance(view, GREEDY, "3-5") < 0.02
    assert chance(view, WARY, "3-5") == pytest.approx(chance(view, WARY, "3-4"))


def test_laying_a_tile_that_was_held_back_shows_a_draw_by_choice():
    honest = gather_clues(view_after("4-5 A").public)[1]
    sly = gather_clues(view_after("draw", "pass", "draw", "pass", "4-5 A").public)[1]
    assert not honest.draws_by_choice
    assert sly.draws_by_choice


@every_duel
def test_the_odds_fit_the_view_and_never_rule_out_the_truth(rules):
    for match in choices(1, 2, rules, whim=0.5):
        view, current = on_turn(match), match.round
        places = (current.hands[1 - view.seat], current.stock)
        hidden = [any(tile in place for place in places) for tile in ALL_TILES]
        for reading in (WARY, GREEDY):
            odds = odds_of(view, reading)
            np.testing.assert_allclose(odds.rival + odds.stock, hidden)
            for guess, place in zip(odds, places, strict=True):
                assert guess.sum() == pytest.approx(len(place), abs=0.5)
                assert all(guess[ALL_TILES.index(tile)] > 0 for tile in place)


def test_hands_shown_at_a_rounds_end_give_away_light_tiles_but_never_accuse_the_heaviest():
    rng, by_moves, by_hands = Random(0), 0, 0
    for _ in range(30):
        match = Match.begin(3, Rules(500, no_stalling=True), shuffled(rng))
        while not match.needs_deal:
            view = on_turn(match)
            match = match.play((heaviest_tile if view.seat else lightest_tile)(view, 0))
        view = on_turn(match.deal(shuffled(rng)))
        (past,) = view.earlier
        light, *heavy = gather_clues(view.public, past)
        assert not any(clues.lays_light_tiles or clues.draws_by_choice for clues in heavy)
        by_hands += light.lays_light_tiles
        by_moves += gather_clues(view.public, replace(past, hands=()))[0].lays_light_tiles
    assert by_moves < by_hands


def test_habits_are_learnt_from_earlier_rounds():
    players = {Style.HEAVIEST: heaviest_tile, Style.ALWAYS_LAYS: lightest_tile}
    rng = Random(0)
    match = Match.begin(3, Rules(500, no_stalling=True), shuffled(rng))
    while len(match.rounds) < 5:
        view = on_turn(match)
        move = players[view.seat](view, 0) if view.seat in players else rng.choice(view.legal)
        match = match.play(move)
        match = match.deal(shuffled(rng)) if match.needs_deal else match
    assert not match.round.history
    odds = guess_styles(on_turn(match))
    assert list(odds.argmax(axis=1)) == list(Style)
    assert odds[1:, Style.HEAVIEST].sum() == 0

"""The network is trained in a C simulator, which must show it the game that it will really play."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from bench.study import play_rounds
from bench.training.simulator import Setup, Simulator
from bot.computer.board import BENDS, Board
from bot.computer.features import describe_moves
from bot.computer.student import WORTH, student_move
from bot.engine.match import Match
from bot.engine.moves import Lay
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from tests.computer.positions import every_duel, on_turn
from tests.games import positions

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def from_bfloat16(bits):
    return (bits.astype(np.uint32) << 16).view(np.float32)


@every_duel
def test_the_simulator_agrees_with_the_engine_and_the_features(rules):
    target = 1 if rules.single_round else rules.target
    rules = replace(rules, no_stalling=True)
    setup = Setup(rules.two_sided, target, always_lay=2 * rules.must_lay)
    simulator = Simulator([setup], np.random.default_rng(0))
    for seed in range(2):
        game = list(positions(seed, 2, rules, whim=0.05 + 0.25 * seed))
        for match, following in zip(game, [*game[1:], None], strict=True):
            current, legal = match.round, match.round.legal_moves()
            scores = np.array([match.scores])
            if not current.history:
                simulator.deal(np.array([[ALL_TILES.index(tile) for tile in current.deal]]), scores)
            if current.outcome:
                assert simulator.ask() is None
                np.testing.assert_array_equal(simulator.scores(), scores)
            elif len(legal) > 1:
                rows = from_bfloat16(simulator.ask().features)
                expected = describe_moves(on_turn(match), always_lays=rules.must_lay)
                np.testing.assert_allclose(rows, expected, 0.005, 0.0001)
                simulator.answer(np.array([legal.index(following.round.history[-1].move)]))


def test_the_student_plays_the_same_in_c():
    deals, whims = np.random.default_rng(0).random((2, 60, 28)).argsort()
    for deal, whim, points in zip(deals, whims, play_rounds(deals, whims, WORTH), strict=True):
        match = Match.begin(2, Rules(no_stalling=True), tuple(ALL_TILES[at] for at in deal))
        while not match.round.outcome:
            view = on_turn(match)
            match = match.play(heaviest(view, whim) if view.seat else student_move(view))
        assert match.scores == tuple(points)


def heaviest(view, whims):
    def rank(lay):
        way = 2 * lay.side + BENDS.index(Board.of(view.public.chain).bend_of(lay))
        return lay.tile.pips, whims[(ALL_TILES.index(lay.tile) + 7 * way) % 28]

    return max((m for m in view.legal if isinstance(m, Lay)), key=rank, default=view.legal[0])

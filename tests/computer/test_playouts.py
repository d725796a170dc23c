from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from bot.computer.board import Board, each_tile, tile_set
from bot.computer.boards import DECLINE, way_of
from bot.computer.group_features import describe_choice
from bot.computer.playouts import Style
from bot.computer.search import describe_group_moves, lanes_of, play_out
from bot.computer.worlds import Worlds, sample_worlds
from bot.engine.moves import Lay
from bot.engine.tiles import ALL_TILES, Tile
from tests.computer.positions import TABLES, choices, every_table, on_turn, view_after
from tests.games import positions


def tiles_in(tiles):
    return tuple(ALL_TILES[tile] for tile in each_tile(int(tiles)))


def heaviest(players, worlds):
    return np.full((players, worlds), Style.HEAVIEST)


def endings(current):
    """The points, by seat, of each way in which laying the heaviest tile can finish the round."""
    if outcome := current.outcome:
        seats = range(len(current.hands))
        return {tuple(outcome.points * (seat in outcome.winners) for seat in seats)}
    legal = current.legal_moves()
    lays = [move for move in legal if isinstance(move, Lay)]
    heaviest = max((lay.tile.pips for lay in lays), default=None)
    moves = [lay for lay in lays if lay.tile.pips == heaviest] or legal
    return set().union(*(endings(current.play(move)) for move in moves))


@every_table
def test_playouts_end_as_the_engine_does(players, rules):
    rng, checked = np.random.default_rng(0), 0
    # Early in a round, a choice of bends gives the engine too many endings to list.
    laid_first = 16 if rules.two_sided else 4
    late = (m for seed in range(20) for m in choices(seed, players, rules, whim=0.2 + seed % 2 / 3))
    for match in (m for m in late if len(m.round.chain.laid) > laid_first):
        current, view = match.round, on_turn(match)
        hands = np.array([tile_set(hand) for hand in current.hands])
        stock = np.array([tile_set([tile]) for tile in current.stock], np.int64)
        truth = Worlds(
            hands[:, None].repeat(64, 1), stock[:, None].repeat(64, 1), heaviest(players, 64)
        )
        scored = play_out(view, view.legal, truth, rng).swapaxes(0, 1)
        for move, points in zip(view.legal, scored, strict=True):
            found, possible = set(map(tuple, points.T.tolist())), endings(current.play(move))
            assert found == possible if len(possible) <= 2 else found <= possible
        if (checked := checked + 1) == 20:
            break
    assert checked == 20


@every_table
def test_a_sampled_world_looks_the_same_to_the_player(players, rules):
    rng = np.random.default_rng(0)
    for match in choices(1, players, rules, whim=0.5)[:40]:
        view = on_turn(match)
        worlds = sample_worlds(view, np.tile(list(Style), (players, 1)), rng)
        for hands, stock in zip(worlds.hands.T, worlds.stock.T, strict=True):
            hands, stock = tuple(map(tiles_in, hands)), sum(map(tiles_in, stock), ())
            world = replace(match.round, hands=hands, stock=stock)
            assert on_turn(replace(match, rounds=(*match.rounds[:-1], world))) == view
            on_table = tuple(laid.tile for laid in world.chain.laid)
            assert sorted(sum(hands, stock + on_table)) == list(ALL_TILES)


def test_sampled_worlds_follow_the_clues_without_trusting_them():
    view = view_after("draw", "pass")
    rival = sample_worlds(view, heaviest(2, 5000), np.random.default_rng(0)).hands[1]
    declined, unrelated = (np.mean(rival & tile_set([Tile(3, high)]) > 0) for high in (5, 4))
    assert 0 < declined < unrelated / 10


@pytest.mark.parametrize("table", [name for name, (players, _) in TABLES.items() if players > 2])
def test_the_network_is_shown_the_same_in_a_playout_as_at_the_table(table):
    """A lane follows a real round, and is asked exactly where the engine offers a choice."""
    players, rules = TABLES[table]
    styles = np.full(players, Style.ALWAYS_LAYS if rules.must_lay else Style.FREE)
    for seed in range(4):
        game = [m for m in positions(seed, players, rules, whim=seed / 4) if len(m.rounds) == 1]
        steps = [(m, after) for m, after in pairwise(game) if len(m.round.legal_moves()) > 1]

        def follow(lanes, choice, steps=steps):
            match, after = steps.pop(0)
            view, board = on_turn(match), Board.of(match.round.chain)
            ways = [way_of(board, m) if isinstance(m, Lay) else DECLINE for m in view.legal]
            assert sorted(ways) == list(choice.moves.ways)
            at_table = describe_group_moves(view, styles)[np.argsort(ways)]
            np.testing.assert_allclose(describe_choice(lanes, choice), at_table, 1e-5)
            way = ways[view.legal.index(after.round.history[-1].move)]
            return np.flatnonzero(choice.moves.ways == way)

        dealt = game[0].round
        hands, stock = map(tile_set, dealt.hands), (tile_set([tile]) for tile in dealt.stock)
        truth = Worlds(*(np.array([list(each)]).T for each in (hands, stock, styles)))
        points = lanes_of(on_turn(game[0]), truth).play_out(
            dealt.turn, follow, np.random.default_rng(0)
        )
        assert not steps
        assert tuple(points[:, 0]) == game[-1].scores

from dataclasses import replace

import numpy as np

from bot.computer.board import each_tile, tile_set
from bot.computer.playouts import play_out
from bot.computer.worlds import Worlds, sample_worlds
from bot.engine.moves import Lay
from bot.engine.tiles import ALL_TILES, Tile
from tests.computer.positions import choices, every_table, on_turn, view_after


def tiles_in(tiles):
    return tuple(ALL_TILES[tile] for tile in each_tile(int(tiles)))


def endings(current):
    """The points, by seat, of each way in which laying the heaviest tile can finish the round."""
    if outcome := current.outcome:
        seats = range(len(current.hands))
        return {tuple(outcome.points * (seat in outcome.winners) for seat in seats)}
    legal = current.legal_moves()
    lays = [move for move in legal if isinstance(move, Lay)]
    heaviest = max((lay.tile for lay in lays), key=lambda tile: (tile.pips, tile), default=None)
    moves = [lay for lay in lays if lay.tile == heaviest] or legal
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
        truth = Worlds(hands[:, None].repeat(64, 1), stock[:, None].repeat(64, 1))
        for move, points in zip(view.legal, play_out(view, truth, rng).swapaxes(0, 1), strict=True):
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
        worlds = sample_worlds(view, 3, rng)
        for hands, stock in zip(worlds.hands.T, worlds.stock.T, strict=True):
            hands, stock = tuple(map(tiles_in, hands)), sum(map(tiles_in, stock), ())
            world = replace(match.round, hands=hands, stock=stock)
            assert on_turn(replace(match, rounds=(*match.rounds[:-1], world))) == view
            on_table = tuple(laid.tile for laid in world.chain.laid)
            assert sorted(sum(hands, stock + on_table)) == list(ALL_TILES)


def test_sampled_worlds_follow_the_clues_without_trusting_them():
    rival = sample_worlds(view_after("draw", "pass"), 5000, np.random.default_rng(0)).hands[1]
    declined, unrelated = (np.mean(rival & tile_set([Tile(3, high)]) > 0) for high in (5, 4))
    assert 0 < declined < unrelated / 10

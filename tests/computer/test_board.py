import pytest

from bot.computer.board import Board, tile_set
from bot.engine.chain import Chain
from bot.engine.lattice import Bend
from bot.engine.moves import Lay, Side
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from tests.games import positions


def shape(board):
    return board.shape


@pytest.mark.parametrize(("two_sided", "games"), [(False, 8), (True, 3)])
def test_the_board_agrees_with_the_engine_on_random_games(two_sided, games):
    rules = Rules(two_sided=two_sided)
    chains = {match.round.chain for seed in range(games) for match in positions(seed, 2, rules)}
    assert any(chain.is_ring for chain in chains)
    for chain in chains:
        board, lays = Board.of(chain), list(chain.lays(ALL_TILES))
        expected = [(ALL_TILES.index(lay.tile), shape(Board.of(chain.lay(lay)))) for lay in lays]
        found = [(tile, shape(after)) for tile, after in board.successors(tile_set(ALL_TILES))]
        assert sorted(found) == sorted(expected)
        assert [shape(board.after(lay)) for lay in lays] == [after for _, after in expected]
        assert board.playable == tile_set({lay.tile for lay in lays})


def test_the_longest_chain_does_not_meet_itself_on_the_wrapped_lattice():
    for first, second in ((Bend.LEFT, Bend.RIGHT), (Bend.RIGHT, Bend.LEFT)):
        chain = Chain.opened_with(Tile(0, 0))
        for bend in (first, second) * 15:
            chain = chain.lay(Lay(Tile(0, 0), Side.B, bend))
        assert Board.of(chain).shape[-1].bit_count() == len(chain.joints)

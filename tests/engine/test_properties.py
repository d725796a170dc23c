from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.errors import IllegalMoveError
from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Side
from bot.engine.record import replay, to_record
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES
from tests.games import positions

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@st.composite
def games(draw):
    players = draw(st.integers(2, 4))
    rules = Rules(
        target=draw(st.sampled_from([1, 30, 100])),
        teams=players == 4 and draw(st.booleans()),
        two_sided=draw(st.booleans()),
        single_round=draw(st.booleans()),
        must_lay=draw(st.booleans()),
        no_stalling=draw(st.booleans()),
    )
    whim = draw(st.sampled_from([0, 0.2, 0.9]))
    return positions(draw(st.integers(0, 2**32)), players, rules, whim)


@seeded
@given(games())
def test_the_28_tiles_are_conserved(game):
    for match in game:
        now = match.round
        held = [tile for hand in now.hands for tile in hand]
        assert sorted([*held, *now.stock, *(laid.tile for laid in now.chain.laid)]) == [*ALL_TILES]


@seeded
@given(games())
def test_every_round_ends(game):
    # 27 tiles laid, each after at most seven idle passes, 14 draws with their passes, 4 to block.
    longest = 27 * 8 + 14 * 2 + 4
    for match in game:
        assert len(match.round.history) <= longest
        assert bool(match.round.legal_moves()) == (match.round.outcome is None)
    assert match.is_over


@seeded
@given(games(), st.integers(1, 300))
def test_a_replay_equals_the_live_state(game, length):
    *_, (match, _) = zip(game, range(length), strict=False)
    assert replay(to_record(match)) == match


@settings(seeded, max_examples=15)
@given(games())
def test_exactly_the_listed_moves_are_accepted(game):
    every_move = [Lay(t, side, bend) for t in ALL_TILES for side in Side for bend in (None, *Bend)]
    for match, _ in zip(game, range(40), strict=False):
        accepted = set()
        for move in (*every_move, *Action):
            try:
                accepted.add(match.round.play(move).history[-1].move)
            except IllegalMoveError:
                continue
        assert accepted == set(match.round.legal_moves())

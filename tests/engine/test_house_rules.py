from collections import Counter

import pytest

from bot.engine.errors import Fault, IllegalMoveError
from bot.engine.match import Match
from bot.engine.moves import parse_move
from bot.engine.record import verdict
from bot.engine.round import Ending
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, count_pips
from tests.games import finished_match


def test_teams_score_only_the_losers_pips():
    seen = Counter()
    for seed in range(300):
        match = finished_match(seed, 4, Rules(teams=True, single_round=True))
        hands, (ending, winners, points) = match.round.hands, match.round.outcome
        odd, even = count_pips(hands[0] + hands[2]), count_pips(hands[1] + hands[3])
        if ending is Ending.OUT:
            odd_wins = () in (hands[0], hands[2])
            seen["out with more pips"] += (odd > even) == odd_wins
        elif odd == even:
            seen["tie"] += 1
            assert (winners, points, match.scores) == ((), 0, (0, 0, 0, 0))
            continue
        else:
            odd_wins = odd < even
            seen["blocked"] += 1
        assert match.scores == ((even, 0, even, 0) if odd_wins else (0, odd, 0, odd))
        assert verdict(match)["winners"] == ([1, 3] if odd_wins else [2, 4])
    assert all(seen[kind] for kind in ("out with more pips", "tie", "blocked"))


def test_a_two_sided_tile_takes_either_bend_but_must_name_one():
    # Dealt in order, seat 2 opens with 2-2 and seat 1 holds 0-2.
    match = Match.begin(2, Rules(two_sided=True), ALL_TILES)
    ends = {match.play(parse_move(f"0-2 B {bend}")).round.chain.ends for bend in ("left", "right")}
    assert len(ends) == 2
    with pytest.raises(IllegalMoveError) as refused:
        match.play(parse_move("0-2 B"))
    assert refused.value.fault is Fault.NEEDS_BEND


def test_a_single_round_is_won_below_the_target():
    match = finished_match(1, 2, Rules(500, single_round=True))
    assert len(match.rounds) == 1
    assert match.winners == match.round.outcome.winners != ()

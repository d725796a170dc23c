import re
from dataclasses import replace

from bench.drawing_cases import DEAD_END, chains
from bot.engine.round import Ending
from bot.engine.rules import Rules
from bot.engine.tiles import Tile, count_pips
from bot.engine.views import finished_rounds
from bot.i18n.translator import ENGLISH
from bot.wording import endings, scenes
from renderer.pictures import draw_round_end
from tests.games import finished_match
from tests.tables.steps import waiting

INFO = waiting().info
ROUNDS = [
    finished_rounds(finished_match(seed, 2, Rules(1, no_stalling=True)))[0] for seed in range(40)
]


def test_a_blocked_round_says_of_each_end_why_it_takes_no_tile():
    blocked = [each for each in ROUNDS if each.outcome.ending is Ending.NOTHING_FITS]
    blocked.append(replace(blocked[0], chain=chains(DEAD_END)[-1], hands=((), ())))
    reasons = set()
    for finished in blocked:
        found = re.findall(
            r"End ([AB]) (?:needs a (\d), and )?([^.]+)\.",
            endings.round_result(ENGLISH, INFO, finished),
        )
        assert [side for side, _, _ in found] == ["A", "B"]
        for _, number, why in found:
            is_left = any(int(number or -1) in tile for hand in finished.hands for tile in hand)
            assert is_left == (why == "none that is left fits there")
            reasons.add(why)
    assert len(reasons) == 3


def test_tiles_dealt_out_from_the_stock_are_marked_and_only_those():
    assert not any(each.dealt_out for each in ROUNDS if each.outcome.ending is Ending.OUT)
    finished = next(each for each in ROUNDS if each.dealt_out)
    draws = sum(move == "draw" for _, move in finished.history)
    assert len(finished.dealt_out) == 14 - draws
    assert "Dealt out from the stock" in endings.round_alt(ENGLISH, finished)
    scene = scenes.round_end(ENGLISH, finished, INFO.rules)
    assert draw_round_end(scene) != draw_round_end(scene._replace(dealt_out=scene.dealt_out[1:]))


def test_a_blocked_round_says_how_the_stock_changed_each_sides_count():
    for players, rules in ((2, Rules(1)), (3, Rules(1)), (4, Rules(1, teams=True))):
        info, seen = replace(waiting(players).info, rules=rules), set()
        for match in (finished_match(seed, players, rules) for seed in range(40)):
            if match.rounds[0].outcome.ending in (Ending.OUT, Ending.ALL_PASSED):
                continue
            *_, before, after = (each.round for each in match.positions(1))
            held = [count_pips(hand) for hand in before.hands]
            held[before.turn] -= after.history[-1].move.tile.pips
            teams = sorted({rules.team_of(seat) for seat in range(players)})
            counts = [
                (f"{sum(held[s] for s in team)} → " if before.stock else "")
                + str(sum(count_pips(after.hands[s]) for s in team))
                for team in teams
            ]
            line = endings.round_result(ENGLISH, info, finished_rounds(match)[0]).split("\n")[1]
            assert re.findall(r"P\d (\d+(?: → \d+)?)", line) == counts
            seen.add(bool(before.stock))
        assert True in seen


def test_one_pip():
    finished = replace(ROUNDS[0], hands=((Tile(0, 1),), ()))
    assert ": 1 pip\n" in endings.round_text(ENGLISH, INFO, finished)

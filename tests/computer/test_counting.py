"""What is counted from one seat's view is checked against the engine, which sees every tile."""

from bot.computer.arena import play_match
from bot.computer.counting import After, Outlook, blocking_moves, declined_by
from bot.computer.student import student_move
from bot.engine.moves import Lay
from bot.engine.round import Ending
from bot.engine.tiles import count_pips
from tests.computer.positions import choices, every_table, on_turn, view_after


@every_table
def test_a_block_and_its_count_are_foreseen(players, rules):
    blocks = 0
    for match in (each for seed in range(3) for each in choices(seed, players, rules)):
        view, ends = on_turn(match), {m: match.round.play(m) for m in match.round.legal_moves()}
        blocking = [m for m, r in ends.items() if r.outcome and r.outcome.ending is not Ending.OUT]
        assert blocking_moves(view) == blocking
        for move in blocking:
            count, hands = After(Outlook(view), move).count(), ends[move].hands
            kept = set(view.hand) - {move.tile if isinstance(move, Lay) else None}
            sizes = {t: sum(len(hands[s]) for s in t) for t in map(rules.team_of, range(players))}
            own = sizes.pop(rules.team_of(view.seat)) - len(kept)
            assert count[:3] == (count_pips(kept), own, min(sizes.values()))
            blocks += 1
    assert blocks or rules.two_sided or rules.single_round


def test_only_a_draw_or_a_pass_gives_numbers_away():
    assert not declined_by(view_after("1-5 A").public, 1).numbers
    public = view_after("1-5 A", "1-2 A", "draw", "pass").public
    assert (declined_by(public, 1).numbers, declined_by(public, 0).numbers) == ({2, 5}, set())


@every_table
def test_the_student_holds_back_only_in_a_duel(players, rules):
    views = [on_turn(match) for match in choices(0, players, rules)]
    moves = [student_move(view) for view in views]
    assert all(move in view.legal for move, view in zip(moves, views, strict=True))
    assert players == 2 or all(isinstance(move, Lay) for move in moves)


def test_partners_in_the_arena_win_together():
    for number in (1, 2):
        record, tallies = play_match(["student", "random"] * 2, 0, number, teams=True)
        assert record["rules"]["teams"]
        assert [tally.wins for tally in tallies] in ([1, 0, 1, 0], [0, 1, 0, 1])

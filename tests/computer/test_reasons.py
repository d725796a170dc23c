"""Each reason is checked against the engine itself, on pairs of moves from random games."""

from collections import Counter
from itertools import permutations

import pytest

from bot.computer.coaching.analysis import analyse
from bot.computer.coaching.reasons import Why, explain
from bot.computer.student import Idea, student_move
from bot.engine.moves import Action, Lay
from bot.engine.rules import Rules
from bot.engine.tiles import count_pips
from bot.i18n.translator import ENGLISH
from bot.puzzles.lesson import idea_positions
from bot.wording.reasons import fault_text, reason_text, sequel_lines
from tests.computer.positions import choices, on_turn


class After:
    def __init__(self, match, move):
        before = match.round
        self.round, self.move = before.play(move), move
        self.chain, self.tile = self.round.chain, move.tile if isinstance(move, Lay) else None
        self.hand = set(before.hands[before.turn]) - {self.tile}
        self.hidden = {*sum(before.hands, before.stock)} - set(before.hands[before.turn])
        self.replies, self.options = self.fitting(self.hidden), self.fitting(self.hand)
        self.blocks = bool(self.tile and self.round.outcome and self.hand)
        self.shed = self.tile.pips if self.tile else 0

    def fitting(self, tiles):
        return {lay.tile for lay in self.chain.lays(tiles)}

    def replies_that_stop(self, tiles):
        lays = self.chain.lays(self.hidden)
        return {x.tile for x in lays if not any(self.chain.lay(x).lays(tiles - {x.tile}))}

    @property
    def unanswered(self):
        return self.replies_that_stop(self.hand)

    def is_lighter(self):
        """In a duel that this move has blocked, with each hidden tile at the average."""
        theirs = len(self.round.hands[self.round.turn])
        own = len(self.hidden) - theirs
        return count_pips(self.hand) * len(self.hidden) < (theirs - own) * count_pips(self.hidden)


def passed_over(match, seat):
    """The tiles that fitted when this seat drew or passed."""
    game = match.positions(len(match.rounds))
    moves = zip(game, match.round.history, strict=False)
    chains = [at.round.chain for at, (mover, m) in moves if mover == seat and isinstance(m, Action)]
    return {lay.tile for chain in chains for lay in chain.lays(match.round.deal)}


def is_true(match, reason, good, bad):
    (why, _, n, m, tiles, side, number, _), tiles = reason, set(reason.tiles)
    is_duel, following = match.players == 2, (match.round.turn + 1) % match.players
    is_tighter = len(good.replies) == n < m == len(bad.replies)
    has_options = len(good.options) == n > m == len(bad.options)
    answers = len(good.unanswered) == n < m == len(bad.unanswered) and tiles == bad.unanswered

    def guards():
        return tiles and tiles <= bad.replies_that_stop(bad.hand | bad.hidden)

    def reads():
        declined = passed_over(match, following)
        counts = len(good.replies - declined) == n < m == len(bad.replies - declined)
        return counts and tiles and tiles == good.replies & declined

    checks = {
        Why.GOES_OUT: lambda: not good.hand,
        Why.UNEXPLAINED: lambda: True,
        Why.SHUTS_OUT: lambda: is_tighter and not n,
        Why.SHUTS_END: lambda: (
            tiles == good.replies and side not in {x.side for x in good.chain.lays(good.hidden)}
        ),
        Why.CURVES: lambda: (
            is_tighter
            and tiles == {x.move.tile for x in good.chain.placements(good.hidden)} - good.replies
        ),
        Why.SCARCE_NUMBER: lambda: is_tighter and good.chain.ends[side].number == number,
        Why.FEWER_REPLIES: lambda: is_tighter,
        Why.STAYS_SHUT: lambda: is_tighter and not n and not good.tile,
        Why.DRAWS_TIGHT: lambda: is_tighter and good.move is Action.DRAW,
        Why.PASSES_TIGHT: lambda: is_tighter and good.move is Action.PASS,
        Why.SAVES_LAST_TILE: lambda: not bad.hand and not good.tile,
        Why.SAVES_OPTIONS: lambda: has_options and not good.tile,
        Why.WAITS_IN_VAIN: lambda: len(good.replies) <= len(bad.replies) and n == len(good.hand),
        Why.BLOCKS: lambda: good.blocks and (not is_duel or good.is_lighter()),
        Why.CUTS_LOSS: lambda: good.blocks and not (is_duel and good.is_lighter()),
        Why.AVOIDS_BLOCK: lambda: bad.blocks > good.blocks and not (is_duel and bad.is_lighter()),
        Why.BLOCKS_LATER: lambda: bad.blocks > good.blocks and (not is_duel or bad.is_lighter()),
        Why.SHEDS_MORE: lambda: good.shed == n > m == bad.shed,
        Why.RACES: lambda: (good.shed, len(good.hand), bad.tile) == (n, m, None),
        Why.READS: reads,
        Why.ALWAYS_ANSWERS: lambda: answers and not n,
        Why.MORE_ANSWERS: lambda: answers,
        Why.MORE_OPTIONS: lambda: has_options,
        Why.GUARDS: guards,
        Why.WAITS_ON_GUARD: lambda: guards() and not good.tile,
    }
    return checks[why]()


SOLVED = {Why.FORCES_WIN: (9, -4), Why.WINS_MORE: (9, 4), Why.LOSES_LESS: (-4, -9)}


def test_every_reason_given_is_true_and_has_a_sentence():
    seen = Counter()
    for players, teams, seeds in ((2, False, 4), (4, True, 3)):
        rules = Rules(teams=teams, no_stalling=True)
        for match in (m for seed in range(seeds) for m in choices(seed, players, rules, seed / 6)):
            view = on_turn(match)
            for good, bad in permutations([After(match, move) for move in view.legal[-4:]], 2):
                reason = explain(view, good.move, bad.move)
                assert is_true(match, reason, good, bad), (reason, good.move, bad.move)
                told = [reason_text(ENGLISH, reason, good.move, bad.move)]
                told += [fault_text(ENGLISH, reason, bad.move), *sequel_lines(ENGLISH, reason)]
                assert "None" not in " ".join(told)
                for after, (move, sequel) in zip((good, bad), reason.sequels, strict=False):
                    assert (move, set(sequel.replies)) == (after.move, after.replies)
                    assert bool(sequel.block) == after.blocks
                seen[reason.why] += 1
    assert set(seen) == set(Why) - set(SOLVED)


def test_a_solved_endgame_is_explained_by_its_points():
    view = idea_positions(Idea.SHED)[0]
    good, bad = view.legal[:2]
    for why, (better, worse) in SOLVED.items():
        reason = explain(view, good, bad, {good: better, bad: worse})
        assert (reason.why, reason.n) == (why, abs(better))
        assert str(good) in reason_text(ENGLISH, reason, good, bad)


@pytest.mark.parametrize("idea", Idea)
def test_the_analysis_agrees_with_each_lesson(idea):
    for view in idea_positions(idea):
        analysis, best = analyse(view, 0), student_move(view)
        others = [move for move in view.legal if move != best]
        assert min(map(analysis.cost, others)) > 0.005
        assert idea in {explain(view, best, move).idea for move in others}

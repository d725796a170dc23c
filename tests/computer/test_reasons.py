"""Each reason is checked against the engine itself, on pairs of moves from random games."""

from collections import Counter
from itertools import permutations

from bot.computer.coaching.reasons import Why, explain
from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Side
from bot.engine.rules import Rules
from bot.engine.tiles import count_pips
from bot.i18n.translator import ENGLISH
from bot.wording.reasons import reason_text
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

    def fitting(self, tiles):
        return {lay.tile for lay in self.chain.lays(tiles)}

    def reserved(self):
        shared = {lay.side for lay in self.chain.lays(self.hidden)}
        return {lay.tile for lay in self.chain.lays(self.hand) if lay.side not in shared}

    def replies_that_stop(self, tiles):
        lays = self.chain.lays(self.hidden)
        return {x.tile for x in lays if not any(self.chain.lay(x).lays(tiles - {x.tile}))}

    def answered(self):
        return round(100 * (1 - len(self.replies_that_stop(self.hand)) / len(self.replies)))

    def room(self):
        return sum(self.chain.has_room(side, bend) for side in Side for bend in Bend)

    def shows(self, number):
        return number in (end.number for end in self.chain.ends)

    def holds(self, number):
        return any(number in tile for tile in self.hand)


def passed_over(match, seat):
    """The tiles that fitted when this seat drew or passed."""
    game = match.positions(len(match.rounds))
    moves = zip(game, match.round.history, strict=False)
    chains = [at.round.chain for at, (mover, m) in moves if mover == seat and isinstance(m, Action)]
    return {lay.tile for chain in chains for lay in chain.lays(match.round.deal)}


def is_true(match, reason, good, bad):
    (why, n, m, tile), turn = reason, match.round.turn
    checks = {
        Why.GOES_OUT: lambda: not good.hand,
        Why.SAVES_LAST_TILE: lambda: not bad.hand and not good.tile,
        Why.BLOCKS: lambda: good.blocks and n == count_pips(good.hand),
        Why.AVOIDS_BLOCK: lambda: bad.blocks > good.blocks and m == count_pips(bad.hand),
        Why.LEAVES_NOTHING: lambda: bad.replies and not good.replies,
        Why.SHUTS_NUMBER: lambda: good.shows(n) and not any(n in each for each in good.replies),
        Why.RESERVES: lambda: tile in good.reserved() and not bad.reserved(),
        Why.HOLDS_RESERVE: lambda: tile in good.reserved() and not bad.reserved(),
        Why.PASSED_OVER: lambda: good.replies <= passed_over(match, (turn + 1) % match.players),
        Why.HELPS_PARTNER: lambda: match.rules.teams and len(good.replies) >= n > m,
        Why.KEEPS_PLAYABLE: lambda: tile in good.options and not bad.options,
        Why.FEWER_REPLIES: lambda: len(good.replies) == n < m == len(bad.replies),
        Why.ALWAYS_ANSWERS: lambda: good.answered() == 100 > bad.answered(),
        Why.MORE_ANSWERS: lambda: good.answered() == n > m == bad.answered(),
        Why.SHEDS_DOUBLE: lambda: good.tile.is_double and good.tile != bad.tile,
        Why.SHEDS_PIPS: lambda: count_pips(good.hand) == n < m == count_pips(bad.hand),
        Why.MORE_OPTIONS: lambda: len(good.options) == n > m == len(bad.options),
        Why.KEEPS_NUMBER: lambda: good.holds(n) and not bad.holds(n),
        Why.LAYS_INSTEAD: lambda: good.tile and not bad.tile,
        Why.FORCES_LAY: lambda: good.round.idle_passes >= match.players,
        Why.TAKES_LAST: lambda: good.move is Action.DRAW and not good.round.stock,
        Why.KEEPS_TILE: lambda: not good.tile and tile == bad.tile,
        Why.MORE_ROOM: lambda: good.room() == n > m == bad.room(),
        Why.LESS_ROOM: lambda: good.room() == n < m == bad.room(),
        Why.OWN_NUMBER: lambda: good.shows(n) and good.holds(n),
        Why.UNEXPLAINED: lambda: True,
    }
    return checks[why]()


SOLVED = {Why.FORCES_WIN: (9, -4), Why.WINS_MORE: (9, 4), Why.LOSES_LESS: (-4, -9)}


def test_every_reason_given_is_true_and_has_a_sentence():
    seen = Counter()
    for players, teams, seeds in ((2, False, 2), (4, True, 3)):
        rules = Rules(teams=teams, no_stalling=True)
        for match in (m for seed in range(seeds) for m in choices(seed, players, rules, seed / 6)):
            view = on_turn(match)
            for good, bad in permutations([After(match, move) for move in view.legal[-4:]], 2):
                reason = explain(view, good.move, bad.move)
                assert is_true(match, reason, good, bad), (reason, good.move, bad.move)
                assert "None" not in reason_text(ENGLISH, reason, good.move, bad.move)
                seen[reason.why] += 1
    assert set(seen) == set(Why) - set(SOLVED)


def test_a_solved_endgame_is_explained_by_its_points():
    view = on_turn(choices(0)[0])
    good, bad = view.legal[:2]
    for why, (better, worse) in SOLVED.items():
        reason = explain(view, good, bad, {good: better, bad: worse})
        assert (reason.why, reason.n) == (why, abs(better))
        assert str(good) in reason_text(ENGLISH, reason, good, bad)

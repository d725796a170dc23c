"""A match: rounds played until someone reaches the target."""

from dataclasses import dataclass, replace
from itertools import accumulate

from bot.engine.errors import InvalidError
from bot.engine.moves import Move
from bot.engine.round import Round
from bot.engine.rules import HAND_SIZES, Rules
from bot.engine.tiles import Tile


@dataclass(frozen=True, slots=True)
class Match:
    rules: Rules
    rounds: tuple[Round, ...]
    # By seat. Partners each hold their team's score.
    scores: tuple[int, ...]

    @classmethod
    def begin(cls, players: int, rules: Rules, deal: tuple[Tile, ...]) -> "Match":
        if players not in HAND_SIZES:
            raise InvalidError(f"a match has 2, 3 or 4 players, not {players}")
        if rules.teams and players != 4:
            raise InvalidError(f"teams need 4 players, not {players}")
        return cls(rules, (Round.dealt(deal, players, rules),), (0,) * players)

    @property
    def players(self) -> int:
        return len(self.scores)

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def is_over(self) -> bool:
        if self.rules.single_round:
            return self.round.outcome is not None
        return max(self.scores) >= self.rules.target

    @property
    def winners(self) -> tuple[int, ...]:
        """Empty while the match runs, and after a single round that was tied."""
        outcome = self.round.outcome
        return tuple(sorted(outcome.winners)) if outcome and self.is_over else ()

    @property
    def needs_deal(self) -> bool:
        return self.round.outcome is not None and not self.is_over

    def play(self, move: Move) -> "Match":
        after = self.round.play(move)
        scores = self.scores
        if outcome := after.outcome:
            scores = tuple(
                score + (outcome.points if seat in outcome.winners else 0)
                for seat, score in enumerate(scores)
            )
        return Match(self.rules, (*self.rounds[:-1], after), scores)

    def positions(self, round_number: int) -> list["Match"]:
        """The match as it stood at that round's deal, counted from 1, and after each move of it."""
        *before, played = self.rounds[:round_number]
        outcomes = [each.outcome for each in before if each.outcome]
        scores = tuple(
            sum(outcome.points for outcome in outcomes if seat in outcome.winners)
            for seat in range(self.players)
        )
        dealt = Round.dealt(played.deal, self.players, self.rules)
        start = Match(self.rules, (*before, dealt), scores)
        return list(accumulate((move for _, move in played.history), Match.play, initial=start))

    def deal(self, tiles: tuple[Tile, ...]) -> "Match":
        if self.is_over:
            raise InvalidError("the match was already over")
        if not self.needs_deal:
            raise InvalidError("the round before it is not finished")
        return replace(self, rounds=(*self.rounds, Round.dealt(tiles, self.players, self.rules)))

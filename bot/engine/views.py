"""What may be seen. These types have no field that could hold another hand or the stock."""

from dataclasses import dataclass

from bot.engine.chain import Chain
from bot.engine.match import Match
from bot.engine.moves import Action, Move
from bot.engine.round import Hand, Outcome, Played
from bot.engine.rules import HAND_SIZES, Rules
from bot.engine.tiles import Tile

_ROUNDS_REMEMBERED = 4


@dataclass(frozen=True, slots=True)
class FinishedRound:
    """A round that is over, so its hands lie face up. `scores` are the totals after it."""

    number: int
    chain: Chain
    history: tuple[Played, ...]
    hands: tuple[Hand, ...]
    outcome: Outcome
    scores: tuple[int, ...]
    # What a blocked round added to the hands from the stock.
    dealt_out: Hand = ()


@dataclass(frozen=True, slots=True)
class PastRound:
    """A round as a spectator saw it played, and the hands that were then turned face up."""

    chain: Chain
    opener: int
    history: tuple[Played, ...]
    hands: tuple[Hand, ...]


@dataclass(frozen=True, slots=True)
class PublicView:
    """What a spectator knows. `turn` is None once the round is over."""

    rules: Rules
    round_number: int
    chain: Chain
    opener: int
    history: tuple[Played, ...]
    hand_sizes: tuple[int, ...]
    stock_size: int
    idle_passes: int
    turn: int | None
    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SeatView:
    """What one player knows. `drawn` and `legal` are empty off turn."""

    public: PublicView
    seat: int
    hand: Hand
    drawn: Tile | None
    legal: tuple[Move, ...]
    # The last few rounds, which show how the others like to play.
    earlier: tuple[PastRound, ...] = ()

    @property
    def playable_tiles(self) -> Hand:
        """The tiles that the player may try now, whether or not they match."""
        if not self.legal:
            return ()
        return (self.drawn,) if self.drawn else self.hand


def public_view(match: Match) -> PublicView:
    current = match.round
    return PublicView(
        rules=match.rules,
        round_number=len(match.rounds),
        chain=current.chain,
        opener=current.opener,
        history=current.history,
        hand_sizes=tuple(map(len, current.hands)),
        stock_size=len(current.stock),
        idle_passes=current.idle_passes,
        turn=None if current.outcome else current.turn,
        scores=match.scores,
    )


def seat_view(match: Match, seat: int) -> SeatView:
    public, current = public_view(match), match.round
    on_turn = public.turn == seat
    earlier = match.rounds[-1 - _ROUNDS_REMEMBERED : -1]
    return SeatView(
        public=public,
        seat=seat,
        hand=tuple(sorted(current.hands[seat])),
        drawn=current.drawn if on_turn else None,
        legal=current.legal_moves() if on_turn else (),
        earlier=tuple(
            PastRound(past.chain, past.opener, past.history, past.hands) for past in earlier
        ),
    )


def finished_rounds(match: Match) -> tuple[FinishedRound, ...]:
    finished = []
    scores = [0] * match.players
    for number, past in enumerate(match.rounds, 1):
        if past.outcome is None:
            break
        for seat in past.outcome.winners:
            scores[seat] += past.outcome.points
        hands = tuple(tuple(sorted(hand)) for hand in past.hands)
        draws = sum(move is Action.DRAW for _, move in past.history)
        undrawn = past.deal[HAND_SIZES[match.players] * match.players + draws :]
        outcome, dealt_out = past.outcome, () if past.stock else undrawn
        finished.append(
            FinishedRound(
                number, past.chain, past.history, hands, outcome, tuple(scores), dealt_out
            )
        )
    return tuple(finished)

"""What the public history of a round gives away about each hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bot.computer.board import HEAVIER, Board, Tiles, outranking, tile_set
from bot.engine.chain import Chain
from bot.engine.moves import Action, Lay
from bot.engine.rules import HAND_SIZES
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import PastRound, PublicView


class Slot(NamedTuple):
    """A face-down tile in a hand, and the tiles that it is unlikely to be.

    `declined` could have been laid when its owner drew or passed instead, and `outweighed` when
    its owner laid something lighter.
    """

    declined: Tiles = 0
    outweighed: Tiles = 0


@dataclass(slots=True)
class Clues:
    """One hand, oldest slot first, and whether its owner has been seen to defy such guesses."""

    slots: list[Slot]
    draws_by_choice: bool = False
    lays_light_tiles: bool = False

    def lacks(self) -> Tiles:
        """The tiles that the owner has passed over since the hand's newest tile came."""
        return self.slots[-1].declined if self.slots else 0

    def note_declined(self, playable: Tiles) -> None:
        self.slots = [Slot(declined | playable, outweighed) for declined, outweighed in self.slots]

    def note_laid(self, tile: Tile, playable: Tiles) -> None:
        laid = tile_set([tile])
        possible = [slot for slot in self.slots if not laid & slot.declined]
        likely = [slot for slot in possible if not laid & slot.outweighed]
        self.draws_by_choice |= not possible
        self.lays_light_tiles |= not likely
        # Older slots rule out more, so giving up the oldest that will do assumes the least.
        self.slots.remove((likely or possible or self.slots[-1:])[0])
        heavier = playable & HEAVIER[ALL_TILES.index(tile)]
        self.slots = [Slot(declined, outweighed | heavier) for declined, outweighed in self.slots]

    def note_shown(self, tiles: Iterable[Tile]) -> None:
        """A heavy tile left over at the end gives its owner away, as laying it would have."""
        # Slots are only a guess at which tile came when, too rough here to accuse of holding back.
        draws_by_choice = self.draws_by_choice
        for tile in tiles:
            self.note_laid(tile, playable=0)
        self.draws_by_choice = draws_by_choice


def gather_clues(public: PublicView, past: PastRound | None = None) -> list[Clues]:
    """The clues to each seat's hand, in this round or at the end of a past one."""
    players, seen = len(public.hand_sizes), past or public
    opening = seen.chain.laid[0].tile
    dealt = Slot(declined=outranking(opening))
    hands = [Clues([dealt] * HAND_SIZES[players]) for _ in range(players)]
    hands[seen.opener].slots.pop()
    board = Board.of(Chain.opened_with(opening, two_sided=public.rules.two_sided))
    has_drawn = False
    for seat, move in seen.history:
        clues = hands[seat]
        if isinstance(move, Lay):
            if has_drawn:
                clues.slots.pop()
            else:
                clues.note_laid(move.tile, board.playable)
            board = board.after(move)
        else:
            clues.note_declined(board.playable)
        has_drawn = move is Action.DRAW
        if has_drawn:
            clues.slots.append(Slot())
    for clues, shown in zip(hands, past.hands if past else (), strict=False):
        # Tiles dealt out from a blocked stock come last, and say nothing.
        clues.note_shown(shown[: len(clues.slots)])
    return hands

"""A short look ahead: what the next tile could do, and how the player could follow it."""

from typing import NamedTuple

from bot.computer.board import PIPS, Board, Tiles

_RUN_DEPTH = 3

TRAITS = 8


class Run(NamedTuple):
    """The best that a hand can do with lays that leave nobody else an answer.

    `length` is the most such lays in a row. `pips` is the most shed by a run that ends the round.
    """

    length: int = 0
    ends_round: bool = False
    pips: int = 0


def best_run(board: Board, hand: Tiles, unseen: Tiles, depth: int = _RUN_DEPTH) -> Run:
    best = Run()
    for tile, after in board.successors(hand):
        rest = hand ^ 1 << tile
        if not rest or not after.playable & (rest | unseen):
            sequel = Run(ends_round=True)
        elif after.playable & unseen:
            continue
        else:
            sequel = best_run(after, rest, unseen, depth - 1) if depth > 1 else Run()
        best = Run(
            length=max(best.length, sequel.length + 1),
            ends_round=best.ends_round or sequel.ends_round,
            pips=max(best.pips, sequel.pips + PIPS[tile] if sequel.ends_round else 0),
        )
    return best


def reply_traits(board: Board, reply: int, hand: Tiles, unseen: Tiles) -> list[float]:
    """What would follow if this unseen tile were laid, averaged over the ways to lay it."""
    unseen ^= 1 << reply
    ways = []
    for _, after in board.successors(1 << reply):
        answers = after.playable & hand
        blocks = not after.playable & (hand | unseen)
        run = best_run(after, hand, unseen)
        immediate = (1, PIPS[reply] / 8, blocks, not answers, answers.bit_count() / 3)
        ways.append((*immediate, run.length / 2, run.ends_round, run.pips / 10))
    return [sum(trait) / len(ways) for trait in zip(*ways, strict=True)]

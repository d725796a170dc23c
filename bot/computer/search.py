"""Tries moves in many guessed deals, and plays each round on to its end."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.computer.board import HEAVIER, Board, outranking, tile_set
from bot.computer.boards import DECLINE, Boards, Integers, Ways, way_of
from bot.computer.coaching.prospects import HORIZON, Chances, nearer_needs, win_chances
from bot.computer.group_features import describe_choice
from bot.computer.network import run_network
from bot.computer.playouts import Choice, Lanes, best_of_each
from bot.computer.worlds import Worlds, sample_worlds
from bot.engine.chain import Chain
from bot.engine.moves import Action, Lay, Move
from bot.engine.tiles import ALL_TILES
from bot.engine.views import PublicView, SeatView


def try_moves(
    view: SeatView, moves: Sequence[Move], styles: Integers, rng: np.random.Generator
) -> Chances:
    """The chance of winning the match after the round, by move and by world.

    `styles` has a row for each seat and a column for each world. All moves meet the same worlds.
    """
    points = play_out(view, moves, sample_worlds(view, styles, rng), rng)
    needs = np.reshape(nearer_needs(view.public), (-1, 1, 1)) - points
    return np.asarray(win_chances(needs, teams=view.public.rules.teams)[view.seat])


def play_out(
    view: SeatView, moves: Sequence[Move], worlds: Worlds, rng: np.random.Generator
) -> Integers:
    """The points scored in this round, by seat, by move and by world."""
    lanes = lanes_of(view, Worlds(*(np.tile(each, len(moves)) for each in worlds)))
    first = _ways(view, moves).repeat(worlds.hands.shape[1])
    points = lanes.play_out(view.seat, _choose_by_network, rng, first)
    return points.reshape(len(worlds.hands), len(moves), -1)


def describe_group_moves(view: SeatView, styles: Integers) -> NDArray[np.float32]:
    """One row for each of `view.legal`, given one style for each seat."""
    # Any world will do, as the features read nothing that is hidden.
    lanes = lanes_of(view, sample_worlds(view, styles[:, None], np.random.default_rng(0)))
    ways = _ways(view, view.legal)
    moves = Ways(np.zeros_like(ways), ways)
    return describe_choice(lanes, Choice(view.seat, moves, np.array([len(ways)])))


def _choose_by_network(lanes: Lanes, choice: Choice) -> Integers:
    return best_of_each(run_network("group", describe_choice(lanes, choice)), choice.counts)


def _ways(view: SeatView, moves: Sequence[Move]) -> Integers:
    board = Board.of(view.public.chain)
    return np.array([way_of(board, move) if isinstance(move, Lay) else DECLINE for move in moves])


def lanes_of(view: SeatView, worlds: Worlds) -> Lanes:
    public, count = view.public, worlds.hands.shape[1]
    lacks, declined, outweighed = _passed_over(public)[..., None].repeat(count, axis=2)
    return Lanes(
        rules=public.rules,
        boards=Boards.of([Board.of(public.chain)], np.zeros(count, np.int64)),
        hands=worlds.hands,
        stock=worlds.stock,
        needs=np.minimum(nearer_needs(public), HORIZON)[:, None].repeat(count, axis=1),
        styles=worlds.styles,
        lacks=lacks,
        declined=declined,
        outweighed=outweighed,
        drawn=np.full(count, tile_set([view.drawn] if view.drawn else [])),
        idle_passes=np.full(count, public.idle_passes),
    )


def _passed_over(public: PublicView) -> Integers:
    """The `lacks`, `declined` and `outweighed` that lanes would have kept since the deal."""
    opening = public.chain.laid[0].tile
    sets = np.zeros((3, len(public.hand_sizes)), np.int64)
    lacks, declined, outweighed = sets
    lacks[:] = declined[:] = outranking(opening)
    board = Board.of(Chain.opened_with(opening, two_sided=public.rules.two_sided))
    has_drawn = False
    for seat, move in public.history:
        if isinstance(move, Lay):
            heavier = board.playable & HEAVIER[ALL_TILES.index(move.tile)]
            outweighed[seat] |= 0 if has_drawn else heavier
            board = board.after(move)
        else:
            lacks[seat] = board.playable | (0 if has_drawn else lacks[seat])
            declined[seat] |= board.playable
        has_drawn = move is Action.DRAW
    return sets

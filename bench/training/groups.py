"""Matches of three and four players, played in the bot's own lanes."""

from typing import NamedTuple

import numpy as np
import torch
from numpy import bitwise_count as count

from bench.training.league import Decide, Question, Results
from bot.computer.board import DOUBLES, SHOWING, Board, outranking
from bot.computer.boards import Boards, pips_in
from bot.computer.group_features import describe_choice
from bot.computer.playouts import Choice, Lanes, Style
from bot.engine.chain import Chain
from bot.engine.round import opening_rank
from bot.engine.rules import HAND_SIZES, MAX_PLAYERS, Rules
from bot.engine.tiles import ALL_TILES

SECRETS = 40

_RANKS = np.array([sorted(ALL_TILES, key=opening_rank).index(tile) for tile in ALL_TILES])
_OUTRANKING = np.array([outranking(tile) for tile in ALL_TILES])
_SHOWING = np.array(SHOWING)[:, None, None]
# The share of matches that one round decides.
_SINGLE_ROUNDS = 0.03


class Group(NamedTuple):
    """Tables that share their rules. `styles` says how many tables seat each company."""

    rules: Rules
    styles: dict[tuple[Style, ...], int]


class GroupLeague:
    """Matches that go on for ever: as one ends, the next begins with the same company."""

    def __init__(self, group: Group, rng: np.random.Generator) -> None:
        self._rules, self._rng = group.rules, rng
        self.styles = np.repeat(list(group.styles), list(group.styles.values()), axis=0).T
        self._targets = np.where(rng.random(self.styles.shape[1]) < _SINGLE_ROUNDS, 1, 100)
        self._needs = np.broadcast_to(self._targets, self.styles.shape)
        openings = (Chain.opened_with(tile, two_sided=group.rules.two_sided) for tile in ALL_TILES)
        self._openings = [Board.of(chain) for chain in openings]

    def play_round(self, decide: Decide) -> Results:
        lanes, seats = self._deal()

        def choose(lanes: Lanes, choice: Choice) -> np.ndarray:
            firsts = choice.counts.cumsum() - choice.counts
            games = choice.moves.columns[firsts]
            question = Question(
                torch.from_numpy(describe_choice(lanes, choice)).bfloat16().contiguous(),
                torch.from_numpy(_secrets(lanes, choice)).bfloat16(),
                torch.from_numpy(choice.counts),
                torch.from_numpy(games * MAX_PLAYERS + seats[choice.seat, games]),
            )
            return firsts + decide(question).numpy()

        points = np.empty_like(seats)
        np.put_along_axis(points, seats, lanes.play_out(0, choose, self._rng), axis=0)
        before, after = self._needs, self._needs - points
        self._needs = np.where((after <= 0).any(axis=0), self._targets, after)
        return Results(before, after, self.styles != Style.HEAVIEST, self._rules.teams)

    def _deal(self) -> tuple[Lanes, np.ndarray]:
        """Lanes turned so that their first seat is on turn, and the true seat of each of theirs."""
        players, tables = self.styles.shape
        size, columns = HAND_SIZES[players], np.arange(tables)
        deals = self._rng.permuted(np.tile(np.arange(len(ALL_TILES)), (tables, 1)), axis=1).T
        places = _RANKS[deals[: players * size]].argmax(axis=0)
        openings = deals[places, columns]
        seats = (places // size + 1 + np.arange(players)[:, None]) % players
        hands = (1 << deals[: players * size]).reshape(players, size, -1).sum(axis=1)
        lacks = np.tile(_OUTRANKING[openings], (players, 1))
        lanes = Lanes(
            rules=self._rules,
            boards=Boards.of(self._openings, openings),
            hands=hands[seats, columns] & ~(1 << openings),
            stock=1 << deals[players * size :],
            needs=self._needs[seats, columns],
            styles=self.styles[seats, columns],
            lacks=lacks,
            declined=lacks.copy(),
            outweighed=np.zeros_like(lacks),
            drawn=np.zeros_like(columns),
            idle_passes=np.zeros_like(columns),
        )
        return lanes, seats


def _secrets(lanes: Lanes, choice: Choice) -> np.ndarray:
    """The other hands and the next tile of the stock, which only the critic is shown."""
    at = choice.moves.columns
    playable = np.bitwise_or.reduce(lanes.boards.after(choice.moves).fits())
    hands = lanes.hands[(choice.seat + np.array([1, 2, -1])) % len(lanes.hands)].take(at, axis=1)
    sizes = lanes.stock_sizes[at]
    top = lanes.stock[-sizes, at] * (sizes > 0)
    rows = [
        *count(hands & _SHOWING),
        count(hands & playable),
        hands & playable == 0,
        count(hands & DOUBLES),
        pips_in(hands) / 15,
        pips_in(hands & playable) / 10,
        [top & playable > 0, pips_in(top) / 6, top & DOUBLES > 0, top > 0],
    ]
    return np.concatenate(rows, dtype=np.float32).T

"""Knockout: a fixed bracket, in which the top seeds get the byes and meet last."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.features.tournaments.pairing.pairings import NOBODY, Pairing, last_round


def rounds(players: int) -> int:
    return (players - 1).bit_length()


def bracket(players: int) -> list[int]:
    """The seeds from top to bottom. Those past `players` are empty slots."""
    order = [1]
    for _ in range(rounds(players)):
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    return order


def slots(players: int, played: Sequence[Pairing], number: int) -> list[int]:
    """Who has reached each slot of a round so far. Two neighbours make a board."""
    if number == 1:
        return [seed if seed <= players else NOBODY for seed in bracket(players)]
    winners = {each.board: each.winner for each in played if each.round == number - 1}
    count = 2 ** (rounds(players) - number + 1)
    return [winners.get(board) or NOBODY for board in range(1, count + 1)]


def next_round(players: int, active: Collection[int], played: Sequence[Pairing]) -> list[Pairing]:
    """Empty when the tournament is over. Whoever has withdrawn leaves their opponent a bye."""
    number = last_round(played) + 1
    if number > rounds(players):
        return []
    here = [seed if seed in active else NOBODY for seed in slots(players, played, number)]
    boards = enumerate(zip(here[::2], here[1::2], strict=True), 1)
    return [Pairing.of(number, board, *pair) for board, pair in boards if any(pair)]


def places(players: int, _active: Collection[int], played: Sequence[Pairing]) -> dict[int, int]:
    """Those who went out in the same round share a place."""
    wins = Counter(pairing.winner for pairing in played)
    short_by = {seed: rounds(players) - wins[seed] for seed in range(1, players + 1)}
    return {seed: 2 ** (short - 1) + 1 if short else 1 for seed, short in short_by.items()}

"""Swiss: everyone plays every round, against someone with as many wins."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from bot.features.tournaments.pairing.pairings import NOBODY, Pairing, last_round, standings

# Each cost outweighs the greatest possible sum of all those below it.
_REPEAT, _SECOND_BYE, _LEADER_APART, _UNEVEN = 10**16, 10**13, 10**10, 10**6


def rounds(players: int) -> int:
    """Enough to leave at most one unbeaten, if nobody withdraws. Three or four all meet."""
    return max(3, (players - 1).bit_length())


def next_round(players: int, active: Collection[int], played: Sequence[Pairing]) -> list[Pairing]:
    """The cheapest pairing of the whole field. Empty when the tournament is over."""
    number = last_round(played) + 1
    if number > rounds(players) or len(active) < 2:
        return []
    wins = Counter(pairing.winner for pairing in played if pairing.winner)
    order = sorted(active, key=lambda seed: (-wins[seed], seed))
    group_sizes = Counter(wins[seed] for seed in order)
    met = Counter(frozenset(pairing.players) for pairing in played)
    order += [NOBODY] * (len(order) % 2)

    def cost(upper: int, lower: int) -> int:
        one, other = order[upper], order[lower]
        # The unbeaten meet each other, or two of them could end so.
        is_apart = wins[one] == number - 1 and (other == NOBODY or wins[other] < wins[one])
        apart = _LEADER_APART * is_apart
        if other == NOBODY:
            # A bye goes to the lowest who has had none, and that outweighs a tidy pairing.
            byes, height = met[frozenset([one])], lower - upper
            return _SECOND_BYE * byes + apart + _UNEVEN * (wins[one] + 1) ** 2 + 1000 * height
        gap = wins[one] - wins[other]
        # Among equals, the upper half meets the lower half. Otherwise neighbours meet.
        ideal = 1 if gap else group_sizes[wins[one]] // 2
        repeats = met[frozenset([one, other])]
        return _REPEAT * repeats + apart + _UNEVEN * gap**2 + abs(lower - upper - ideal)

    meetings = combinations(range(len(order)), 2)
    matching = _heaviest_matching([(*pair, number * _REPEAT - cost(*pair)) for pair in meetings])
    pairs = [(order[upper], order[lower]) for upper, lower in sorted(map(sorted, matching))]
    pairs.sort(key=lambda pair: NOBODY in pair)
    return [Pairing.of(number, board, *pair) for board, pair in enumerate(pairs, 1)]


def _heaviest_matching(edges: list[tuple[int, int, int]]) -> set[tuple[int, int]]:
    # Imported here, as most runs of the bot never pair anyone.
    try:
        import rustworkx
    except ModuleNotFoundError:
        # On Windows for ARM.
        import networkx

        plain = networkx.Graph()
        plain.add_weighted_edges_from(edges)
        return set(networkx.max_weight_matching(plain, maxcardinality=True))
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    return rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)


def late_pairings(active: Collection[int], played: Sequence[Pairing]) -> list[Pairing]:
    """In the first round, a late entrant meets whoever has the bye, or else the next to come."""
    paired = {seed for pairing in played for seed in pairing.players}
    waiting = sorted(seed for seed in active if seed not in paired)
    byes = [pairing for pairing in played if pairing.is_bye and pairing.first in active]
    found = [Pairing.of(1, bye.board, bye.first, waiting.pop(0)) for bye in byes if waiting]
    pairs = enumerate(zip(waiting[::2], waiting[1::2], strict=False), len(played) + 1)
    return found + [Pairing.of(1, board, *pair) for board, pair in pairs]


def places(players: int, active: Collection[int], played: Sequence[Pairing]) -> dict[int, int]:
    """Those who stayed to the end come first, and only one of them can be the champion."""
    order = sorted((row.seed for row in standings(players, played)), key=lambda s: s not in active)
    return {seed: place for place, seed in enumerate(order, 1 if active else 2)}

"""Scenes for the drawing benchmark, the contact sheet and the picture tests."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from bot.engine.chain import Chain
from bot.engine.lattice import Bend
from bot.engine.match import Match
from bot.engine.moves import Lay, Side, parse_move
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from bot.ui import scenes
from renderer import pictures
from renderer.scene import Board, HandScene, RoundEndScene, SeatScore, ShownHand, Strip, TableScene

# Chains from random play: the opening tile, then the moves.
MIDGAME = "4-4, 4-5 B, 2-5 B, 2-4 B, 3-4 B, 3-3 B right, 1-3 B, 1-6 B, 0-6 B"
NEARLY_A_RING = "6-6, 3-6 A, 3-5 A, 5-5 A left, 0-6 B, 4-5 A, 0-3 B, 4-4 A right"
RING = (
    "3-3, 3-5 A, 1-5 A, 1-2 A, 3-4 B, 0-2 A, 0-4 B, 0-0 A left, 0-3 B, 3-6 B, 2-6 B, 2-2 B left, "
    "2-4 B, 4-5 B, 0-5 A"
)
DEAD_END = (
    "2-2, 2-3 A, 2-4 B, 1-4 B, 1-2 B, 0-3 A, 2-6 B, 0-5 A, 1-5 A, 0-1 A, 0-6 B, 0-0 B left, "
    "0-4 A, 3-4 A, 3-6 A"
)
TALL = (
    "4-4, 4-6 B, 4-5 A, 5-6 B, 3-5 B, 1-5 A, 1-2 A, 0-2 A, 0-1 A, 1-1 A right, 3-4 B, 0-4 B, "
    "0-0 B right, 0-6 B, 2-6 B, 2-2 B left, 2-3 B, 0-3 B, 0-5 B, 2-5 B, 2-4 B, 1-4 B, 1-3 B, 3-6 B"
)
WIDE = (
    "4-4, 4-6 B, 1-6 B, 1-3 B, 0-3 B, 0-4 B, 3-4 B, 3-5 B, 4-5 B, 1-4 B, 1-2 B, 2-3 B, 3-3 B left, "
    "3-6 B, 0-6 B, 0-5 B, 2-5 B, 0-2 B, 0-0 B right, 0-1 B, 1-1 B left, 1-5 B, 5-5 B left, 5-6 B"
)
# Neighbouring digits name each of the 28 tiles once.
_EVERY_TILE = "00112233445566024613503625140"

TWO_SEATS = Strip((SeatScore(1, 46, 5, on_turn=True), SeatScore(2, 69, 3)), 9, 7, 100)
FOUR_SEATS = Strip(
    (SeatScore(1, 0, 1), SeatScore(2, 188, 12), SeatScore(3, 57, 4, True), SeatScore(4, 9, 3)),
    stock=0,
    round_number=12,
    target=250,
)
TEAMS = Strip(
    tuple(SeatScore(n, (62, 35)[n % 2], n + 1, n == 2, team=2 - n % 2) for n in (1, 2, 3, 4)),
    stock=4,
    round_number=1,
    target=None,
)


def played(seed: int, players: int) -> Iterator[Match]:
    """Every position of a whole match in which players lay a random tile whenever they can."""
    rng = random.Random(seed)

    def deal() -> tuple[Tile, ...]:
        return tuple(rng.sample(ALL_TILES, len(ALL_TILES)))

    match = Match.begin(players, Rules(), deal())
    yield match
    while not match.is_over:
        if match.needs_deal:
            match = match.deal(deal())
        else:
            legal = match.round.legal_moves()
            match = match.play(rng.choice([m for m in legal if isinstance(m, Lay)] or legal))
        yield match


def chains(moves: str, *, two_sided: bool = False) -> list[Chain]:
    """The chain after each tile."""
    opening, *lays = moves.split(", ")
    grown = [Chain.opened_with(Tile.parse(opening), two_sided=two_sided)]
    for move in map(parse_move, lays):
        assert isinstance(move, Lay)
        grown.append(grown[-1].lay(move))
    return grown


def growth(moves: str) -> list[Board]:
    return [scenes.board(chain) for chain in chains(moves)]


def snake(bends: str) -> list[Board]:
    """Two-sided tiles laid at end B after the opening one, bending as told: "LRRL"."""
    numbers = [int(digit) for digit in _EVERY_TILE]
    grown = [Chain.opened_with(Tile(0, 0), two_sided=True)]
    for near, far, bend in zip(numbers[1:], numbers[2:], bends, strict=False):
        move = Lay(Tile.of(near, far), Side.B, Bend.LEFT if bend == "L" else Bend.RIGHT)
        grown.append(grown[-1].lay(move))
    return [scenes.board(chain) for chain in grown]


def tiles(names: str) -> tuple[Tile, ...]:
    return tuple(map(Tile.parse, names.split()))


def turn(chain: Chain, hand: tuple[Tile, ...], drawn: Tile | None = None) -> HandScene:
    ghosts = scenes.ghosts(chain, [drawn] if drawn else hand)
    mine, theirs = TWO_SEATS.seats
    stock = max(0, len(unplayed(chain)) - len(hand) - theirs.tiles)
    strip = TWO_SEATS._replace(seats=(mine._replace(tiles=len(hand)), theirs), stock=stock)
    return HandScene(scenes.board(chain), hand, ghosts, drawn, strip, seat=1)


def unplayed(chain: Chain) -> tuple[Tile, ...]:
    return tuple(sorted(set(ALL_TILES) - {laid.tile for laid in chain.laid}))


def round_end(moves: str, sizes: tuple[int, ...], winners: tuple[int, ...]) -> RoundEndScene:
    """Hands of these sizes from the tiles left over. Two winners make it a team match."""
    chain = chains(moves)[-1]
    left = iter(unplayed(chain))
    held = {seat: tuple(next(left) for _ in range(size)) for seat, size in enumerate(sizes, 1)}
    points = sum(tile.pips for seat in held if seat not in winners for tile in held[seat])
    hands = []
    for seat, hand in held.items():
        gained = points if seat in winners else 0
        team = 2 - seat % 2 if len(winners) == 2 else 0
        score = SeatScore(seat, 14 * (team or seat) + gained, len(hand), team=team)
        hands.append(ShownHand(score, hand, seat in winners, gained))
    return RoundEndScene(scenes.board(chain), tuple(hands), round_number=3)


def ratings(matches: int) -> list[tuple[float, float]]:
    rng = random.Random(matches)
    walk = accumulate(rng.uniform(-40, 42) / (n + 1) ** 0.3 for n in range(matches))
    return [(1.78e9 + 30_000 * n, 1000 + gain) for n, gain in enumerate(walk)]


def hard_cases() -> dict[str, Callable[[], bytes]]:
    """By name, a function that draws each picture."""
    midgame, nearly = chains(MIDGAME)[-1], chains(NEARLY_A_RING)[-1]
    young, two_sided = chains(MIDGAME)[2], chains("2-5", two_sided=True)[-1]
    tables = {
        "opening": TableScene(growth("6-6")[-1], TWO_SEATS),
        "midgame": TableScene(scenes.board(midgame), FOUR_SEATS),
        "dead-end": TableScene(growth(DEAD_END)[-1], TEAMS),
        "ring": TableScene(growth(RING)[-1], TWO_SEATS),
        "ends-side-by-side": TableScene(growth("2-2, 2-5 B")[-1]),
        "tall": TableScene(growth(TALL)[-1], TWO_SEATS),
        "wide": TableScene(growth(WIDE)[-1], FOUR_SEATS),
        "diagonal-28": TableScene(snake("LR" * 14)[-1], TWO_SEATS),
    }
    puzzle = turn(nearly, tiles("0-4 1-3 3-4 4-6"))._replace(strip=None, seat=None)
    hands = {
        "hand": turn(midgame, tiles("0-0 0-2 1-1 1-4 2-6 3-5 5-6")),
        "hand-drawn": turn(midgame, tiles("0-3 1-2 2-2 5-5"), drawn=Tile(0, 3)),
        "hand-waiting": turn(midgame, tiles("0-3 1-2 2-2"))._replace(ghosts=(), seat=2),
        "hand-long-chain": turn(chains(TALL)[-1], unplayed(chains(TALL)[-1])),
        "hand-21-tiles": turn(young, unplayed(young)[:21]),
        "hand-24-ghosts": turn(two_sided, tuple(t for t in unplayed(two_sided) if {2, 5} & {*t})),
        "puzzle": puzzle,
        "puzzle-solved": HandScene(growth(RING)[-1], ()),
    }
    round_ends = {
        "round-end": round_end(MIDGAME, (3, 0, 4), winners=(2,)),
        "round-end-ring": round_end(RING, (2, 4, 3, 4), winners=(1, 3)),
        "round-end-big-hand": round_end("6-6, 3-6 A, 0-6 B", (4, 21), winners=(1,)),
    }
    return {
        **{name: partial(pictures.draw_table, scene) for name, scene in tables.items()},
        **{name: partial(pictures.draw_hand, scene) for name, scene in hands.items()},
        **{name: partial(pictures.draw_round_end, scene) for name, scene in round_ends.items()},
        "rules": pictures.draw_rules,
        "replay": partial(pictures.draw_replay, growth(WIDE)),
        **{f"chart-{n}": partial(pictures.draw_rating_chart, ratings(n)) for n in (1, 30, 3000)},
    }

"""Scenes for the drawing benchmark, the contact sheet and the picture tests."""

import random
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import accumulate

from bot.engine.chain import Chain
from bot.engine.lattice import Bend
from bot.engine.match import Match
from bot.engine.moves import Lay, Side, parse_move
from bot.engine.round import Ending, Outcome
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import FinishedRound
from bot.features.practice.rules import rules_scene
from bot.features.standings.stats import rating_chart
from bot.i18n.translator import ENGLISH
from bot.wording import scenes
from renderer import pictures
from renderer.scene import (
    Board,
    HandScene,
    RoundEndScene,
    SeatScore,
    Strip,
    TableScene,
)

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


def seat(number: int, score: int, held: int, on_turn: bool = False, team: int = 0) -> SeatScore:
    return SeatScore(number, score, held, on_turn, team)


TWO_SEATS = Strip((seat(1, 46, 5, True), seat(2, 69, 3)), ("9", "stock"), ("Round 7", "to 100"))
FOUR_SEATS = Strip(
    (seat(1, 0, 1), seat(2, 188, 12), seat(3, 57, 4, True), seat(4, 9, 3)),
    ("0", "stock"),
    ("Round 12", "to 250"),
)
TEAMS = Strip(
    tuple(seat(n, (62, 35)[n % 2], n + 1, n == 2, team=2 - n % 2) for n in (1, 2, 3, 4)),
    ("4", "stock"),
    ("Round 1", "one round"),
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
    return [scenes.board(ENGLISH, chain) for chain in chains(moves)]


def snake(bends: str) -> list[Board]:
    """Two-sided tiles laid at end B after the opening one, bending as told: "LRRL"."""
    numbers = [int(digit) for digit in _EVERY_TILE]
    grown = [Chain.opened_with(Tile(0, 0), two_sided=True)]
    for near, far, bend in zip(numbers[1:], numbers[2:], bends, strict=False):
        move = Lay(Tile.of(near, far), Side.B, Bend.LEFT if bend == "L" else Bend.RIGHT)
        grown.append(grown[-1].lay(move))
    return [scenes.board(ENGLISH, chain) for chain in grown]


def tiles(names: str) -> tuple[Tile, ...]:
    return tuple(map(Tile.parse, names.split()))


def turn(
    chain: Chain, hand: tuple[Tile, ...], drawn: Tile | None = None, viewer: int = 1
) -> HandScene:
    ghosts = scenes.ghosts(ENGLISH, chain, [drawn] if drawn else hand)
    stock = (str(max(0, len(unplayed(chain)) - len(hand) - 3)), "stock")
    seats = (seat(1, 46, len(hand), True), TWO_SEATS.seats[1])
    strip = Strip(seats, stock, TWO_SEATS.round, viewer, "you")
    return HandScene(scenes.board(ENGLISH, chain), hand, ghosts, drawn, strip)


def unplayed(chain: Chain) -> tuple[Tile, ...]:
    return tuple(sorted(set(ALL_TILES) - {laid.tile for laid in chain.laid}))


def round_end(moves: str, sizes: tuple[int, ...], winners: tuple[int, ...]) -> RoundEndScene:
    """Hands of these sizes from the tiles left over. Two winners make it a team match."""
    chain = chains(moves)[-1]
    left = iter(unplayed(chain))
    hands = tuple(tuple(next(left) for _ in range(size)) for size in sizes)
    won, rules = tuple(number - 1 for number in winners), Rules(teams=len(winners) == 2)
    points = sum(tile.pips for at, hand in enumerate(hands) if at not in won for tile in hand)
    scores = tuple(
        14 * (rules.team_of(at)[0] + 1) + points * (at in won) for at in range(len(sizes))
    )
    finished = FinishedRound(3, chain, (), hands, Outcome(Ending.OUT, won, points), scores)
    return scenes.round_end(ENGLISH, finished, rules)


def ratings(matches: int) -> Hashable:
    rng = random.Random(matches)
    walk = accumulate(rng.uniform(-40, 42) / (n + 1) ** 0.3 for n in range(matches))
    points = [(1.78e9 + 30_000 * n, round(1000 + gain)) for n, gain in enumerate(walk)]
    return rating_chart(ENGLISH, points).scene


def hard_cases() -> dict[str, Callable[[], bytes]]:
    """By name, a function that draws each picture."""
    midgame, nearly = chains(MIDGAME)[-1], chains(NEARLY_A_RING)[-1]
    young, two_sided = chains(MIDGAME)[2], chains("2-5", two_sided=True)[-1]
    tables = {
        "opening": TableScene(growth("6-6")[-1], TWO_SEATS),
        "midgame": TableScene(scenes.board(ENGLISH, midgame), FOUR_SEATS),
        "dead-end": TableScene(growth(DEAD_END)[-1], TEAMS),
        "ring": TableScene(growth(RING)[-1], TWO_SEATS),
        "ends-side-by-side": TableScene(growth("2-2, 2-5 B")[-1]),
        "tall": TableScene(growth(TALL)[-1], TWO_SEATS),
        "wide": TableScene(growth(WIDE)[-1], FOUR_SEATS),
        "diagonal-28": TableScene(snake("LR" * 14)[-1], TWO_SEATS),
    }
    puzzle = turn(nearly, tiles("0-4 1-3 3-4 4-6"))._replace(strip=None)
    hands = {
        "hand": turn(midgame, tiles("0-0 0-2 1-1 1-4 2-6 3-5 5-6")),
        "hand-drawn": turn(midgame, tiles("0-3 1-2 2-2 5-5"), drawn=Tile(0, 3)),
        "hand-waiting": turn(midgame, tiles("0-3 1-2 2-2"), viewer=2)._replace(ghosts=()),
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
        "rules": partial(pictures.draw_rules, rules_scene(ENGLISH)),
        "replay": partial(pictures.draw_replay, growth(WIDE)),
        **{f"chart-{n}": partial(pictures.draw_rating_chart, ratings(n)) for n in (1, 30, 3000)},
    }

"""Seeded games and the published rule cases, for tests of any layer."""

import json
import random
from pathlib import Path

from bot.engine.match import Match
from bot.engine.moves import Lay
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES

DATA = Path(__file__).parent / "data"
RULE_CASES = [
    json.loads(line)
    for name in ("rule-cases.jsonl", "rule-cases-stalling.jsonl")
    for line in (DATA / name).read_text().splitlines()
]
STANDARD = Rules()


def without_teams(verdict):
    """The cases leave out `winners`, which our verdicts add for teams."""
    kept = {key: value for key, value in verdict.items() if key != "winners"}
    return kept | {"rounds": [*map(without_teams, kept["rounds"])]} if "rounds" in kept else kept


def shuffled(rng):
    return tuple(rng.sample(ALL_TILES, len(ALL_TILES)))


def positions(seed, players=2, rules=STANDARD, whim=0.1):
    """Every position of a random match. `whim` is how often a player who could lay does not."""
    rng = random.Random(seed)
    match = Match.begin(players, rules, shuffled(rng))
    yield match
    while not match.is_over:
        if match.needs_deal:
            match = match.deal(shuffled(rng))
        else:
            legal = match.round.legal_moves()
            lays = [move for move in legal if isinstance(move, Lay)]
            match = match.play(rng.choice(lays) if lays and rng.random() >= whim else legal[-1])
        yield match


def finished_match(seed, players=2, rules=STANDARD):
    *_, last = positions(seed, players, rules)
    return last

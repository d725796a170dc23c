"""The tables at which each network learns. An iteration plays one round at every one of them.

Self-play makes a policy sound. The baselines teach it to notice a careless rival and punish it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bench.training import groups, simulator
from bench.training.duels import DuelLeague
from bench.training.groups import Group, GroupLeague
from bench.training.league import League
from bench.training.simulator import Rival, Setup
from bot.computer import group_features
from bot.computer.playouts import Style
from bot.engine.rules import Rules

HEAVY, LAYS, FREE = Style
STANDARD = Rules(no_stalling=True)
TEAMS = Rules(no_stalling=True, teams=True)
TWO_SIDED = Rules(no_stalling=True, two_sided=True)

_DUELS = {
    Setup(): 1500,
    Setup(rival=Rival.HEAVIEST): 800,
    Setup(rival=Rival.RANDOM): 100,
    Setup(rival=Rival.HEAVIEST, always_lay=1): 800,
    Setup(always_lay=1): 100,
    Setup(always_lay=2): 200,
    Setup(target=1): 80,
    Setup(target=1, rival=Rival.RANDOM): 40,
    Setup(two_sided=True): 40,
    Setup(two_sided=True, rival=Rival.HEAVIEST): 20,
    Setup(two_sided=True, rival=Rival.HEAVIEST, always_lay=1): 20,
}
_HARD_DUELS = {
    Setup(rival=Rival.HEAVIEST, always_lay=1): 3000,
    Setup(rival=Rival.RANDOM, always_lay=1): 150,
    Setup(always_lay=2): 300,
    Setup(target=1, rival=Rival.HEAVIEST, always_lay=1): 60,
    Setup(two_sided=True, rival=Rival.HEAVIEST, always_lay=1): 60,
    Setup(two_sided=True, always_lay=2): 20,
}
_GROUPS = [
    Group(
        STANDARD,
        {
            (FREE, HEAVY, HEAVY, HEAVY): 4000,
            (LAYS, HEAVY, HEAVY, HEAVY): 300,
            (FREE, FREE, FREE, FREE): 700,
            (FREE, LAYS, HEAVY, HEAVY): 200,
            (FREE, HEAVY, LAYS, FREE): 150,
            (LAYS, LAYS, LAYS, LAYS): 150,
        },
    ),
    Group(
        STANDARD,
        {(FREE, HEAVY, HEAVY): 400, (FREE, FREE, FREE): 450, (FREE, LAYS, LAYS): 150},
    ),
    Group(
        TEAMS,
        {
            (FREE, HEAVY, FREE, HEAVY): 200,
            (FREE, FREE, FREE, FREE): 450,
            (FREE, LAYS, HEAVY, LAYS): 150,
        },
    ),
    Group(TWO_SIDED, {(FREE, FREE, LAYS, HEAVY): 100}),
]

_DUEL_SELF_PLAY = {
    Setup(): 2400,
    Setup(always_lay=2): 400,
    Setup(target=1): 150,
    Setup(two_sided=True): 80,
}
_GROUP_SELF_PLAY = [
    Group(STANDARD, {(FREE,) * 4: 2000, (LAYS,) * 4: 300}),
    Group(STANDARD, {(FREE,) * 3: 1300, (LAYS,) * 3: 200}),
    Group(TEAMS, {(FREE,) * 4: 1100, (LAYS,) * 4: 200}),
    Group(TWO_SIDED, {(FREE,) * 4: 100}),
]

Leagues = Callable[[np.random.Generator], list[League]]


class Course(NamedTuple):
    """`measured` names tables of the first league to report on. Judges learn from `self_play`."""

    leagues: Leagues
    self_play: Leagues
    measured: dict[str, slice]
    policy_widths: tuple[int, ...]
    critic_widths: tuple[int, ...]
    learning_rate: float
    # How many times the policy learns from each iteration's rounds.
    epochs: int
    iterations: int


COURSES = {
    "duel": Course(
        leagues=lambda rng: [DuelLeague(_DUELS, rng)],
        self_play=lambda rng: [DuelLeague(_DUEL_SELF_PLAY, rng)],
        measured={"free": slice(1500, 2300), "always laying": slice(2400, 3200)},
        policy_widths=(simulator.FEATURES, 256, 128, 128),
        critic_widths=(simulator.FEATURES + simulator.SECRETS, 256, 128, 128),
        learning_rate=1e-3,
        epochs=1,
        iterations=800,
    ),
    "group": Course(
        leagues=lambda rng: [GroupLeague(group, rng) for group in _GROUPS],
        self_play=lambda rng: [GroupLeague(group, rng) for group in _GROUP_SELF_PLAY],
        measured={"free": slice(4000), "always laying": slice(4000, 4300)},
        policy_widths=(group_features.FEATURES, 128, 64, 64),
        critic_widths=(group_features.FEATURES + groups.SECRETS, 128, 64, 64),
        learning_rate=2e-3,
        epochs=2,
        iterations=300,
    ),
}
# Few of the duel's decisions are those of a player who always lays, so hard has its own network.
COURSES["hard"] = COURSES["duel"]._replace(
    leagues=lambda rng: [DuelLeague(_HARD_DUELS, rng)],
    measured={"always laying": slice(3000)},
    iterations=2500,
)

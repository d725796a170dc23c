"""Tournaments as plain values, played by the toss of a coin."""

from random import Random

from bot.features.tournaments.models import Entrant, Plan, Stage, Tournament
from bot.features.tournaments.pairing.systems import SYSTEMS
from bot.storage.models import Pace


def tossed(pairing, chance):
    if pairing.winner is not None:
        return pairing
    points = chance.sample([chance.randrange(30, 60), chance.randrange(30)], 2)
    winner = pairing.players[points.index(max(points))]
    return pairing._replace(winner=winner, first_points=points[0], second_points=points[1])


def played(system, players, rounds, names=None):
    """With so many rounds decided, and the next one paired if there is one."""
    names = names or [f"P{seed}" for seed in range(1, players + 1)]
    chance, seeds, pairings = Random(players), range(1, players + 1), []
    for _ in range(rounds + 1):
        pairings = [tossed(each, chance) for each in pairings]
        pairings += (paired := SYSTEMS[system].next_round(players, seeds, pairings))
    places = {} if paired else SYSTEMS[system].places(players, seeds, pairings)
    entrants = [Entrant(s, s, names[s - 1], s, place=places.get(s, 0)) for s in seeds]
    plan = Plan(1, 1, 1, "", system, 30, Pace.LIVE, None, False)
    stage = Stage.RUNNING if paired else Stage.FINISHED
    return Tournament(1, plan, stage, 1.8e9, tuple(entrants), tuple(pairings))

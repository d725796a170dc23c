"""Whole tournaments of 3 to 128, with people dropping out at random."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.features.tournaments.pairing import knockout, swiss
from bot.features.tournaments.pairing.pairings import NOBODY, Pairing, last_round, standings
from tests.features.tournaments.fields import tossed

FIELDS = given(st.integers(3, 128), st.sampled_from([0, 0.05, 0.3]), st.integers(0, 2**32))


def rounds_of(system, players, dropping, seed):
    """Yields who was active, what had been played, and the round then paired. The last is empty."""
    chance, active, played = Random(seed), set(range(1, players + 1)), []
    while True:
        paired = system.next_round(players, active, played)
        yield set(active), list(played), paired
        if not paired:
            return
        for pairing in paired:
            gone = {each for each in pairing.players if chance.random() < dropping}
            if gone and pairing.winner is None and chance.random() < 0.5:
                pairing = pairing._replace(winner=sum({*pairing.players} - gone))
            played.append(tossed(pairing, chance))
            active -= gone


def seated(paired):
    return sorted(seed for pairing in paired for seed in pairing.players)


def harm(pairs, played):
    """Repeated opponents, then second byes, then unbeaten players who meet no other."""
    met = Counter(frozenset(each.players) for each in played)
    repeats = [(len(pair), met[frozenset(pair)]) for pair in pairs]
    wins, so_far = Counter(each.winner for each in played), last_round(played)
    apart = sum(sum(wins[seed] == so_far for seed in pair) == 1 for pair in pairs)
    return (*(sum(times for size, times in repeats if size == kind) for kind in (2, 1)), apart)


def least_harm(active, played):
    """By trying every pairing."""
    orders = permutations(active)
    return min(
        harm([each[at : at + 2] for at in range(0, len(each), 2)], played) for each in orders
    )


@settings(max_examples=40, deadline=None)
@FIELDS
@example(3, 0, 0)
# Here the tidiest pairing would keep the two unbeaten apart.
@example(5, 0, 97417778)
@example(127, 0.3, 0)
@example(128, 0, 0)
def test_swiss(players, dropping, seed):
    *rounds, (active, played, _) = rounds_of(swiss, players, dropping, seed)
    for here, before, paired in rounds:
        assert seated(paired) == sorted(here)
        assert sum(each.is_bye for each in paired) == len(here) % 2
        done = harm([each.players for each in paired], before)
        assert done == least_harm(here, before) if len(here) <= 6 else done[:2] == (0, 0)
    assert len(rounds) == swiss.rounds(players) or len(active) < 2
    table = standings(players, played)
    assert sum(row.wins for row in table) == sum(bool(each.winner) for each in played)
    # In a field that has shrunk, only a repeat or a second bye may let the last two meet.
    assert sum(row.wins == swiss.rounds(players) for row in table) <= 1 or len(active) < players
    places = swiss.places(players, active, played)
    assert len(set(places.values())) == players
    stayers = [row.seed for row in table if row.seed in active]
    assert [seed for seed in places if places[seed] == 1] == stayers[:1]


@settings(max_examples=60, deadline=None)
@FIELDS
def test_knockout(players, dropping, seed):
    *rounds, (active, played, _) = rounds_of(knockout, players, dropping, seed)
    byes = [each.winner for each in rounds[0][2] if each.is_bye]
    assert sorted(byes) == list(range(1, 2 ** knockout.rounds(players) - players + 1))
    for here, before, paired in rounds:
        out = {seed for each in before for seed in each.players if seed != each.winner}
        assert seated(paired) == sorted(here - out)
    places = knockout.places(players, active, played)
    finals = [each for each in played if each.round == knockout.rounds(players)]
    assert [s for s in places if places[s] == 1] == [each.winner for each in finals if each.winner]


@pytest.mark.parametrize("players", [5, 16, 128])
def test_the_top_seeds_meet_last(players):
    played = []
    while paired := knockout.next_round(players, range(1, players + 1), played):
        played += [each._replace(winner=min(each.players)) for each in paired]
    assert [each.players for each in played[-3:]] == [(1, 4), (2, 3), (1, 2)]


def test_swiss_opens_with_the_upper_half_against_the_lower_and_the_bye_to_the_last():
    paired = swiss.next_round(7, range(1, 8), [])
    assert [each.players for each in paired] == [(1, 4), (2, 5), (3, 6), (7,)]


def test_ties_go_to_opponents_wins_then_to_margin_then_to_seed():
    played = [
        Pairing(1, 1, 1, 4, 1, 50, 0),
        Pairing(1, 2, 2, 3, 3, 20, 30),
        Pairing(2, 1, 1, 3, 3, 0, 30),
        Pairing(2, 2, 2, 4, 2, 40, 0),
        Pairing(2, 3, 5, NOBODY, 5),
    ]
    assert standings(7, played) == [
        (3, 2, 2, 40),
        (2, 1, 2, 30),
        (1, 1, 2, 20),
        (5, 1, 0, 0),
        (4, 0, 2, -90),
        (6, 0, 0, 0),
        (7, 0, 0, 0),
    ]


def test_late_entrants_take_the_bye_and_then_meet_each_other():
    played = swiss.next_round(3, range(1, 4), [])
    late = swiss.late_pairings(range(1, 8), played)
    assert [(each.board, *each.players) for each in late] == [(2, 3, 4), (3, 5, 6)]

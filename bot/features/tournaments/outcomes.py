"""What a pairing comes to, from its match or, between two computers, without one."""

from collections.abc import Sequence
from random import Random

from bot.computer.levels import plain_move
from bot.engine.match import Match
from bot.engine.rules import Rules
from bot.engine.tiles import ALL_TILES, Tile
from bot.engine.views import seat_view
from bot.features.tournaments.models import Attendance, Entrant
from bot.features.tournaments.pairing.pairings import NOBODY, Ending, Pairing
from bot.storage.models import Finish, Status
from bot.tables import scoring
from bot.tables.table import Table


def of_match(
    pairing: Pairing, table: Table, players: Sequence[Entrant]
) -> tuple[Pairing, list[int]]:
    """For a match that is over: the pairing decided, and the seeds that were not there at the end."""
    info, match = table.info, table.match or table.running_match()
    standing = [at for at, seat in enumerate(info.seats) if not seat.away]
    if info.status is Status.FINISHED:
        outcomes = scoring.result_of(info, match, table.log).seats
        standing = [at for at, outcome in enumerate(outcomes) if outcome.won]
    absent = [
        seed
        for seed, seat in zip(pairing.players, info.seats, strict=True)
        if seat.away and not seat.resigned
    ]
    # Nobody gains on tie-breaks from what a stand-in scored for them.
    points = [0 if pairing.players[at] in absent else match.scores[at] for at in range(2)]
    result = decided(pairing, standing, points)
    loser = int(result.winner == pairing.first)
    return result._replace(ending=_ending(table, loser, players[loser])), absent


def _ending(table: Table, at: int, loser: Entrant) -> Ending:
    info, seat = table.info, table.info.seats[at]
    if not seat.away:
        return Ending.ON_POINTS
    if not loser.is_present:
        return Ending.LEFT if loser.attendance is Attendance.LEFT else Ending.REMOVED
    if seat.resigned:
        return Ending.RESIGNED
    is_unplayed = info.finish is Finish.FORFEIT or info.status is Status.DESERTED
    return Ending.NO_SHOW if is_unplayed else Ending.AWAY


def decided(pairing: Pairing, standing: list[int], points: list[int]) -> Pairing:
    """Should a fault end a match with both seats standing, the leader wins, or the better seed."""
    ranked = sorted((-points[at], pairing.players[at]) for at in standing)
    winner = ranked[0][1] if ranked else NOBODY
    return pairing._replace(winner=winner, first_points=points[0], second_points=points[1])


def between_computers(pairing: Pairing, target: int, chance: Random) -> Pairing:
    """Played at once with plain moves, as nobody should wait for it."""

    def deal() -> tuple[Tile, ...]:
        return tuple(chance.sample(ALL_TILES, len(ALL_TILES)))

    match = Match.begin(2, Rules(target, no_stalling=True), deal())
    while not match.is_over:
        if match.needs_deal:
            match = match.deal(deal())
        else:
            match = match.play(plain_move(seat_view(match, match.round.turn)))
    return decided(pairing, list(match.winners), list(match.scores))

"""Turns a finished match into places and the figures that are kept about it."""

from bot.computer.levels import Level
from bot.engine.match import Match
from bot.storage.models import Result, SeatResult, TableInfo
from bot.storage.results import PEOPLE_BOARD


def result_of(info: TableInfo, match: Match) -> Result:
    # Whoever is still away comes last, whatever the stand-in scored.
    merit = [
        (False, False, 0) if seat.away else (True, at in match.winners, match.scores[at])
        for at, seat in enumerate(info.seats)
    ]
    seats = []
    for at, own in enumerate(merit):
        rivals = [other for seat, other in enumerate(merit) if seat not in match.rules.team_of(at)]
        seats.append(
            SeatResult(
                place=1 + sum(other > own for other in merit),
                won=own == max(merit) and own > min(rivals),
                points=match.scores[at],
                best_round=_best_round(match, at),
                rings=sum(
                    each.chain.is_ring and each.history[-1].seat == at for each in match.rounds
                ),
            )
        )
    rated = not info.computers and not info.rules.house_rules
    return Result(_board(info), rated, tuple(seats))


def _best_round(match: Match, seat: int) -> int:
    outcomes = (each.outcome for each in match.rounds if each.outcome)
    return max((outcome.points for outcome in outcomes if seat in outcome.winners), default=0)


def _board(info: TableInfo) -> str:
    """One person's match counts against the hardest computer that they had to beat."""
    if not info.is_solo:
        return PEOPLE_BOARD
    person = next(at for at, seat in enumerate(info.seats) if seat.is_person)
    team = info.rules.team_of(person)
    levels = {seat.level for at, seat in enumerate(info.seats) if at not in team}
    return [level.value for level in Level if level in levels][-1]

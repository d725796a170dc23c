"""Turns a finished match into places and the figures that are kept about it."""

from collections import Counter

from bot.computer.levels import Level
from bot.engine.match import Match
from bot.engine.round import Round
from bot.storage.models import Cause, Entry, Finish, Result, SeatResult, Stakes, TableInfo
from bot.storage.results import NO_BOARD, PEOPLE_BOARD

RATED_A_DAY = 5
# Going out takes as many with two players, so nobody can see a round lost much sooner.
FULL_LENGTH_MOVES = 6


def stakes_of(info: TableInfo, rated_today: int, rated_target: int) -> Stakes:
    """Whether a match on these terms is rated, after so many among the same people."""
    if info.computers:
        return Stakes.COMPUTERS
    if info.rules.house_rules:
        return Stakes.HOUSE_RULES
    if info.rules.target < rated_target:
        return Stakes.SHORT
    if info.stakes is Stakes.CASUAL:
        return Stakes.CASUAL
    return Stakes.ENOUGH_TODAY if rated_today >= RATED_A_DAY else Stakes.RATED


def result_of(info: TableInfo, match: Match, log: tuple[Entry, ...]) -> Result:
    merit = [_merit(info, match, at) for at in range(match.players)]
    causes = _causes(match, log)
    seats = []
    for at, own in enumerate(merit):
        rivals = [other for seat, other in enumerate(merit) if seat not in match.rules.team_of(at)]
        rounds = [
            each
            for each, why in zip(match.rounds, causes, strict=True)
            if _is_own(info, at, why[at])
        ]
        gains = [r.outcome.points for r in rounds if r.outcome and at in r.outcome.winners]
        seats.append(
            SeatResult(
                place=1 + sum(other > own for other in merit),
                won=own == max(merit) and own > min(rivals),
                points=sum(gains),
                best_round=max(gains, default=0),
                rings=sum(each.chain.is_ring and each.history[-1].seat == at for each in rounds),
            )
        )
    all_chose = all(any(Cause.CHOSEN in why[at] for why in causes) for at in range(match.players))
    is_standard = info.stakes is Stakes.RATED and not (info.computers or info.rules.house_rules)
    was_contested = info.finish is not Finish.FORFEIT and (all_chose or info.is_rated_unplayed)
    rated = is_standard and was_contested
    return Result(_board(info), rated, tuple(seats), _length(info, match, log))


def length_after(moves: int) -> float:
    """The share of a full match's gain that a winner gets, after so many chosen moves each."""
    return min(1.0, moves / FULL_LENGTH_MOVES) ** 2


def _length(info: TableInfo, match: Match, log: tuple[Entry, ...]) -> float:
    """By the seat that chose most, so that a loser cannot shorten it by letting time run out."""
    if match.rounds[0].outcome or info.is_rated_unplayed:
        return 1.0
    moves = zip(match.round.history, log[1:], strict=True)
    chosen = Counter(seat for (seat, _), (_, cause) in moves if cause is Cause.CHOSEN)
    return length_after(max(chosen.values(), default=0))


def _merit(info: TableInfo, match: Match, at: int) -> tuple[bool, bool, int]:
    """Whoever is away comes last, whatever the stand-in scored, and the first to go last of all."""
    if info.seats[at].away:
        return (False, False, info.seats[at].left_as)
    # Those who stayed did not play it out, so none of them has beaten another.
    stayed = info.finish in (Finish.RESIGNED, Finish.WALKOUT, Finish.FORFEIT)
    return (True, at in match.winners, 0 if stayed else match.scores[at])


def _causes(match: Match, log: tuple[Entry, ...]) -> list[list[set[Cause]]]:
    """By round and seat, what brought its moves about."""
    moves = (entry.cause for entry in log if entry.cause is not Cause.DEAL)

    def of_round(played: Round) -> list[set[Cause]]:
        causes: list[set[Cause]] = [set() for _ in range(match.players)]
        for (seat, _), cause in zip(played.history, moves, strict=False):
            causes[seat].add(cause)
        return causes

    return [of_round(played) for played in match.rounds]


def _is_own(info: TableInfo, at: int, causes: set[Cause]) -> bool:
    """A person is not credited with a round that was played for them."""
    seat = info.seats[at]
    if not seat.is_person:
        return True
    return Cause.COMPUTER not in causes and (Cause.CHOSEN in causes or not seat.away)


def _board(info: TableInfo) -> str:
    """One person's match counts against the hardest computer that they had to beat."""
    if not info.is_solo:
        return PEOPLE_BOARD
    if info.stakes is Stakes.HINTED:
        return NO_BOARD
    person = next(at for at, seat in enumerate(info.seats) if seat.is_person)
    levels = {seat.level for seat in info.rivals_of(person)}
    return [level.value for level in Level if level in levels][-1]

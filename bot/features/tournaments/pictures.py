"""A tournament's standings, bracket and podium, as pictures and in words."""

from collections.abc import Sequence

from bot.chat.outgoing.cards import Picture
from bot.features.tournaments.models import Attendance, Entrant, Tournament
from bot.features.tournaments.names import picture_name, raw_name
from bot.features.tournaments.pairing import knockout, swiss
from bot.features.tournaments.pairing.pairings import Standing, standings
from bot.i18n.translator import Translator
from bot.wording.text import wins_text
from renderer.pictures import draw_bracket, draw_standings
from renderer.scene import BracketScene, Slot, StandingRow, StandingsScene

ROWS = 12
_SLOTS, _COLUMNS = 16, 3
_ALT_LENGTH = 1000

Ranked = tuple[int, Entrant, Standing]


def ranking(tournament: Tournament) -> list[Ranked]:
    """Each player with the place that they have, or would have if it ended now."""
    size, played = len(tournament.seeded), tournament.pairings
    places = swiss.places(size, tournament.active, played)
    rows = ((tournament.seeded[row.seed], row) for row in standings(size, played))
    return sorted((entrant.place or places[row.seed], entrant, row) for entrant, row in rows)


def standings_picture(tr: Translator, shown: Sequence[Ranked]) -> Picture:
    rows = tuple(
        StandingRow(place, picture_name(tr, who), *row[1:], is_out=not who.is_present)
        for place, who, row in shown
    )
    columns = (tr("picture|wins"), tr("picture|tie-breaks"))
    alt = [f"{place}. {raw_name(tr, who)}: {wins_text(tr, row.wins)}" for place, who, row in shown]
    scene = StandingsScene(tr("picture|Standings"), columns, rows)
    return Picture("standings.png", _alt(alt), draw_standings, scene, tr=tr)


def first_round_shown(tournament: Tournament) -> int:
    return max(1, min(tournament.round, tournament.rounds - _COLUMNS + 1))


def bracket_parts(tournament: Tournament) -> list[list[int]]:
    """The seeds in each piece of the bracket that one picture can hold."""
    slots = knockout.slots(
        len(tournament.seeded), tournament.pairings, first_round_shown(tournament)
    )
    return [slots[at : at + _SLOTS] for at in range(0, len(slots), _SLOTS)]


def bracket_picture(tr: Translator, tournament: Tournament, part: int) -> Picture:
    first = first_round_shown(tournament)
    numbers = range(first, tournament.rounds + 1)[:_COLUMNS]
    columns = []
    alt: list[str] = []
    for number in numbers:
        size = _SLOTS >> (number - first)
        slots = knockout.slots(len(tournament.seeded), tournament.pairings, number)
        seeds = slots[part * size :][:size]
        columns.append(tuple(_slot(tr, tournament, number, seed) for seed in seeds))
        if names := [raw_name(tr, tournament.seeded[seed]) for seed in seeds if seed]:
            alt.insert(0, f"{tr('tournament|Round {round}', round=number)}: {tr.listed(names)}")
    titles = tuple(
        tr("picture|Final")
        if number == tournament.rounds
        else tr("tournament picture|Round {round}", round=number)
        for number in numbers
    )
    scene = BracketScene(titles, tuple(columns))
    return Picture("bracket.png", _alt(alt or list(titles)), draw_bracket, scene, tr=tr)


def podium(tournament: Tournament) -> list[Entrant]:
    """Without anyone who was removed or did not come."""
    placed = (
        each
        for each in tournament.seeded.values()
        if 0 < each.place <= 3 and each.attendance in (Attendance.PRESENT, Attendance.LEFT)
    )
    return sorted(placed, key=lambda each: (each.place, each.seed))


def _slot(tr: Translator, tournament: Tournament, number: int, seed: int) -> Slot:
    if not seed:
        return Slot(tr("picture|bye") if number == 1 else "", is_out=True)
    entrant = tournament.seeded[seed]
    name = picture_name(tr, entrant)
    for pairing in tournament.pairings:
        if pairing.round == number and seed in pairing.players and pairing.winner is not None:
            points = pairing.first_points if seed == pairing.first else pairing.second_points
            has_won = pairing.winner == seed
            is_scored = not (pairing.is_bye or pairing.ending)
            return Slot(name, points if is_scored else None, has_won, not has_won)
    return Slot(name, is_out=not entrant.is_present)


def _alt(parts: Sequence[str]) -> str:
    return "; ".join(parts)[:_ALT_LENGTH]

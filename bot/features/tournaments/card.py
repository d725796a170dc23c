"""The one message that is a tournament: sign-up, each round, and the end."""

from collections.abc import Mapping, Sequence

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card, rows
from bot.features.tournaments import buttons, pictures, timing
from bot.features.tournaments.models import Attendance, Stage, Tournament
from bot.features.tournaments.names import moment_text, raw_name, text_name, title_text
from bot.features.tournaments.pairing import knockout
from bot.features.tournaments.pairing.pairings import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    Ending,
    Pairing,
    System,
)
from bot.i18n.translator import Translator, translatable
from bot.wording.podium import MEDALS, podium_picture
from bot.wording.terms import PACES, target_label
from bot.wording.text import dotted, lines, players_text, time_until

# The scores so far, of the pairings that are being played.
Scores = Mapping[Pairing, Sequence[int]]

SYSTEM_NAMES = translatable({System.SWISS: "Swiss", System.KNOCKOUT: "Knockout"})
CALLED_OFF = translatable(
    {
        Stage.CANCELLED: "This tournament was cancelled.",
        Stage.TOO_FEW: "Too few players signed up, so this tournament is cancelled.",
        Stage.MISSED: "This tournament was not started in time, so it is cancelled. Thank you for signing up!",
    }
)
_ENDINGS = translatable(
    {
        Ending.RESIGNED: "{name} resigned",
        Ending.NO_SHOW: "{name} did not come",
        Ending.AWAY: "{name} stopped playing",
        Ending.LEFT: "{name} withdrew",
        Ending.REMOVED: "{name} was removed",
    }
)

_NAMES_LISTED = 30
_TABLES_LISTED = 8


def tournament_card(tr: Translator, tournament: Tournament, scores: Scores) -> Card:
    if tournament.stage is Stage.SIGN_UP:
        return _sign_up(tr, tournament)
    if tournament.stage is Stage.RUNNING:
        return _running(tr, tournament, scores)
    if tournament.stage is Stage.FINISHED:
        return finished_card(tr, tournament)
    title = f"### {title_text(tr, tournament.plan)}"
    return (lines(title, tr(CALLED_OFF[tournament.stage])),)


def finished_card(tr: Translator, tournament: Tournament, *more: Button) -> Card:
    placed = pictures.podium(tournament)
    text = [f"{MEDALS[each.place]} **{text_name(tr, each)}**" for each in placed]
    if placed and placed[0].place == 1:
        text[0] = "### 🥇 " + tr("{name} is the champion", name=text_name(tr, placed[0]))
        if tournament.plan.system is System.KNOCKOUT:
            text += [f"-# {pairing_line(tr, tournament, each, {})}" for each in tournament.current]
        if placed[0].user_id and not placed[0].has_title:
            text.append(tr("-# A title counts in the stats only when three or more people play."))
    else:
        text.insert(0, tr("Nobody stayed to the end, so there is no champion."))
    pictured = [(each.place, raw_name(tr, each), f"#{each.seed}") for each in placed]
    return (
        _heading(tr, tournament, players_text(tr, len(tournament.seeded))),
        *([podium_picture(tr, pictured)] if placed else []),
        lines(*text),
        *rows([_standings_button(tr, tournament), *more]),
    )


def pairing_line(tr: Translator, tournament: Tournament, pairing: Pairing, scores: Scores) -> str:
    names = [text_name(tr, tournament.seeded[seed]) for seed in pairing.players]
    if pairing.is_bye:
        return "✅ " + _unopposed(tr, tournament, pairing, names[0])
    first, second = (
        f"**{name}**" if seed == pairing.winner else name
        for seed, name in zip(pairing.players, names, strict=True)
    )
    left, right = scores.get(pairing, (pairing.first_points, pairing.second_points))
    # Set apart, as many a name ends in a figure.
    line = f"{first} `{left} : {right}` {second}"
    if pairing.winner is None:
        return f"▶️ {line}"
    if not pairing.winner:
        never_came = pairing.ending in (Ending.ON_POINTS, Ending.NO_SHOW)
        return "❌ " + dotted(line, tr("neither came") if never_came else tr("neither finished"))
    won = pairing.players.index(pairing.winner)
    why = None
    if pairing.ending:
        why = tr(_ENDINGS[pairing.ending], name=names[1 - won])
    elif (left, right)[won] <= (left, right)[1 - won]:
        why = tr("{name} won by default", name=names[won])
    return "✅ " + dotted(line, why)


def _unopposed(tr: Translator, tournament: Tournament, pairing: Pairing, name: str) -> str:
    """In a knockout, only a slot that was empty from the start is a bye."""
    if tournament.plan.system is System.KNOCKOUT:
        slots = knockout.slots(len(tournament.seeded), tournament.pairings, pairing.round)
        other = sum(slots[2 * pairing.board - 2 :][:2]) - pairing.players[0]
        if other or pairing.round > 1:
            gone = tournament.seeded.get(other)
            was_removed = gone and gone.attendance is Attendance.REMOVED
            why = _ENDINGS[Ending.REMOVED if was_removed else Ending.LEFT]
            won = tr("{name} won by default", name=f"**{name}**")
            return dotted(won, tr(why, name=text_name(tr, gone)) if gone else None)
    return tr("{name} has a bye", name=name)


def _heading(tr: Translator, tournament: Tournament, *details: str) -> str:
    plan = tournament.plan
    terms = dotted(tr(SYSTEM_NAMES[plan.system]), *details, target_label(tr, plan.target))
    return lines(f"## 🏆 {title_text(tr, plan)}", f"-# {dotted(terms, tr(PACES[plan.pace]))}")


def _sign_up(tr: Translator, tournament: Tournament) -> Card:
    plan, present = tournament.plan, tournament.present
    seconds = timing.round_seconds(plan)
    how = (
        tr("A Bendomino tournament. Everyone plays every round, and the most wins take the title.")
        if plan.system is System.SWISS
        else tr("A Bendomino tournament. Win and go through; lose and you are out.")
    )
    when = tr("**Starts** when the organiser taps Start.")
    if plan.starts_at:
        when = tr("**Starts** {when}.", when=moment_text(plan.starts_at))
    length = tr.plural(
        "**Takes** about {duration} with this many players: {count} round, limited to {limit}.",
        "**Takes** about {duration} with this many players: {count} rounds, each limited to {limit}.",
        tournament.rounds,
        duration=tr.duration(tournament.rounds * seconds),
        limit=tr.duration(seconds),
    )
    names = [text_name(tr, each) for each in present[:_NAMES_LISTED]]
    if more := len(present) - len(names):
        names.append(tr.plural("And {count} more.", "And {count} more.", more))
    too_few = tr("-# It needs at least three players.")
    if plan.fills:
        too_few = tr("-# If only one or two join, computers fill the field.")
    offered = [
        buttons.JOIN.button(tr("Join"), tournament.id, style=ButtonStyle.success),
        buttons.LEAVE.button(tr("Leave"), tournament.id),
        buttons.START.button(tr("Start"), tournament.id, style=ButtonStyle.primary),
        buttons.ORGANISE.button(tr("Organise"), tournament.id),
    ]
    return (
        _heading(tr, tournament),
        lines(how, when, tr("**Repeats** every week.") if plan.weekly else None, length),
        lines(
            f"### {players_text(tr, len(present))}" if present else None,
            dotted(*names),
            too_few if len(present) < MIN_PLAYERS else None,
            tr("-# Tap **Join**, and I will remind you shortly before the start.")
            if plan.starts_at and not tournament.reminded
            else tr("-# Tap **Join**, and I will tell you when your match is ready."),
        ),
        *rows(offered),
    )


def _running(tr: Translator, tournament: Tournament, scores: Scores) -> Card:
    more = None
    if tournament.plan.system is System.SWISS:
        picture = pictures.standings_picture(tr, pictures.ranking(tournament)[: pictures.ROWS])
    else:
        picture = pictures.bracket_picture(tr, tournament, 0)
        if len(pictures.bracket_parts(tournament)) > 1:
            more = tr("-# This is the top of the bracket. **Bracket** shows your part.")
    # In a large field, the tables that everyone is waiting for come first.
    current = tournament.current
    shown = sorted(sorted(current, key=lambda each: each.winner is not None)[:_TABLES_LISTED])
    playing = tr.plural(
        "-# {playing} of {count} match is still being played. **Watch** has them all.",
        "-# {playing} of {count} matches are still being played. **Watch** has them all.",
        sum(not each.is_bye for each in current),
        playing=len(tournament.undecided),
    )
    first_row = [
        buttons.MY_MATCH.button(tr("My match"), tournament.id, style=ButtonStyle.primary),
        buttons.WATCH.button(tr("Watch"), tournament.id),
        _standings_button(tr, tournament),
    ]
    second_row = [
        buttons.LEAVE.button(tr("Leave"), tournament.id),
        buttons.ORGANISE.button(tr("Organise"), tournament.id),
    ]
    if timing.takes_late_entries(tournament) and len(tournament.seeded) < MAX_PLAYERS:
        second_row.insert(0, buttons.JOIN.button(tr("Join late"), tournament.id))
    return (
        _heading(tr, tournament, players_text(tr, len(tournament.seeded))),
        picture,
        lines(
            more,
            tr("### Round {round} of {rounds}", round=tournament.round, rounds=tournament.rounds),
            *(pairing_line(tr, tournament, each, scores) for each in shown),
            playing if len(shown) < len(current) else None,
            tr(
                "-# Time limit: {when}. After it, the deal in hand is the last.",
                when=time_until(timing.due_at(tournament)),
            ),
        ),
        *rows(first_row),
        *rows(second_row),
    )


def _standings_button(tr: Translator, tournament: Tournament) -> Button:
    label = tr("Standings") if tournament.plan.system is System.SWISS else tr("Bracket")
    return buttons.STANDINGS.button(label, tournament.id)

"""The one message that is a tournament: sign-up, each round, and the end."""

from collections.abc import Mapping, Sequence

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card, rows
from bot.features.tournaments import buttons, pictures, timing
from bot.features.tournaments.models import Stage, Tournament
from bot.features.tournaments.names import moment_text, text_name, title_text
from bot.features.tournaments.pairing.pairings import MAX_PLAYERS, MIN_PLAYERS, Pairing, System
from bot.i18n.translator import Text, Translator, translatable
from bot.wording.terms import PACES, target_label
from bot.wording.text import dotted, lines, time_until

# The scores so far, of the pairings that are being played.
Scores = Mapping[Pairing, Sequence[int]]

SYSTEM_NAMES = translatable({System.SWISS: "Swiss", System.KNOCKOUT: "Knockout"})
CALLED_OFF = translatable(
    {
        Stage.CANCELLED: "This tournament was cancelled.",
        Stage.TOO_FEW: "Fewer than three players signed up, so this tournament is cancelled. Thank you for coming!",
        Stage.MISSED: "This tournament was not started in time, so it is cancelled. Thank you for signing up!",
    }
)
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}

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
        if placed[0].user_id and not placed[0].has_title:
            text.append(tr("-# A title counts in the stats only when three or more people play."))
    else:
        text.insert(0, tr("Nobody stayed to the end, so there is no champion."))
    return (
        _heading(tr, tournament, players_text(tr, len(tournament.seeded))),
        *([pictures.podium_picture(tr, placed)] if placed else []),
        lines(*text),
        *rows([_standings_button(tr, tournament), *more]),
    )


def players_text(tr: Translator, count: int) -> Text:
    return tr.plural("{count} player", "{count} players", count)


def pairing_line(tr: Translator, tournament: Tournament, pairing: Pairing, scores: Scores) -> str:
    names = [text_name(tr, tournament.seeded[seed]) for seed in pairing.players]
    if pairing.is_bye:
        return "✅ " + tr("{name} has a bye", name=names[0])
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
        return "❌ " + dotted(line, tr("neither came"))
    loser = tournament.seeded[sum(pairing.players) - pairing.winner]
    return "✅ " + dotted(line, None if loser.is_present else tr("withdrew"))


def _heading(tr: Translator, tournament: Tournament, *details: str) -> str:
    plan = tournament.plan
    terms = dotted(tr(SYSTEM_NAMES[plan.system]), *details, target_label(tr, plan.target))
    return lines(f"## 🏆 {title_text(tr, plan)}", f"-# {dotted(terms, tr(PACES[plan.pace]))}")


def _sign_up(tr: Translator, tournament: Tournament) -> Card:
    plan, present, seconds = (
        tournament.plan,
        tournament.present,
        timing.round_seconds(tournament.plan),
    )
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
            tr("-# It needs at least three players.") if len(present) < MIN_PLAYERS else None,
            tr("-# Tap **Join**, and I will tell you when your match is ready."),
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

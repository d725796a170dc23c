"""A match that is over, at its table and in its hands."""

from collections import defaultdict

from discord import ButtonStyle

from bot.chat.outgoing.cards import Button, Card
from bot.i18n.translator import Translator, translatable
from bot.storage.models import Status
from bot.tables.views import TableView
from bot.wording import endings
from bot.wording.shared_buttons import BLOCK, PLAY_EVERYWHERE, REMATCH, REPLAY, REVIEW, home_button
from bot.wording.text import lines, seat_names

_UNSCORED = translatable(
    {
        Status.STOPPED: "This match was stopped, and is not scored.",
        Status.DESERTED: "Everyone has left, so this table is closed and nothing is scored.",
        Status.EXPIRED: "Nobody played for two weeks, so this match has closed unscored.",
        Status.UNREACHABLE: "I can no longer post in this match's channel, so it has ended unscored.",
        Status.UNREADABLE: "This match's saved data was damaged, so it has ended unscored.",
    }
)


def closed_card(
    tr: Translator, view: TableView, ratings: endings.RatingChanges, *, text_mode: bool = False
) -> Card:
    """A match that was not played out shows no hands."""
    info = view.info
    if view.result is None:
        why = tr(_UNSCORED[info.status])
        if view.public is None:
            why = tr("This lobby has closed, and no match was played.")
        again = tr(
            "-# `/bendomino start` opens a new table, and `/bendomino solo` plays the computer."
        )
        return (lines("### Bendomino", why, again),)
    standings = lines(endings.standings_text(tr, view, ratings), *_rounds_won(tr, view))
    if view.public and view.public.turn is not None:
        # It ended in the middle of a round.
        return (standings,)
    return (*endings.round_card(tr, info, view.finished[-1], text_mode=text_mode), standings)


def closing_buttons(tr: Translator, view: TableView) -> list[Button]:
    rematch = REMATCH.button(tr("Rematch"), view.info.id, style=ButtonStyle.primary)
    again = [rematch] if view.public and not view.info.in_contest else []
    block = []
    if not view.info.venue.delivery.has_channel:
        # A rematch would be a way to reach a stranger again.
        again = [PLAY_EVERYWHERE.button(tr("Find an opponent"), style=ButtonStyle.primary)]
        block = [BLOCK.button(tr("Block"), view.info.id, True)]
    looking_back = [
        REVIEW.button(tr("Review"), view.info.id),
        REPLAY.button(tr("Replay"), view.info.id),
    ]
    return [*again, *(looking_back if view.result else ()), home_button(tr), *block]


def _rounds_won(tr: Translator, view: TableView) -> list[str]:
    names = seat_names(tr, view.info.seats)
    won: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for finished in view.finished:
        if finished.outcome.winners:
            won[tuple(sorted(finished.outcome.winners))].append(finished.outcome.points)
    return [
        tr.plural(
            "-# {names} won {won} of {count} round: {sum}",
            "-# {names} won {won} of {count} rounds: {sum}",
            len(view.finished),
            names=tr.listed(names[at] for at in team),
            won=len(points),
            sum=endings.sum_text(points),
        )
        for team, points in sorted(won.items())
    ]

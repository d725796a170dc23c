"""A finished match, a move at a time, with every hand face up. Steps count on through the rounds."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import ButtonVerb, MatchId, button, menu
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Card, Option, rows
from bot.chat.outgoing.paging import around
from bot.engine.match import Match
from bot.engine.moves import Action
from bot.engine.views import finished_rounds, public_view
from bot.features.review import pictures
from bot.features.review.analyses import Analyses
from bot.features.review.subject import Subject, Subjects
from bot.i18n.translator import Text, Translator
from bot.storage.people import PeopleStore
from bot.wording import describe, endings
from bot.wording.reasons import reason_text
from bot.wording.text import SEAT_MARKS, dotted, lines, seat_names

SUMMARY = ButtonVerb[int]("summary")

_LEAP = 5


def step_of(match: Match, round_number: int, moves: int = 0) -> int:
    """The step after so many moves of this round."""
    return sum(len(each.history) + 1 for each in match.rounds[: round_number - 1]) + moves


@dataclass
class Steps:
    subjects: Subjects
    analyses: Analyses
    people: PeopleStore

    async def _show(self, request: Request, match_id: MatchId, step: int) -> None:
        tr, subject = request.tr, await self.subjects.find(request, match_id)
        *starts, total = (
            step_of(subject.match, n + 1) for n in range(len(subject.match.rounds) + 1)
        )
        step = min(max(0, step), total - 1)
        number = sum(start <= step for start in starts)
        position = subject.match.positions(number)[step - starts[number - 1]]
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        options = [
            Option(tr("Round {round}", round=at), start, at == number)
            for at, start in enumerate(starts, 1)
        ]
        # Every button stays in its place for the next tap. Past either end, a step goes nowhere.
        labels = {-_LEAP: Text("⏪"), -1: tr("Previous"), 1: tr("Next"), _LEAP: Text("⏩")}
        styles = dict.fromkeys(labels, ButtonStyle.secondary) | {1: ButtonStyle.primary}
        card: Card = (
            *_position_card(tr, subject, position, text_mode=text_mode),
            lines(_move_text(tr, subject, position), self._verdict(tr, subject, position)),
            *rows(self.step.button(labels[n], match_id, step + n, style=styles[n]) for n in labels),
            self.pick_round.menu(around(options, number - 1), match_id),
            *rows([] if subject.seat is None else [SUMMARY.button(tr("Summary"), match_id)]),
        )
        await request.reply.update(card)

    step, pick_round = button("step")(_show), menu("steps")(_show)

    def _verdict(self, tr: Translator, subject: Subject, position: Match) -> str | None:
        """Only if the analysis is at hand: stepping never waits for it."""
        place = (len(position.rounds), len(position.round.history))
        rated = self.analyses.cached(subject.info.id, place[0])
        for move in rated.moves if rated and place not in subject.unchosen else ():
            if move.number == place[1] and move.seat == subject.seat and move.reason:
                best = describe.move_label(tr, move.analysis.best)
                cost = tr.percent(move.analysis.rounded_cost(move.played))
                return lines(
                    tr("🔴 That cost {percent}: **{best}** was better.", percent=cost, best=best),
                    reason_text(tr, move.reason, move.analysis.best, move.played),
                )
        return None


def _position_card(tr: Translator, subject: Subject, position: Match, *, text_mode: bool) -> Card:
    if position.round.outcome:
        finished = finished_rounds(position)[-1]
        return endings.round_card(tr, subject.info, finished, text_mode=text_mode)
    picture = pictures.all_hands(tr, position)
    names = seat_names(tr, subject.info.seats)
    legend = dotted(*(f"{SEAT_MARKS[at]} {at + 1} {name}" for at, name in enumerate(names)))
    return (f"-# {legend}", picture.alt if text_mode else picture)


def _move_text(tr: Translator, subject: Subject, position: Match) -> str:
    names, now = seat_names(tr, subject.info.seats), position.round
    if not now.history:
        return describe.opening_text(tr, public_view(position), names, subject.seat)
    seat, move = now.history[-1]
    if move is Action.DRAW and seat == subject.seat:
        return tr("You drew {tile}.", tile=now.drawn)
    if move is Action.DRAW:
        return tr("{name} drew {tile}.", name=names[seat], tile=now.drawn)
    return describe.turn_text(tr, describe.last_turn(now), names, subject.seat)

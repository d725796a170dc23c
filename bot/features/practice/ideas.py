"""The lessons that follow the first: one for each of the student's ideas, played on positions."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, Card, Option, rows
from bot.computer.coaching.reasons import explain
from bot.computer.student import Idea, student_move
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.i18n.translator import Translator, translatable
from bot.puzzles.lesson import idea_positions
from bot.storage.people import PeopleStore
from bot.tables.refusals import Refusal, RefusedError
from bot.wording.coach_buttons import IDEA_LESSON, solo_button
from bot.wording.describe import move_label
from bot.wording.quiz import answer_rows, position_card, praise
from bot.wording.reasons import IDEAS, fault_text, reason_in_full
from bot.wording.text import lines

_LESSONS = translatable(
    {
        Idea.ROOM: "An opponent who cannot lay must draw, and gathers pips for you to score. So count the unseen tiles that would fit after each move, and leave the fewest. A scarce number does that, and so does a curve towards the chain.",
        Idea.HOLD: "You may draw even when you could lay. That leaves the ends as they are. If few unseen tiles fit now, and every tile of yours would let in two or more besides, draw: one more tile costs less than opening the table. Otherwise lay. With three or four players, holding back pays far less often.",
        Idea.BLOCK: "When no tile fits any more, the stock is dealt out and fewest pips wins all the others' pips. Before you block, add up your hand, and count each unseen tile that a side would hold at the average. Block only if you are lighter.",
        Idea.SHED: "Whoever wins the round scores the pips that you still hold. So when two moves leave the same room, lay the heavier tile.",
        Idea.READ: "Someone who draws or passes probably had nothing that fitted. Leave those numbers open again, and count the tiles that fitted then as only half a danger.",
        Idea.ANSWER: "A tight table can catch you too. Look at the number that each possible reply would leave, and prefer the move after which you could still lay.",
        Idea.GUARD: "Your opponent can block too. When few tiles fit, check whether one of them would leave nothing to lay. If so, and the count does not favour you, choose another move.",
    }
)


@dataclass
class IdeaLessons:
    people: PeopleStore

    @IDEA_LESSON.handler
    async def open(self, request: Request, idea: Idea) -> None:
        """In a message of its own, so that a review stays where it is."""
        await request.reply.send(await self._card(request, idea, 0))

    @menu("ideas")
    async def pick(self, request: Request, idea: Idea) -> None:
        await request.reply.update(await self._card(request, idea, 0))

    @button("idea-at")
    async def position(self, request: Request, idea: Idea, at: int) -> None:
        await request.reply.update(await self._card(request, idea, at))

    @button("idea-tried")
    async def tried(self, request: Request, idea: Idea, at: int, move: Move) -> None:
        await request.reply.update(await self._card(request, idea, at, move))

    async def _card(self, request: Request, idea: Idea, at: int, move: Move | None = None) -> Card:
        tr, views = request.tr, idea_positions(idea)
        if not 0 <= at < len(views) or (move and move not in views[at].legal):
            raise RefusedError(Refusal.OLD_BUTTON)
        view, text_mode = views[at], (await self.people.preferences(request.user_id)).text_mode
        title = f"## {tr(IDEAS[idea])} · {at + 1}/{len(views)}"
        board = position_card(tr, view, [tr("Your opponent")] * 2, text_mode=text_mode)
        if move == (best := student_move(view)):
            onward = self.position.button(tr("Next"), idea, at + 1, style=ButtonStyle.primary)
            ending = rows([onward]) if at + 1 < len(views) else lesson_ending(tr, idea)
            return (title, *board, _praise(tr, idea, view, best), *ending)
        # The idea stands beside the buttons, where a phone shows it.
        prompt = lines(tr(_LESSONS[idea]), tr("**Which move is best here?**"))
        if move:
            fault = fault_text(tr, explain(view, best, move), move)
            prompt = lines(f"❌ **{move_label(tr, move)}**", fault)
        answers = answer_rows(tr, view.legal, lambda name, m: self.tried.button(name, idea, at, m))
        return (title, *board, prompt, *answers)


def lesson_ending(tr: Translator, taught: Idea | None) -> Card:
    """The next lesson or any other, and a match in which to try it."""
    ideas = list(Idea)
    following: list[Button] = [
        IdeaLessons.position.button(tr("Next lesson"), idea, 0)
        for idea in (ideas[ideas.index(taught) + 1 :] if taught else ideas)[:1]
    ]
    options = [Option(tr(IDEAS[idea]), idea) for idea in ideas]
    return (
        IdeaLessons.pick.menu(options, prompt=tr("Lessons in winning")),
        *rows([solo_button(tr), *following]),
    )


def _praise(tr: Translator, idea: Idea, view: SeatView, best: Move) -> str:
    reasons = {move: explain(view, best, move) for move in view.legal if move != best}
    worse = next(move for move, reason in reasons.items() if reason.idea is idea)
    return lines(praise(tr, best, best), reason_in_full(tr, reasons[worse], best, worse))

"""`/bendomino learn`: four positions. The step and the move tried are in its buttons."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import rows
from bot.engine.errors import Fault, IllegalMoveError
from bot.engine.moves import Lay
from bot.features.practice.board import board_card, gap_text
from bot.features.practice.ideas import lesson_ending
from bot.i18n.translator import translatable
from bot.puzzles import lesson
from bot.puzzles.lesson import Topic
from bot.puzzles.position import Position
from bot.storage.people import PeopleStore
from bot.wording import refusals
from bot.wording.describe import move_label
from bot.wording.shared_buttons import LESSON, SIDE_STYLES
from bot.wording.text import lines

_TASKS = translatable(
    {
        Topic.MATCH: "The chain has two ends, **A** and **B**. A tile must **match** an end's number.\n**End B shows 4. Tap the tile that matches.**",
        Topic.FIT: "Tiles are curved: they bend **right** when the numbers go up, and **left** when they go down.\n**Both your tiles match the 2 at B, but only one fits. Which?**",
        Topic.DOUBLE: "A double's numbers go neither up nor down, so **you choose its bend**.\n**Lay 5-5 at B, bending whichever way you like.**",
        Topic.RING: "Now and then the two ends come face to face.\n**Find the tile that matches both, and close the ring.**",
    }
)
_PRAISE = translatable(
    {
        Topic.MATCH: "**That is it.** 4 meets 4, and end B now shows 2.",
        Topic.FIT: "**It fits.** From 2 up to 5 bends right, into free space. From 2 down to 1 would have bent left, into the chain.",
        Topic.DOUBLE: "**Good.** A bend can open the way for your own tiles, or shut it for others.",
        Topic.RING: "**💍 A ring!** It ends the round, and fewest pips wins. More often you win by laying your last tile, and if you cannot lay one, you draw.\nYou are ready to play. The next lessons show how to win.",
    }
)


@dataclass
class Lesson:
    people: PeopleStore

    @LESSON.handler
    @Command("learn", "Learn by playing, in about a minute")
    async def learn(self, request: Request, number: int = 1, move: Lay | None = None) -> None:
        topic = Topic(number)
        tr, position = request.tr, lesson.POSITIONS[topic]
        text, mistakes = _TASKS[topic], []
        buttons = [
            LESSON.button(move_label(tr, lay), topic.value, lay, style=SIDE_STYLES[lay.side])
            for lay in lesson.choices(topic)
        ]
        try:
            if move and lesson.is_passed(topic, after := position.after(move)):
                text, position = _PRAISE[topic], Position(after.chain, ())
                onward = LESSON.button(tr("Next"), topic.value + 1, None, style=ButtonStyle.primary)
                buttons = [onward] if topic.value < len(Topic) else []
            elif move:
                mistakes = [
                    tr("That tile can be laid, but it leaves the ring open: try the other one.")
                ]
        except IllegalMoveError as error:
            # The board itself says why a tile does not fit.
            mistakes = [] if error.fault is Fault.NO_FIT else [tr(refusals.MOVE[error.fault])]
        title = tr("## Learn Bendomino · {step} of {steps}", step=topic.value, steps=len(Topic))
        text_mode = (await self.people.preferences(request.user_id)).text_mode
        # Until a first try, the moves would give the answer away. A double has no wrong one.
        shows_moves = move is not None or topic is Topic.DOUBLE
        board = board_card(tr, position, text_mode=text_mode, shows_moves=shows_moves)
        if text_mode and topic is Topic.RING and position.hand:
            board += (gap_text(tr, position),)
        card = (
            lines(title, tr(text)),
            *board,
            *(f"❌ {each}" for each in mistakes),
            *(rows(buttons) or lesson_ending(tr, None)),
        )
        await request.reply.update(card)

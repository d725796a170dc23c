"""Count, and against the computer Hint. Each shows in the hand until the next move."""

from dataclasses import dataclass
from functools import partial

from cachetools import LRUCache

from bot.chat.incoming.buttons import MatchId, button
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.matches.message_sync import MessageSync
from bot.chat.matches.table_access import TableAccess
from bot.chat.outgoing.cards import Block, Button, Card, Menu, Picture, Row
from bot.computer.coaching.coach import Hint, find_hint
from bot.computer.thinker import Thinker
from bot.engine.moves import Lay
from bot.engine.views import seat_view
from bot.i18n.translator import Translator
from bot.runtime.shared_work import SharedWork
from bot.runtime.workers import WorkerError
from bot.tables import turns
from bot.tables.table import Table
from bot.wording.counts import counting_aid
from bot.wording.describe import move_label
from bot.wording.reasons import reason_text, sequel_lines
from bot.wording.scenes import move_title
from bot.wording.text import lines, seat_names
from renderer.scene import HandScene

_HINTS = Limit("hints", 20, per_seconds=60)
_REMEMBERED = 2000


class GivenHints:
    """By match and position. A restart forgets them, and their buttons come back."""

    def __init__(self) -> None:
        self.hints: LRUCache[tuple[int, int], Hint] = LRUCache(_REMEMBERED)
        self.counts: LRUCache[tuple[int, int], bool] = LRUCache(_REMEMBERED)

    def added_to(self, tr: Translator, card: Card, table: Table, seat: int) -> Card:
        """The hand's card with what was asked for, in place of the button that asked."""
        key, player = (table.info.id, table.position), table.info.seats[seat]
        if table.on_turn is not player or not player.is_present:
            return card
        if key in self.counts:
            view, names = seat_view(table.running_match(), seat), seat_names(tr, table.info.seats)
            card = _answered(card, aid_buttons(tr, *key)[0], counting_aid(tr, view, names))
        if hint := self.hints.get(key):
            marked = tuple(_marked(tr, block, hint) for block in card)
            card = _answered(marked, aid_buttons(tr, *key)[1], _hint_text(tr, hint))
        return card


@dataclass
class Hints:
    tables: TableAccess
    thinker: Thinker
    sync: MessageSync
    given: GivenHints
    limits: PersonLimits

    def __post_init__(self) -> None:
        self._hints: SharedWork[Hint] = SharedWork()

    @button("hint")
    async def hint(self, request: Request, match_id: MatchId, position: int) -> None:
        table = await self.tables.tapped(request, match_id, is_hand=True)
        seat = turns.require_turn(table, request.user_id, position)
        if not table.info.is_practice:
            raise DeclinedError(
                "Hints are for matches against the computer: try one with `/bendomino solo`."
            )
        self.limits.spend(_HINTS, request)
        view = seat_view(table.running_match(), seat)
        think = partial(self.thinker.run, [request.user_id], find_hint, view, position)
        try:
            hint = await self._hints.run((match_id, position), think)
        except WorkerError:
            raise DeclinedError("I could not work out a hint just now: try again.") from None
        await self.tables.registry.change(match_id, turns.take_hint)
        self.given.hints[match_id, position] = hint
        await self.sync.redraw_hand(match_id, request.user_id)

    @button("count")
    async def count(self, request: Request, match_id: MatchId, position: int) -> None:
        table = await self.tables.tapped(request, match_id, is_hand=True)
        turns.require_turn(table, request.user_id, position)
        self.given.counts[match_id, position] = True
        await self.sync.redraw_hand(match_id, request.user_id)


def aid_buttons(tr: Translator, match_id: int, position: int) -> tuple[Button, Button]:
    return (
        Hints.count.button(tr("Count"), match_id, position),
        Hints.hint.button(tr("Hint"), match_id, position),
    )


def _answered(card: Card, used: Button, answer: str) -> Card:
    blocks = [
        Row(tuple(each for each in b.buttons if each != used)) if isinstance(b, Row) else b
        for b in card
    ]
    first_row = next(at for at, block in enumerate(blocks) if isinstance(block, Row | Menu))
    return (*blocks[:first_row], answer, *(b for b in blocks[first_row:] if b != Row(())))


def _marked(tr: Translator, block: Block, hint: Hint) -> Block:
    if not (isinstance(block, Picture) and isinstance(block.scene, HandScene)):
        return block
    move, note = (
        (hint.move, tr("picture|hint"))
        if isinstance(hint.move, Lay)
        else (hint.rival, tr("picture|best tile"))
    )
    label = move_title(tr, move) if isinstance(move, Lay) else None
    ghosts = (
        each._replace(note=note) if each.label == label else each for each in block.scene.ghosts
    )
    return block._replace(scene=block.scene._replace(ghosts=tuple(ghosts)))


def _hint_text(tr: Translator, hint: Hint) -> str:
    move = move_label(tr, hint.move)
    if hint.reason is None:
        return tr("💡 Hint: **{move}**. No other move does better here.", move=move)
    rival = move_label(tr, hint.rival or hint.move)
    advice = tr("💡 Hint: **{move}** rather than {rival}.", move=move, rival=rival)
    if hint.rival is None:
        advice = tr("💡 Hint: **{move}**.", move=move)
    elif not isinstance(hint.move, Lay):
        advice = tr(
            "💡 Hint: **{move}**, holding your tiles back. The best tile to lay is **{rival}**.",
            move=move,
            rival=rival,
        )
    return lines(
        advice,
        reason_text(tr, hint.reason, hint.move, hint.rival or hint.move),
        *(f"-# {line}" for line in sequel_lines(tr, hint.reason)),
    )

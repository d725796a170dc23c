"""Asking before a step that ends a match for good, when its name does not say that it will."""

from enum import StrEnum

from bot.i18n.translator import translatable
from bot.storage.models import Status
from bot.tables.registry import Registry, Step
from bot.tables.table import Table


class Cost(StrEnum):
    UNSCORED = "unscored"
    LOSS = "loss"
    PLACED = "placed"


QUESTIONS = translatable(
    {
        Cost.UNSCORED: "**End this match?** Nobody else is playing, so it ends unscored and you cannot come back to it.",
        Cost.LOSS: "**End this match?** After the first round it counts as a loss, and you cannot come back to it.",
        Cost.PLACED: "**End this match?** It cannot be taken up again, and whoever left first is placed last.",
    }
)


async def change_if_agreed(
    registry: Registry, match_id: int, step: Step, *agreed: Cost | None
) -> tuple[Table, Cost | None]:
    """Changes nothing, and gives the cost to ask about, unless that is one of those agreed to.

    The cost is judged in the step itself, as a round can end between a question and its answer.
    """
    unasked: Cost | None = None

    def guarded(table: Table) -> Table:
        nonlocal unasked
        after = step(table)
        unasked = None if _cost(after) in agreed else _cost(after)
        return table if unasked else after

    return await registry.change(match_id, guarded), unasked


def _cost(after: Table) -> Cost | None:
    if after.info.status is Status.FINISHED:
        return Cost.LOSS if after.info.is_solo else Cost.PLACED
    return Cost.UNSCORED if not after.info.status.is_open and after.was_played else None

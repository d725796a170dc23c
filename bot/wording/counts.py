"""What a player can count, in words. Nothing here rests on another player's tiles."""

from collections.abc import Sequence

from bot.computer.board import Tiles, pips_of
from bot.computer.counting import Count, Outlook, blocking_moves, declined_by, fitting, listed
from bot.engine.moves import Side
from bot.engine.views import SeatView
from bot.i18n.translator import Translator
from bot.wording.describe import move_label
from bot.wording.text import lines


def counting_aid(tr: Translator, view: SeatView, names: Sequence[str]) -> str:
    outlook = Outlook(view)
    unseen = outlook.unseen
    return lines(
        tr("🧮 **Unseen:** {tiles}", tiles=_tiles(tr, unseen)),
        *(
            tr(
                "**Fit at {side}:** {tiles}",
                side=side,
                tiles=_tiles(tr, unseen & fitting(outlook.board, side)),
            )
            for side in Side
        ),
        *declined_lines(tr, view, names),
        tr(
            "-# Pips in your hand: {pips}. In an unseen tile, on average: {average}.",
            pips=pips_of(outlook.hand),
            average=tr.number(pips_of(unseen) / unseen.bit_count(), 1),
        ),
    )


def declined_lines(tr: Translator, view: SeatView, names: Sequence[str]) -> list[str]:
    return [
        tr("{name} drew or passed on {numbers}.", name=name, numbers=tr.listed(sorted(numbers)))
        for seat, name in enumerate(names)
        if seat != view.seat and (numbers := declined_by(view.public, seat).numbers)
    ]


def block_warning(tr: Translator, view: SeatView) -> str | None:
    if moves := [f"**{move_label(tr, move)}**" for move in blocking_moves(view)]:
        return tr("🔒 Blocks the round, so that fewest pips wins: {moves}", moves=", ".join(moves))
    return None


def count_text(tr: Translator, count: Count) -> str:
    """With no guess at a total: each figure is one that the round's result will bear out."""
    if count.rival == count.unseen:
        return tr(
            "You would count {pips} against their {theirs}.",
            pips=count.pips,
            theirs=count.unseen_pips,
        )
    own = tr("You would count {pips}.", pips=count.pips)
    if count.own:
        own = tr.plural(
            "With the stock dealt out, you would count {pips} plus {count} unseen tile.",
            "With the stock dealt out, you would count {pips} plus {count} unseen tiles.",
            count.own,
            pips=count.pips,
        )
    rival = tr.plural(
        "They would count {count} unseen tile, and those average {average}.",
        "They would count {count} unseen tiles, and those average {average}.",
        count.rival,
        average=tr.number(count.unseen_pips / count.unseen, 1),
    )
    return f"{own} {rival}"


def _tiles(tr: Translator, tiles: Tiles) -> str:
    return ", ".join(map(str, listed(tiles))) or tr("no tile")

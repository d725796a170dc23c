"""A position to work on alone, as the lesson and the puzzle show it."""

from bot.chat.outgoing.cards import Card, Picture
from bot.engine.lattice import Bend
from bot.i18n.translator import Translator, translatable
from bot.puzzles.position import Position
from bot.puzzles.routes import routes
from bot.wording import describe, scenes
from bot.wording.text import lines
from renderer.pictures import draw_hand

_BENDS = translatable({Bend.LEFT: "left", Bend.RIGHT: "right"})


def board_card(
    tr: Translator, position: Position, *, text_mode: bool, shows_moves: bool = True
) -> Card:
    """Without `shows_moves` nothing says which tiles match or fit, for when that is the question."""
    chain, hand = position
    alt, tiles = describe.chain_text(tr, chain), describe.hand_text(tr, hand)
    tried = hand if shows_moves else ()
    notes = describe.misfit_notes(tr, chain, tried)
    if text_mode:
        return (lines(alt, tiles, *describe.lay_notes(tr, chain, tried), *notes),)
    scene = scenes.practice(tr, chain, tried)._replace(hand=hand)
    picture = Picture("board.png", f"{alt} {tiles}".strip(), draw_hand, scene, tr=tr)
    return (picture, lines(*notes)) if notes else (picture,)


def gap_text(tr: Translator, position: Position) -> str:
    """How the ends lie to each other, which a ring cannot be planned without."""
    found = routes(position.chain, len(position.hand))
    if not found:
        return tr("Your tiles are too few for any free way from end A to end B.")
    return lines(
        *(
            tr.plural(
                "End A would reach end B with {count} tile that bends: {bends}.",
                "End A would reach end B with {count} tiles that bend: {bends}.",
                len(route),
                bends=", ".join(tr(_BENDS[bend]) for bend in route),
            )
            for route in found
        ),
        tr(
            "A tile bends right when its numbers go up, left when they go down, and a double either way. From end B the same way runs backwards, with left and right swapped."
        ),
    )

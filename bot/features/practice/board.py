"""A position to work on alone, as the lesson and the puzzle show it."""

from bot.i18n.translator import Translator
from bot.puzzles.position import Position
from bot.ui import describe, scenes
from bot.ui.cards import Card, Picture
from bot.ui.text import lines
from renderer.pictures import draw_hand


def board_card(tr: Translator, position: Position, *, text_mode: bool) -> Card:
    chain, hand = position
    alt, tiles = describe.chain_text(tr, chain), describe.hand_text(tr, hand)
    notes = describe.misfit_notes(tr, chain, hand)
    if text_mode:
        return (lines(alt, tiles, *describe.lay_notes(tr, chain, hand), *notes),)
    picture = Picture(
        "board.png", f"{alt} {tiles}".strip(), draw_hand, scenes.practice(tr, *position)
    )
    return (picture, lines(*notes)) if notes else (picture,)

"""Reads typed moves in the words of the player's own buttons, as well as in English."""

import re
import unicodedata

from bot.engine.lattice import Bend
from bot.engine.moves import Action, Lay, Move, Side
from bot.engine.tiles import Tile
from bot.i18n.translator import Translator
from bot.wording.describe import move_label

_ANY_TILE = Tile(0, 0)
# What other keyboards give for the ends' letters, a tile's hyphen, and a capital I.
_ENDS = re.compile(r"(?<=\d) ?([\u0430\u0431\u0432])(?![^\W\d])")
_AS_LATIN = str.maketrans("\u0430\u0431\u0432", "abb")
_HYPHENS = re.compile(r"(?<=\d)[\u2010-\u2015\u2212\u30fc]")


def in_english(tr: Translator, typed: str) -> str:
    """Whatever is not a word of a move is left as it is."""
    text = _folded(typed)
    for word, english in sorted(_words(tr).items(), key=lambda pair: -len(pair[0])):
        # Japanese needs no space before a word, so an end's letter may come right before it.
        text = re.sub(rf"(?:\b|(?<=\d[ab])|(?<=\d [ab])){re.escape(word)}$", f" {english}", text)
    return text.strip()


def is_suggested(tr: Translator, move: Move, typed: str) -> bool:
    """Whether the move holds every word typed so far, with its tile either way round."""
    turned = f"{move.tile.high}-{move.tile.low}" if isinstance(move, Lay) else ""
    spellings = f" {move} {turned} {move_label(tr, move)} {move_label(tr.app, move)}"
    known = " " + _folded(spellings).replace("-", "- ")
    return all(f" {word}" in known for word in _folded(typed).replace("-", "- ").split())


def _words(tr: Translator) -> dict[str, str]:
    words = {}
    # The command's own description is in the language of the player's Discord.
    for language in (tr.app, tr):
        for action in Action:
            words[_folded(move_label(language, action))] = str(action)
        for bend in Bend:
            label = move_label(language, Lay(_ANY_TILE, Side.A, bend))
            words[_folded(label.replace(f"{_ANY_TILE} {Side.A}", ""))] = str(bend)
    return words


def _folded(text: str) -> str:
    """Without case or accents, and with full-width letters and digits made plain."""
    letters = unicodedata.normalize("NFKD", text.casefold()).replace("\u0131", "i")
    plain = " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())
    return _ENDS.sub(lambda end: " " + end[1].translate(_AS_LATIN), _HYPHENS.sub("-", plain))

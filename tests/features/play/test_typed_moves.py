import pytest

from bot.engine.moves import parse_move
from bot.features.play.typed_moves import in_english, is_suggested
from bot.i18n.translator import Translator
from bot.wording.describe import move_label
from tests.i18n.speaking import SHIPPED, every_language


def speaker(locale, draw, left):
    return Translator(locale, {"Draw": (draw,), "{tile} {side} left": ("{tile} {side} " + left,)})


RUSSIAN, TURKISH = speaker("ru", "Взять", "влево"), speaker("tr", "Taş çek", "sol")
JAPANESE = speaker("ja", "引く", "左")


@pytest.mark.parametrize(
    ("tr", "typed", "move"),
    [
        (RUSSIAN, "ВЗЯТЬ", "draw"),
        (RUSSIAN, "Draw", "draw"),
        (RUSSIAN, "0-0 В влево", "0-0 B left"),
        (RUSSIAN, "6-3а", "3-6 A"),
        (RUSSIAN, "0-0 б left", "0-0 B left"),
        (TURKISH, "tas  cek", "draw"),
        (JAPANESE, "０ー０　Ｂ左", "0-0 B left"),
        (JAPANESE.in_app(RUSSIAN), "взять", "draw"),
    ],
)
def test_moves_are_read_as_each_keyboard_types_them(tr, typed, move):
    assert str(parse_move(in_english(tr, typed))) == move


@every_language
def test_what_a_button_says_can_be_typed(code):
    tr = SHIPPED.translator(code)
    moves = [parse_move(text) for text in ("draw", "pass", "0-0 A left", "0-0 B right", "3-6 A")]
    for move in moves:
        for typed in (move_label(tr, move), str(move)):
            assert parse_move(in_english(tr, typed)) == move
            assert [each for each in moves if is_suggested(tr, each, typed)] == [move]

from pathlib import Path

import pytest

import renderer
from bot.i18n.faults import forms
from renderer.parts import widgets
from renderer.pictures import free_memory
from renderer.surface import theme
from renderer.surface.canvas import Canvas
from renderer.surface.geometry import Box
from tests.i18n.gallery import dates, gallery
from tests.i18n.labels import Asking, label_faults
from tests.i18n.speaking import SHIPPED, every_language, source


@every_language
def test_every_label_has_its_glyphs_and_fits_its_box(code):
    """For missing glyphs, run `python -m bench.cut_fonts`."""
    tr, drawn = Asking(SHIPPED.translator(code)), []
    # A part that an earlier test has drawn would not have its label written again.
    free_memory()
    with label_faults(drawn) as faults:
        for draw, scene in gallery(tr):
            draw(scene)
        widgets.text("".join(sorted({*"".join(dates(tr))})), 20, room=2000)
    assert sorted(faults) == []
    labels = {f"{e.context}|{forms(e.id)[0]}" for e in source() if "picture" in (e.context or "")}
    everything = "\n".join(drawn)
    seen = {key for key, words in tr.answers.items() if words.replace("\u202f", " ") in everything}
    assert labels - seen == set(), "add these to the gallery"


@pytest.mark.parametrize(
    ("words", "room", "fault"),
    [
        ("Zu lang für dieses Feld", 960, "leaves its box"),
        ("Zu lang für dieses Feld", 180, "too long"),
        ("한글", 180, "needs the glyphs"),
        ("Passt", 180, "drawn over"),
    ],
)
def test_the_check_can_fail(words, room, fault):
    canvas, box = Canvas.filled(600, 100, theme.NIGHT), Box(200, 20, 200, 60)
    with label_faults() as faults:
        widgets.draw_plate(canvas, box)
        canvas.draw(widgets.text(words, 30, backdrop=theme.PLATE, room=room), box.centre)
        if fault == "drawn over":
            canvas.draw(widgets.seat_badge(1, theme.PLATE), box.centre)
    assert [fault in each for each in faults] == [True]


def test_the_fonts_stay_small():
    fonts = Path(renderer.__file__).with_name("fonts")
    assert sum(file.stat().st_size for file in fonts.iterdir()) < 1_000_000

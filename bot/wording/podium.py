"""The first three places, of a tournament or a season."""

from collections.abc import Sequence

from bot.chat.outgoing.cards import Picture
from bot.i18n.translator import Translator
from renderer.pictures import draw_podium
from renderer.scene import PodiumScene
from renderer.surface.lettering import writable

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_MOST_ON_A_STEP = 4


def podium_picture(tr: Translator, placed: Sequence[tuple[int, str, str]]) -> Picture:
    """From each place, its holder's name, and what to write if no font can draw that."""
    steps = (
        [writable(name) or instead or "…" for place, name, instead in placed if place == step]
        for step in MEDALS
    )
    scene = PodiumScene(tuple(tuple(names[:_MOST_ON_A_STEP]) for names in steps))
    alt = "; ".join(f"{place}. {name}" for place, name, _ in placed)
    return Picture("podium.png", alt, draw_podium, scene, tr=tr)

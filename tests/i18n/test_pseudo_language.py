"""In a language with no Latin letters, any that reach a player have bypassed the translator."""

import re

import pytest

from bot.chat.outgoing.render_pool import RenderPool
from bot.i18n.catalogues import Catalogues
from bot.runtime.workers import WorkerPool
from renderer.pictures import free_memory
from renderer.surface.art import Art
from tests.e2e.fixtures import run_here
from tests.i18n.speaking import speak, write_catalogue
from tests.i18n.tour import Tour

SHOWN = {"content", "label", "placeholder", "description", "name", "title"}
NAMES = ("Ann", "Bob", "Cy", "Dee")
ZONE = r"UTC|[A-Z][a-z]+/[A-Z][A-Za-z ]+"
# Commands, names, time zones, the ends' letters, and what Discord fills in by itself.
NEUTRAL = re.compile(
    "|".join([r"`/[^`]*`", *NAMES, ZONE, r"Bendomino|English|\b[AB]\b|<t:\d+:\w>"])
)
WIDE, CYRILLIC = 0xFF21, 0x410


def pseudo(sentence, context=None):
    """A label that is marked for pictures comes out in Cyrillic, and all else in wide letters."""
    shift = (CYRILLIC if "picture" in (context or "") else WIDE) - ord("A")
    return re.sub(
        r"(\{\w+\}|`/[^`]*`)|[A-Za-z]",
        lambda found: found[1] or chr(ord(found[0]) + shift),
        sentence,
    )


@pytest.fixture
def tuning(tuning, tmp_path):
    # Japanese, because Babel's lists and dates have no Latin letters there either.
    write_catalogue(tmp_path, "ja", pseudo)
    return tuning._replace(catalogues=Catalogues(tmp_path))


def shown(value, key=None):
    if isinstance(value, dict):
        return [s for key, each in value.items() for s in shown(each, key)]
    if isinstance(value, list):
        return [s for each in value for s in shown(each)]
    return [value] if key in SHOWN and isinstance(value, str) else []


def latin(texts):
    return {text for text in texts if re.search("[A-Za-z]", NEUTRAL.sub("", text))}


def test_the_check_can_fail():
    assert latin(shown({"components": [{"label": pseudo("Join {n}").format(n="us")}]}))


@pytest.mark.long
@pytest.mark.unabridged
async def test_no_word_bypasses_the_translator(world, monkeypatch):
    drawn, pictures, write, draw = [], [], Art.write, RenderPool.draw
    monkeypatch.setattr(Art, "write", lambda *given: drawn.append(given[2]) or write(*given))
    monkeypatch.setattr(
        RenderPool, "draw", lambda *given: pictures.append(given[1]) or draw(*given)
    )
    monkeypatch.setattr(WorkerPool, "run", run_here)
    free_memory()
    speak(world, "ja")

    await Tour(world, NAMES).everywhere()

    # The commands have a test of their own.
    texts = shown([r.json for r in world.env.http_requests if not r.path.endswith("/commands")])
    assert len(set(texts)) > 150
    assert latin(texts + drawn) == set()
    assert pseudo("stock", "picture") in drawn
    # Only a move's name may be drawn without the context that takes it to the gallery.
    unmarked = set(re.findall("[\uff21-\uff5a]+", " ".join(drawn)))
    assert unmarked <= set(pseudo("Draw Pass left right").split())
    assert {each.filename for each in pictures if each.tr.locale != "ja"} == set()

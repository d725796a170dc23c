"""In a language with no Latin letters, any that reach a player have bypassed the translator."""

import re

import pytest

from bot.i18n.catalogues import Catalogues
from renderer.art import Art
from renderer.pictures import free_memory
from tests.e2e.messages import answer, labels, parts
from tests.i18n.speaking import speak, write_catalogue

SHOWN = {"content", "label", "placeholder", "description", "name"}
# Names, the ends' letters, and what Discord fills in by itself.
NEUTRAL = re.compile(r"`/[^`]*`|Ann|Bob|Cy|Dee|Bendomino|UTC|\b[AB]\b|<t:\d+:\w>")


def pseudo(sentence):
    wide = {
        letter: letter + 0xFEE0 for letter in range(ord("A"), ord("z") + 1) if chr(letter).isalpha()
    }
    kept = r"(\{\w+\}|`/[^`]*`)|."
    return re.sub(kept, lambda found: found[1] or found[0].translate(wide), sentence)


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
    return {word for text in texts for word in re.findall("[A-Za-z]+", NEUTRAL.sub("", text))}


def lays(message):
    return [b["label"] for b in parts(message, 2) if b.get("custom_id", "").startswith("bd:move")]


def test_the_check_can_fail():
    assert latin(shown({"components": [{"label": pseudo("Join {n}").format(n="us")}]})) == {"us"}


@pytest.mark.long
async def test_no_word_bypasses_the_translator(world, monkeypatch):
    drawn, write = [], Art.write
    monkeypatch.setattr(Art, "write", lambda *given: drawn.append(given[2]) or write(*given))
    free_memory()
    speak(world, "ja")
    ann, bob = players = world.ann, world.bob

    async def tap(player, message, label):
        return await world.tap(player, message, pseudo(label))

    async def tap_everything(player, message):
        for label in labels(message):
            if label in labels(message) and label != pseudo("Go to table"):
                await world.tap(player, message, label)

    await world.command(bob, "settings", text_mode=True)
    await world.command(ann, "start", target=20, pace="slow")
    await tap(bob, world.table(), "Join")
    await tap(ann, answer(await tap(ann, world.table(), "Add computer")), "Easy")
    await world.tap(ann, world.table(), pseudo("Remove computer (easy)"))
    await world.choose(ann, world.table(), "teams")
    await tap_everything(world.cy, world.table())
    await tap(world.cy, world.table(), "Leave")
    await world.choose(ann, world.table(), "two_sided")
    await world.command(bob, "stop")
    await tap(ann, world.table(), "Keep playing")
    await world.command(world.cy, "leave")
    await ann.select(world.table(), [], custom_id="bd:house:1")
    await tap(ann, world.table(), "Start")
    while pseudo("Rematch") not in labels(world.table()):
        (player,) = (each for each in players if lays(world.dm(each)))
        await world.tap(player, world.dm(player), lays(world.dm(player))[0])
    await tap(ann, world.table(), "Replay")
    for name in ("rules", "learn", "puzzle", "leaderboard", "history", "export", "settings"):
        await tap_everything(ann, answer(await world.command(ann, name)))
    await world.command(ann, "stats", player=bob)
    await world.command(ann, "solo")
    await world.command(ann, "play", move="nonsense")
    await tap_everything(ann, world.dm(ann))
    await world.command(ann, "leave")
    manager = world.member("Manager", manage_guild=True)
    for name in ("show", "season"):
        await tap_everything(
            manager, answer(await manager.slash(world.channel, f"bendomino-admin {name}"))
        )
    await tap_everything(ann, answer(await world.command(ann, "forget")))

    # tests/i18n/test_command_tree.py looks at the commands.
    texts = shown([r.json for r in world.env.http_requests if not r.path.endswith("/commands")])
    assert len(set(texts)) > 100
    assert pseudo("stock") in drawn
    assert latin(texts + drawn) == set()

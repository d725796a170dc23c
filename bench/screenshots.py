"""Retakes the screenshots in docs/images: `python -m bench.screenshots`. Needs Chromium.

Each is the real bot in simcord's preview at a phone's width, played from seeded deals.
"""

import asyncio
import io
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

import simcord
from PIL import Image
from playwright.async_api import Browser, async_playwright
from simcord.actors import MemberActor

from bot.app import tuned_bot
from bot.runtime.tuning import Tuning
from bot.settings import Settings
from tests.e2e.messages import alts, answer, moves, text
from tests.e2e.world import World
from tests.features.practice.test_practice import solve
from tests.features.tournaments.night import Night

IMAGES = Path(__file__).parents[1] / "docs" / "images"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PICTURES_LOADED = (
    "() => [...document.querySelectorAll('#focused-content img')].every(i => i.naturalWidth)"
)


class Camera:
    def __init__(self, world: World, browser: Browser) -> None:
        self._world = world
        self._browser = browser

    async def shoot(self, name: str, viewer: MemberActor, message: object) -> Image.Image:
        world = self._world
        async with world.env.preview(world.channel, viewers=[viewer]) as preview:
            await preview.show(message)
            page = await self._browser.new_page(
                viewport={"width": 440, "height": 2400}, device_scale_factor=1.5
            )
            await page.goto(preview.url)
            element = page.locator("#focused-content")
            await element.get_by_text("Bendomino").first.wait_for()
            await page.wait_for_function(PICTURES_LOADED)
            await page.wait_for_timeout(9000 if name == "replay" else 500)
            shot = Image.open(io.BytesIO(await element.screenshot())).convert("RGB")
            await page.close()
        if name:
            save(shot, name)
        return shot


def save(image: Image.Image, name: str) -> None:
    image.save(IMAGES / f"{name}.png", optimize=True)


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    size = (left.width + right.width, max(left.height, right.height))
    both = Image.new("RGB", size, left.getpixel((2, left.height - 2)))
    both.paste(left, (0, 0))
    both.paste(right, (left.width, 0))
    return both


async def tour(world: World, camera: Camera) -> None:
    players = ann, bob = world.ann, world.bob
    # Or the welcome would come after the first lobby.
    await world.env.settle()
    for _ in range(5):
        await world.quick_match(ann, bob, world.cy)
    await world.lobby(ann, bob, target=100)
    await camera.shoot("lobby", ann, world.table())
    await world.tap(ann, world.table(), "Start")
    for _ in range(1000):
        await world.move(*players)
        player = world.on_turn(*players)
        panel = world.dm(player)
        laid = int(re.search(r"chain of (\d+)", alts(panel)[-1])[1])
        if "❌" in text(panel) and len(moves(panel)) >= 3 and laid >= 7:
            break
    else:
        raise RuntimeError("No position was worth a screenshot.")
    hand = answer(await world.tap(player, world.table(), "My hand"))
    table = await camera.shoot("", player, world.table())
    save(side_by_side(table, await camera.shoot("", player, hand)), "match")
    await world.play_out(*players)
    await camera.shoot("result", ann, world.table())
    await camera.shoot("replay", ann, answer(await world.tap(ann, world.table(), "Replay")))
    review = answer(await world.tap(ann, world.table(), "Review"))
    summary = await camera.shoot("", ann, review)
    await world.tap(ann, review, "Choice 1")
    save(side_by_side(summary, await camera.shoot("", ann, review)), "review")
    for command in ("rules", "learn", "puzzle", "leaderboard"):
        await camera.shoot(command, ann, answer(await world.command(ann, command)))
    await camera.shoot("stats", ann, answer(await world.command(ann, "stats", player=bob)))
    manager = world.member("Manager", manage_guild=True)
    for player in players:
        await solve(world, player)
    await manager.slash(world.channel, "bendomino-admin daily", hour=9)
    await world.restart(downtime=33 * 3600)
    await world.env.advance_time(61)
    await camera.shoot("daily", ann, world.table())


async def tournament(world: World, camera: Camera) -> None:
    """The second round of a Swiss, in a channel of its own."""
    world.channel, night = world.new_channel(), Night(world)
    players = [world.ann, world.bob, world.cy, world.dee, *map(world.member, ("Eve", "Fay", "Gus"))]
    await night.begin(*players)
    await night.play_round()
    await camera.shoot("tournament", world.ann, night.message)


async def home(world: World, camera: Camera) -> None:
    """Of someone with a turn to take, a challenge to answer and a game night to join."""
    world.channel = world.new_channel()
    kim, lou, max_ = map(world.member, ("Kim", "Lou", "Max"))
    await Night(world).create(start="in 2 hours")
    await world.begin(kim, lou, channel=(channel := world.new_channel()), pace="slow")
    player = world.on_turn(kim, lou, channel=channel)
    await world.command(max_, "challenge", opponent=player)
    await camera.shoot("home", player, answer(await world.command(player, "home")))


async def club(world: World, camera: Camera) -> None:
    """In a server of its own, from the welcome to the end of its first season."""
    manager = world.member("Manager", manage_guild=True)
    await world.env.settle()
    await camera.shoot("welcome", manager, world.table())
    card = answer(await world.tap(manager, world.table(), "Set up the club"))
    for choice in ("Europe/London", "4"):
        await world.choose(manager, card, choice)
    await camera.shoot("club", manager, card)
    for label in ("Open the club", "All settings"):
        await world.tap(manager, card, label)
    await camera.shoot("admin", manager, card)
    ann, bob, cy = world.ann.id, world.bob.id, world.cy.id
    await world.add_finished_matches([[(ann, 100), (bob, 60), (cy, 20)]] * 5)
    question = answer(await manager.slash(world.channel, "bendomino-admin season"))
    await world.tap(manager, question, "Start season 2")
    await camera.shoot("season", manager, world.table())


async def main(seed: int) -> None:
    tuning = Tuning(deals=random.Random(seed), draw_seconds=(0, 0), rated_target=1)
    # The simulator cannot wait for a drawing process or a backup.
    tuning = tuning._replace(busy_seconds=-1, first_backup_seconds=1e9)
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings("no-token", Path(folder) / "bot.db")
        bot = tuned_bot(settings, tuning)
        async with async_playwright() as playwright, simcord.run(bot, settle_timeout=20) as env:
            env.backend.bot_user.name = "Bendomino"
            chromium = shutil.which("chromium")
            browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
            world = World(env, settings, tuning)
            try:
                await tour(world, Camera(world, browser))
                await tournament(world, Camera(world, browser))
                await home(world, Camera(world, browser))
                world = World(env, settings, tuning)
                await club(world, Camera(world, browser))
            finally:
                await env.bot.close()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1))

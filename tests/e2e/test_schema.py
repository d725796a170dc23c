"""Commands and messages against Discord's own API schema, where a copy is at hand."""

import json
import os
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from bot.chat.settings_card import Topic
from tests.e2e.messages import answer, labels
from tests.features.tournaments.night import Night
from tests.i18n.speaking import SHIPPED

BESIDE_THE_CHECKOUT = Path(__file__).parents[3] / "shared" / "discord-openapi.json"
SCHEMA = Path(os.environ.get("DISCORD_OPENAPI", BESIDE_THE_CHECKOUT))

pytestmark = pytest.mark.skipif(not SCHEMA.exists(), reason="set DISCORD_OPENAPI to the schema")


@pytest.fixture(scope="module")
def complaints():
    api = json.loads(SCHEMA.read_text(encoding="utf-8"))

    def check(method, path, body):
        # A literal path, such as .../@original, comes before one with a variable in its place.
        routes = sorted(api["paths"], key=lambda route: route.count("{"))
        route = next(r for r in routes if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", r), path))
        request = api["paths"][route][method.lower()]["requestBody"]["content"]["application/json"]
        validator = Draft202012Validator(request["schema"] | {"components": api["components"]})
        return [
            f"{method} {route}: {e.message[:300]}" for e in validator.iter_errors(as_sent(body))
        ]

    return check


def as_sent(value):
    """Discord accepts as numbers the ids and permission sets that its schema calls strings."""
    if isinstance(value, list):
        return [as_sent(item) for item in value]
    if not isinstance(value, dict):
        return value
    sent = {key: as_sent(item) for key, item in value.items()}
    if "filename" in sent:
        sent["id"] = str(sent["id"])
    if "users" in sent:
        sent["users"] = list(map(str, sent["users"]))
    if "recipient_id" in sent:
        sent["recipient_id"] = str(sent["recipient_id"])
    return sent


def test_the_check_can_fail(complaints):
    button = {"type": 2, "style": 1, "custom_id": "x", "label": "x" * 81}
    body = {"components": [{"type": 1, "components": [button]}]}
    assert complaints("POST", "/channels/1/messages", body)
    assert complaints("PUT", "/applications/1/commands", [{"name": "x", "description": "x" * 101}])


@pytest.mark.tuning(catalogues=SHIPPED)
async def test_every_kind_of_request_is_valid(world, complaints):
    world.close_dms(world.cy)
    await world.begin(world.ann, world.cy, channel=world.new_channel(), pace="slow")
    await world.quick_match(world.ann, world.bob, pace="slow")
    await world.restart()
    await world.tap(world.ann, world.table(), "Replay")
    review = answer(await world.tap(world.ann, world.table(), "Review"))
    await world.tap(world.ann, review, "Step through")
    for command in ("rules", "learn", "puzzle", "leaderboard", "stats", "history", "export"):
        await world.command(world.ann, command)
    await world.tap(
        world.ann, answer(await world.command(world.ann, "settings")), "Turn alerts off"
    )
    await world.command(world.ann, "challenge", opponent=world.dee)
    await world.tap(world.dee, world.posts()[-1], "Decline")
    world.env.create_guild()
    await world.env.settle()
    waiting = answer(await world.command(world.dee, "find"))
    await world.command(world.bob, "find", pace="slow")
    asked = answer(await world.tap(world.dee, waiting, "Look everywhere"))
    await world.tap(world.dee, asked, "Ladder")
    await world.tap(world.dee, asked, "Live")
    await world.command(world.ann, "solo")
    await world.command(world.ann, "home")
    await world.ann.autocomplete(world.channel, "bendomino play", "move", "")
    await world.command(world.ann, "leave")
    assert_all_valid(world, complaints)


@pytest.mark.only_on("sqlite")
@pytest.mark.tuning(crowded_tables=1, small_server_tables=0)
async def test_a_crowded_bots_requests_are_valid(bobs_turn, complaints):
    world = bobs_turn
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    await world.tap(world.bob, world.dm(world.bob), "Show the board")
    assert_all_valid(world, complaints)


@pytest.mark.only_on("sqlite")
async def test_tournaments_sharing_and_the_daily_post_are_valid(world, complaints):
    world.close_dms(world.cy)
    night = Night(world)
    await night.create(start="in 2 hours", weekly=True)
    await night.join(world.ann, world.bob, world.cy)
    await night.organise("Fill to 4 with computers", "Cancel the tournament", "Cancel every week")
    for system, results in (("swiss", "Standings"), ("knockout", "Bracket")):
        await night.begin(world.ann, world.bob, world.cy, world.dee, system=system)
        for label in ("My match", "Watch", results, "Leave"):
            await night.tap(world.cy, label)
        await night.organise("4", "Remove")
        await night.play_out()
    await world.tap(world.ann, answer(await world.command(world.ann, "history")), "Tournaments")
    await world.tap(world.ann, answer(await world.command(world.ann, "leaderboard")), "Share")
    await world.member("Max", manage_guild=True).slash(
        world.channel, "bendomino-admin daily", hour=1
    )
    await world.restart(downtime=3600)
    await world.env.advance_time(61)
    assert "Leave my name out" in labels(world.table())
    assert_all_valid(world, complaints)


@pytest.mark.only_on("sqlite")
@pytest.mark.tuning(welcome_seconds=3600)
async def test_the_welcome_settings_forms_and_events_are_valid(world, complaints):
    manager, night = world.member("Max", manage_guild=True), Night(world)
    await world.env.settle()
    club = answer(await world.tap(manager, world.table(), "Set up the club"))
    await world.tap(manager, club, "Another time zone")
    await world.choose(manager, club, "4")
    await world.tap(manager, club, "Open the club")
    for topic in Topic:
        await world.tap(manager, club, "All settings")
        await world.choose(manager, club, topic.value)
    await night.join(world.ann)
    question = answer(await night.tap(manager, "Start"))
    await world.tap(manager, question, "Remind all, and start in 10 minutes")
    await world.tap(manager, answer(await night.tap(manager, "Start")), "Start now")
    about_events = [r for r in world.env.http_requests if r.json and "scheduled" in r.path]
    assert [r.method for r in about_events] == ["POST", "PATCH", "PATCH"]
    assert_all_valid(world, complaints)


def assert_all_valid(world, complaints):
    # Validating is slow, and most requests repeat an earlier one with other words in it.
    shapes = {
        re.sub(r'"[^"]*"(?=[,}\]])|\d+', "", f"{r.method} {r.path[:9]} {json.dumps(r.json)}"): r
        for r in world.env.http_requests
        if r.json
    }
    assert {request.method for request in shapes.values()} == {"PUT", "POST", "PATCH"}
    assert [c for r in shapes.values() for c in complaints(r.method, r.path, r.json)] == []

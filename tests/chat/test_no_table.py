"""With no table and no DM, as in a tournament, only a mention can show a player their turn."""

import pytest

from tests.chat.test_turn_watch import RETRY, begin_outage, timeouts
from tests.e2e.messages import answer, labels, moves
from tests.e2e.world import ANN_OPENS
from tests.features.play.test_clocks import alerts
from tests.features.tournaments.night import Night

pytestmark = [
    pytest.mark.tuning(message_retry_seconds=(RETRY,), clock_retry_seconds=100),
    pytest.mark.only_on("sqlite"),
]


@pytest.fixture
def night(world, dealer):
    dealer.stack(ANN_OPENS)
    world.env.inject_error("POST", "/users/@me/channels", status=400, code=40003, times=None)
    return Night(world)


@pytest.mark.parametrize("wants_alerts", [True, False])
async def test_the_turn_has_its_full_time_from_the_mention(world, night, wants_alerts):
    for player in (world.ann, world.bob, world.cy):
        await world.command(player, "settings", alerts=wants_alerts)
    await night.begin(world.ann, world.bob, world.cy)
    await world.env.advance_time(31)
    (alert,) = alerts(world.channel)
    assert ("Turn alerts off" in labels(alert)) == wants_alerts

    await world.env.advance_time(115)
    assert timeouts(world) == []
    await world.env.advance_time(7)
    assert timeouts(world)


async def test_an_outage_after_the_mention_costs_no_turn(world, night):
    await night.begin(world.ann, world.bob, world.cy)
    await world.env.advance_time(60)
    begin_outage(world)
    await world.env.advance_time(200)
    world.env.backend.faults.clear()
    await world.env.advance_time(100)

    assert timeouts(world) == []
    (alert,) = alerts(world.channel)
    (player,) = (each for each in night.players if each.mention in alert.content)
    assert moves(answer(await world.tap(player, alert, "My hand")))
    await world.env.advance_time(122)
    assert timeouts(world)

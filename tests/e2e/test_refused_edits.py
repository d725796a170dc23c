"""Discord may take a card as a new message and yet refuse it as an edit."""

import json
from fnmatch import fnmatch

import pytest
from simcord.http import router

from tests.e2e.messages import alts, answer, moves, text
from tests.e2e.world import ANN_OPENS

REFUSALS = [(400, 50035), (400, 50006), (400, 0), (413, 40005), (500, 0)]
PICTURE, BOARD = "attachment://", "round 1"


@pytest.fixture
def refuse(world, dealer, monkeypatch):
    """For good, the requests that fit `pattern` and hold these words."""
    dealer.stack(ANN_OPENS)

    def plant(pattern, words, status, code):
        def check(backend, method, path):
            body = json.dumps(backend.http_requests[-1].json)
            if fnmatch(f"{method} {path}", pattern) and words in body:
                raise router.BackendError(status, code, "Planted")

        monkeypatch.setattr(router, "_check_faults", check)

    return plant


def assert_one_of_each_with_a_picture(world):
    for channel in (world.channel, world.ann.user.dm_channel, world.bob.user.dm_channel):
        (message,) = world.posts(channel)
        assert alts(message)


@pytest.mark.parametrize(("status", "code"), REFUSALS)
@pytest.mark.parametrize("words", [PICTURE, BOARD])
async def test_play_goes_on_in_pictures_with_no_edit(world, refuse, caplog, words, status, code):
    refuse("PATCH *", words, status, code)
    await world.begin(world.ann, world.bob)
    assert_one_of_each_with_a_picture(world)
    assert moves(world.dm(world.bob))
    if (words, status) != (BOARD, 500):
        await world.tap(world.bob, world.dm(world.bob), "2-6 B")
        assert_one_of_each_with_a_picture(world)
        assert moves(world.dm(world.ann))
    logged = [each.getMessage() for each in caplog.records if "Discord refused" in each.msg]
    assert 0 < len(logged) == len(set(logged))


@pytest.mark.parametrize(("status", "code"), [(403, 50005), (403, 50013)])
async def test_a_first_dm_that_cannot_become_a_hand_is_replaced(world, refuse, status, code):
    refuse("PATCH /channels/*", BOARD, status, code)
    await world.begin(world.ann, world.bob)
    assert_one_of_each_with_a_picture(world)


@pytest.mark.parametrize(("status", "code"), REFUSALS)
async def test_a_placeholder_that_its_token_cannot_fill_is_edited_in_the_channel(
    world, refuse, status, code
):
    refuse("PATCH /webhooks/*", PICTURE, status, code)
    placeholder = (await world.command(world.ann, "solo")).response
    assert [(each.id, bool(alts(each))) for each in world.posts()] == [(placeholder.id, True)]
    assert alts(world.dm(world.ann))
    assert "🖼️" in text(answer(await world.tap(world.ann, world.table(), "My hand")))


async def test_where_new_messages_fare_no_better_words_are_edited_in_place(world, refuse):
    refuse("*", PICTURE, 400, 50035)
    await world.begin(world.ann, world.bob)
    table = world.table().id
    await world.tap(world.bob, world.dm(world.bob), "2-6 B")
    assert world.table().id == table
    assert "End B shows 2" in text(world.table())


@pytest.mark.parametrize("words", [PICTURE, BOARD])
async def test_a_match_in_ones_own_dm_gets_its_picture(world, refuse, words):
    refuse("PATCH *", words, 400, 50035)
    await world.ann.user.slash("bendomino solo", level="easy")
    (hand,) = world.posts(world.ann.user.dm_channel)
    assert alts(hand)
    assert moves(hand)

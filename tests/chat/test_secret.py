import pytest

from bot.chat.outgoing.reply import Reply
from bot.chat.outgoing.secret import LeakError, Secret, compose_for
from bot.storage.models import Venue
from tests.e2e.messages import text


async def hand():
    return Secret(("3-6",))


async def test_a_hand_is_composed_only_for_a_persons_own_dm():
    assert await compose_for(Venue.private(1, 2).delivery.audience, hand) == ("3-6",)
    for venue in (Venue(1, 2), Venue.guest(2)):
        with pytest.raises(LeakError):
            await compose_for(venue.delivery.audience, hand)


@pytest.mark.tuning(message_retry_seconds=(600,))
async def test_a_hand_is_not_put_into_an_answer_that_everyone_sees(bobs_turn, monkeypatch, errors):
    world, placeholder = bobs_turn, Reply.placeholder
    monkeypatch.setattr(Reply, "placeholder", lambda reply: placeholder(reply, public=True))
    await world.command(world.bob, "hand")
    assert not any("Your tiles" in text(each) for each in world.posts())
    assert errors()

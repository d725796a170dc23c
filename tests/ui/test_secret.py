import pytest

from bot.storage.models import Venue
from bot.ui.secret import LeakError, Secret, compose_for


async def hand():
    return Secret(("3-6",))


async def test_a_hand_is_composed_only_for_a_persons_own_dm():
    assert await compose_for(Venue.private(1, 2).audience, hand) == ("3-6",)
    for venue in (Venue(1, 2), Venue.guest(2)):
        with pytest.raises(LeakError):
            await compose_for(venue.audience, hand)

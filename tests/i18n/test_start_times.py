import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.chat.incoming.request import DeclinedError
from bot.features.tournaments.schedule.start_times import read_start
from tests.i18n.speaking import SHIPPED, every_language

WEDNESDAY_NOON = datetime(2027, 1, 6, 12, tzinfo=UTC)


@every_language
def test_the_examples_of_a_start_time_are_understood(code):
    tr = SHIPPED.translator(code)

    def read(words):
        return f"{read_start(words, tr.locale, ZoneInfo('UTC'), WEDNESDAY_NOON):%d %H:%M}"

    with pytest.raises(DeclinedError) as refusal:
        read("?")
    examples = re.findall("`(.+?)`", tr(str(refusal.value)))
    assert sorted(map(read, examples)) == ["06 12:30", "06 20:00", "08 20:00"]

import pytest

from tests.e2e.messages import answer, labels, said
from tests.e2e.world import ANN_OPENS
from tests.i18n.speaking import SAMPLES, speak

pytestmark = pytest.mark.tuning(catalogues=SAMPLES)


@pytest.mark.parametrize(
    ("locale", "code"),
    [("de", "de"), ("es-ES", "es-ES"), ("es-419", "es-ES"), ("en-GB", ""), ("tlh", ""), ("", "")],
)
def test_a_locale_finds_its_catalogue(locale, code):
    assert SAMPLES.match(locale) == code


async def test_each_reads_their_own_language_and_a_timer_keeps_it(world, dealer):
    dealer.stack(ANN_OPENS)
    speak(world, "de", Ann="nl", Bob="es-419")
    await world.begin(world.ann, world.bob)
    await world.restart()
    await world.env.advance_time(45)
    assert "Ir a mis fichas" in labels(world.bob.user.dm_channel.history()[-1])
    await world.env.advance_time(90)
    assert world.log()[-1][1] == "timeout"
    assert "Meine Hand" in labels(world.table())
    assert "Go to table" in labels(world.dm(world.ann))
    assert "Ir a la mesa" in labels(world.dm(world.bob))


async def test_a_locale_is_written_only_when_it_changes_and_is_forgotten(world):
    await world.command(world.ann, "rules")
    assert world.sql("SELECT * FROM preferences") == world.sql("SELECT * FROM servers") == []
    speak(world, Ann="de")
    assert "Deine Einstellungen" in said(await world.command(world.ann, "settings"))
    world.sql("UPDATE preferences SET locale = 'untouched'")
    question = answer(await world.command(world.ann, "forget"))
    assert world.sql("SELECT locale FROM preferences") == [("untouched",)]
    await world.tap(world.ann, question, "Delete my data")
    assert world.sql("SELECT * FROM preferences") == []

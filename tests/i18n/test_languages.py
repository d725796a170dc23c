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
    assert world.log()[1][1] == "timeout"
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


async def test_a_chosen_language_comes_first_and_redraws_the_hand(bobs_turn):
    world = bobs_turn
    assert "Deutsch" in said(await world.command(world.bob, "settings", language="de"))
    assert "Zum Tisch" in labels(world.dm(world.bob))
    assert "My hand" in labels(world.table())
    speak(world, Bob="es-ES")
    assert "Deine Einstellungen" in said(await world.command(world.bob, "settings"))
    assert "Your settings" in said(await world.command(world.bob, "settings", language="en-US"))
    assert "Tus ajustes" in said(await world.command(world.bob, "settings", language="auto"))


async def test_a_manager_sets_the_language_of_tables_alone(bobs_turn):
    world, choose = bobs_turn, "bendomino-admin language"
    manager = world.member("Manager", manage_guild=True)
    assert "Deutsch" in said(await manager.slash(world.channel, choose, language="de"))
    assert "Meine Hand" in labels(world.table())
    assert "Go to table" in labels(world.dm(world.bob))
    await world.restart()
    assert "Deutsch" in said(await manager.slash(world.channel, "bendomino-admin show"))
    await manager.slash(world.channel, choose, language="auto")
    assert "My hand" in labels(world.table())


async def test_commands_are_named_as_the_readers_discord_lists_them(world):
    async def named(player, **options):
        return said(await world.command(player, "settings", **options)).split("`")[1]

    speak(world, Ann="de")
    assert await named(world.ann, language="en-US") == "/bendomino einstellungen sprache:"
    assert await named(world.bob, language="de") == "/bendomino settings language:"


async def test_a_move_is_typed_in_either_language(world, dealer):
    dealer.stack(ANN_OPENS)
    speak(world, "de")
    await world.begin(world.ann, world.bob)
    (offered,) = await world.bob.autocomplete(world.channel, "bendomino play", "move", "zie")
    assert (offered["name"], offered["value"]) == ("Ziehen", "draw")
    await world.command(world.bob, "play", move="ziehen")
    assert ("draw", "chosen") in world.log()

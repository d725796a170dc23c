"""In a chat without the bot, a table whose edits are refused is posted anew by a tap's token."""

from tests.loopback.model import Refusal, RefusedError
from tests.loopback.process import until


async def test_the_first_table_has_its_picture(world, bot, monkeypatch):
    def edit(message, body, files, edit=world.edit):
        if files:
            raise RefusedError(Refusal.INVALID_FORM_BODY)
        return edit(message, body, files)

    def pictures_at_tables():
        return [len(each.shown.files) for each in chat.messages.values() if each.is_lasting]

    monkeypatch.setattr(world, "edit", edit)
    chat = world.add_chat(player := world.add_user(), "group")
    await bot.start()
    await until(lambda: "Ready in" in bot.log)
    world.command(player, chat, "solo", level="easy")

    await until(lambda: pictures_at_tables() == [1])
    assert " ERROR " not in bot.log

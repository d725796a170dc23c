"""The lasting feature in docs/development.md, run as it stands there."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import op
from alembic.migration import MigrationContext
from alembic.operations import Operations

from bot import app
from bot.chat import keeper
from bot.chat.incoming import buttons, commands, request
from bot.chat.outgoing import cards, notifier
from bot.runtime import parts
from bot.storage import columns, database
from tests.e2e.messages import answer

PAGE = Path(__file__).parents[1] / "docs" / "development.md"
IMPORTED = (keeper, buttons, commands, request, cards, notifier, parts, columns, database)


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setattr(commands, "_COMMANDS", list(commands._COMMANDS))
    monkeypatch.setattr(buttons, "VERBS", dict(buttons.VERBS))
    names = {name: value for module in IMPORTED for name, value in vars(module).items()}
    names |= {"sa": sa, "op": op, "metadata": sa.MetaData(), "dataclass": dataclass}
    names["__name__"] = __name__
    blocks = re.findall(r"```python\n(# bot/.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(blocks), names)
    monkeypatch.setattr(app, "_SETUPS", [*app._SETUPS, names["setup"]])
    return names


@pytest.mark.only_on("sqlite")
async def test_a_reminder_outlasts_a_restart_and_comes_once(world, example):
    def migrate(connection):
        with Operations.context(MigrationContext.configure(connection)):
            example["upgrade"]()

    async with world.env.bot.parts.get(database.Database).transaction() as connection:
        await connection.run_sync(migrate)
    await world.restart()
    await world.command(world.ann, "remind", minutes=10)
    await world.tap(world.bob, answer(await world.command(world.bob, "remind")), "Cancel")
    await world.restart(downtime=300)
    assert world.pings() == []
    await world.env.advance_time(3600)
    await world.restart()
    assert world.pings() == [f"{world.ann.mention}, time to play!"]

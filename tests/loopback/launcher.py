"""The `bendomino` command, pointed at a loopback port: `python -m ... PORT SETUP [ARGUMENT...]`."""

import asyncio
import json
import pkgutil
import sys
from datetime import timedelta
from functools import partial
from random import Random
from typing import NamedTuple

TURN_SECONDS = 120.0
# The tuning with which one table is a crowd.
CROWDED = {
    "crowded_tables": 1,
    "small_server_tables": 0,
    "held_table_seconds": 2.0,
    "keep_tokens_seconds": 1.0,
}


class Setup(NamedTuple):
    """How the launched bot differs from a real one, besides where it connects."""

    # Drawing is most of a move's cost, and a picture's caption says all that the audit needs.
    draws: bool = True
    # For a live turn. Its alert comes sooner in proportion.
    turn_seconds: float = TURN_SECONDS
    # Whether it pauses before a computer's move or a forced draw, as it does for people.
    pauses: bool = True
    # `module:function`, each called before the bot starts.
    bugs: tuple[str, ...] = ()
    # Between two logins, if not the real time.
    login_seconds: float | None = None
    # For the deals and the computers, in place of the system's random source.
    seed: int | None = None
    # Other fields of its Tuning.
    tuning: dict[str, float] | None = None
    # The time, as `time.time()` gives it, at which its date changes in UTC.
    midnight: float | None = None


def launch(port, setup, arguments):
    # Imported here because a computer's worker imports this module too, and needs none of them.
    import discord
    import yarl

    from tests.loopback import captions

    captions.install(draws=setup.draws)

    from bot.app import tuned_bot
    from bot.cli import run
    from bot.cli.main import main
    from bot.runtime.tuning import Tuning
    from bot.storage.models import Pace
    from bot.tables import clock

    for bug in setup.bugs:
        pkgutil.resolve_name(bug)()
    if setup.midnight:
        _move_midnight(setup.midnight)
    scale = setup.turn_seconds / clock.TURN_SECONDS[Pace.LIVE]
    clock.TURN_SECONDS[Pace.LIVE] *= scale
    clock.ALERT_SECONDS[Pace.LIVE] *= scale
    hurried = Tuning(computer_seconds=0.1, draw_seconds=(0.0, 0.2))
    # So that even a match of one round is rated.
    tuning = Tuning() if setup.pauses else hurried._replace(rated_target=1)
    tuning = tuning._replace(login_seconds=setup.login_seconds or tuning.login_seconds)
    if seconds := setup.login_seconds:
        run._LOGIN_RETRY_SECONDS = seconds
        discord.Client.before_identify_hook = lambda *_, initial: asyncio.sleep(
            0 if initial else seconds
        )
    if setup.seed is not None:
        tuning = tuning._replace(deals=Random(setup.seed), computer_seeds=Random(setup.seed))
        tuning = tuning._replace(daily_secrets=Random(setup.seed))
    run.create_bot = partial(tuned_bot, tuning=tuning._replace(**setup.tuning or {}))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    return main(arguments)


def _move_midnight(moment):
    from bot.chat.incoming.days import Days

    now, ahead = Days.now, timedelta(seconds=-moment % 86_400)

    async def later(days, request):
        return await now(days, request) + ahead

    Days.now = later


if __name__ == "__main__":
    sys.exit(launch(int(sys.argv[1]), Setup(*json.loads(sys.argv[2])), sys.argv[3:]))

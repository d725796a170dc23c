"""What a command says when Discord refuses it, or cannot be reached."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.chat.outgoing.troubles import NETWORK_ERRORS
from bot.cli.errors import CommandError

_AUTHENTICATION_FAILED = 4004
_WRONG_SHARDS = (4010, 4011)
_REJECTED = (
    "Discord rejected DISCORD_TOKEN. Open https://discord.com/developers/applications, choose "
    "your application, then Bot, then Reset Token, and put the new token in your .env."
)


@contextmanager
def discord_errors() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise CommandError(_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise CommandError(_REJECTED) from None
        if error.code in _WRONG_SHARDS:
            raise CommandError(
                "Discord refused this count of shards. In BENDOMINO_SHARDS, allow at least one "
                "for every 2,500 servers."
            ) from None
        raise CommandError(f"Discord closed the connection with code {error.code}.") from None
    except discord.HTTPException as error:
        raise CommandError(f"Discord answered {error.status}. Try again in a while.") from None
    except NETWORK_ERRORS as error:
        raise CommandError(
            f"Cannot reach Discord ({type(error).__name__}). Check the network and try again."
        ) from None

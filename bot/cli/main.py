"""The `bendomino` command: parses the arguments and hands over to one subcommand.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments) -> int`. Only
the chosen one is imported, so that `replay` does not wait for discord.py to load.
"""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import TextIO, cast

from bot import VERSION
from bot.cli.errors import CommandError
from bot.runtime.redaction import redacted

_SUBCOMMANDS = {
    "run": "run the bot (the default)",
    "demo": "play in a browser, with no token or account",
    "doctor": "check the settings, the database and the token",
    "backup": "write the database to a SQLite file, even while the bot runs",
    "restore": "put a backup in the database's place",
    "copy": "move everything to another database, SQLite or PostgreSQL",
    "rebuild": "recompute leaderboards and ratings from the stored results",
    "servers": "list the servers that have removed the bot, or delete one's data",
}
_GAME_SUBCOMMANDS = {
    "replay": "judge match records and draw them",
    "hint": "print a computer's move for a record",
    "review": "rate every choice in a record, and explain the costliest",
    "arena": "play computer opponents against each other",
}


class _Redacting:
    """Any message may quote an argument or a setting, in which a secret has landed by a slip."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(redacted(text))

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["run"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file name may hold characters that this console cannot show.
            stream.reconfigure(errors="backslashreplace")
    out, errors = (cast(TextIO, _Redacting(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(errors):
        return _run(_parser(words[0]).parse_args(words))


def _run(arguments: argparse.Namespace) -> int:
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except CommandError as error:
        print(f"bendomino: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has gone: the flush at exit must not fail as well.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception:
        # Python itself would print it unredacted.
        traceback.print_exc()
        return 1
    return status


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bendomino",
        description="Hosts Bendomino on Discord. With no subcommand, runs the bot.",
        epilog="Settings come from the environment or from .env: DISCORD_TOKEN, BENDOMINO_DB and "
        "BENDOMINO_HTTP.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    subparsers = parser.add_subparsers(title="subcommands", metavar="COMMAND", required=True)
    for name, summary in (_SUBCOMMANDS | _GAME_SUBCOMMANDS).items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            package = "bot.cli.games" if name in _GAME_SUBCOMMANDS else "bot.cli"
            module = import_module(f"{package}.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser

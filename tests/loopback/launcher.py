"""The `bendomino` command, pointed at a loopback port: `python -m ... PORT [ARGUMENT...]`."""

import sys


def launch(port, arguments):
    # Imported here because a computer's worker imports this module too, and needs none of them.
    import discord
    import yarl

    from bot.cli.main import main

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    return main(arguments)


if __name__ == "__main__":
    sys.exit(launch(int(sys.argv[1]), sys.argv[2:]))

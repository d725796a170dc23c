"""Gives the simulator's people and servers locales of their own, and tests small catalogues."""

from pathlib import Path

from bot.i18n.catalogues import Catalogues

SAMPLES = Catalogues(Path(__file__).with_name("samples"))


def speak(world, server="en-US", **people):
    """From now on. People are given by name, and anyone else has the server's locale."""

    def set_locales(event, payload):
        if event == "INTERACTION_CREATE":
            user = payload.get("member", payload)["user"]
            payload["locale"] = people.get(user["username"], server)
            if "guild_id" in payload:
                payload["guild_locale"] = server

    feeds = world.env.backend.subscribers
    feeds[:] = [set_locales, *(feed for feed in feeds if feed.__name__ != "set_locales")]

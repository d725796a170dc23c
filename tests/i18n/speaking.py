"""Gives the simulator's people and servers locales of their own, and tests small catalogues."""

from functools import cache
from pathlib import Path

import pytest

from bot.i18n import upkeep
from bot.i18n.catalogues import Catalogues
from bot.i18n.extraction import template
from bot.i18n.faults import forms
from bot.runtime.tuning import Tuning

SHIPPED = Tuning().catalogues
every_language = pytest.mark.parametrize("code", ["en-US", *SHIPPED.files])
source = cache(template)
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


def write_catalogue(folder, code, translate=lambda text, _: text):
    """A complete catalogue, in which `translate` is given each English text and its context."""
    file = folder / f"{code}.po"
    catalogue = upkeep.updated(file, source())
    for entry in list(catalogue)[1:]:
        texts = [translate(text, entry.context) for text in forms(entry.id)]
        entry.string = texts[-1:] * catalogue.num_plurals if entry.pluralizable else texts[0]
    upkeep.save(file, catalogue)
    return file

"""Fills in what a new application lacks in Discord's developer portal. It replaces nothing."""

import asyncio
import logging
from typing import Any

import discord

from bot.chat.incoming.permissions import INVITED
from bot.chat.outgoing.troubles import DISCORD_ERRORS
from renderer.icon import draw_icon

_DESCRIPTION = (
    "Dominoes with curved tiles: a tile must match, and it must fit. Play friends or the computer "
    "with a tap. Type /bendomino home to begin."
)

_log = logging.getLogger(__name__)


def leaves_bot_out(application: discord.AppInfo) -> bool:
    """Whether Discord's own Add App link is as it comes, and so adds the commands alone.

    A private application may have no such link, and an owner may have chosen another or none.
    """
    config = application.guild_integration_config
    link = config.oauth2_install_params if config else None
    is_used = application.bot_public and not application.custom_install_url
    return bool(is_used and link and "bot" not in link.scopes)


async def fill_in(application: discord.AppInfo, bot: discord.ClientUser) -> None:
    """One request each, as a refusal of one must cost neither the others nor the start."""
    icon = await asyncio.to_thread(draw_icon)
    wanted: list[tuple[str, object, Any, dict[str, Any]]] = [
        ("install link", leaves_bot_out(application), application, _install_link(application)),
        ("description", not application.description, application, {"description": _DESCRIPTION}),
        ("icon", not application.icon, application, {"icon": icon}),
        ("avatar", not bot.avatar, bot, {"avatar": icon}),
    ]
    for name, is_lacking, owner, fields in wanted:
        try:
            if is_lacking:
                await owner.edit(**fields)
                print(f"Set the application's {name}.", flush=True)
        except DISCORD_ERRORS as error:
            _log.warning("Could not set the %s, which the developer portal can: %s", name, error)


def _install_link(application: discord.AppInfo) -> dict[str, Any]:
    fields = {
        "guild_install_scopes": ["applications.commands", "bot"],
        "guild_install_permissions": INVITED,
    }
    # A kind of install that is left out would be turned off.
    if application.user_integration_config:
        fields["user_install_scopes"] = ["applications.commands"]
    return fields

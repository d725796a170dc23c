"""The permissions that the bot asks for, and the check that it has them."""

from collections.abc import Iterable

import discord

from bot.ui.text import listed
from bot.ui.words import refusals

_ANYWHERE = ("view_channel", "embed_links", "attach_files")
IN_CHANNEL = (*_ANYWHERE, "send_messages")
IN_THREAD = (*_ANYWHERE, "send_messages_in_threads")
FOR_OWN_THREAD = (*IN_THREAD, "create_public_threads")


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys((*IN_CHANNEL, *IN_THREAD), True))
    return discord.utils.oauth_url(application_id, permissions=permissions)


def complaint(granted: discord.Permissions, needed: Iterable[str]) -> str | None:
    missing = [f"**{refusals.PERMISSION_NAMES[n]}**" for n in needed if not getattr(granted, n)]
    return refusals.MISSING_PERMISSIONS.format(permissions=listed(missing)) if missing else None

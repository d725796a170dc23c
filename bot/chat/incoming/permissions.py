"""The permissions that the bot asks for, and the check that it has them."""

from collections.abc import Iterable

import discord

from bot.chat.incoming.request import DeclinedError, Request
from bot.i18n.translator import Translator, translatable

USER_INSTALL_IS_OFF = (
    "To play in DMs and group chats, tick User Install on the app's Installation tab, and restart."
)

_ANYWHERE = ("view_channel", "embed_links", "attach_files")
IN_CHANNEL = (*_ANYWHERE, "send_messages")
IN_THREAD = (*_ANYWHERE, "send_messages_in_threads")
FOR_OWN_THREAD = (*IN_THREAD, "create_public_threads")
INVITED = discord.Permissions(**dict.fromkeys((*IN_CHANNEL, *IN_THREAD), True))

_NAMES = translatable(
    {
        "view_channel": "View Channel",
        "send_messages": "Send Messages",
        "send_messages_in_threads": "Send Messages in Threads",
        "embed_links": "Embed Links",
        "attach_files": "Attach Files",
        "create_public_threads": "Create Public Threads",
        "create_events": "Create Events",
        "manage_roles": "Manage Roles",
    }
)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITED)


def granting_link(application_id: int, guild: discord.Guild, names: Iterable[str]) -> str:
    """Inviting the bot again replaces its role's permissions, so this asks for those too."""
    wanted = discord.Permissions(**dict.fromkeys((*IN_CHANNEL, *IN_THREAD, *names), True))
    for role in guild.me.roles:
        if role.managed:
            wanted |= role.permissions
    return discord.utils.oauth_url(
        application_id, permissions=wanted, guild=guild, disable_guild_select=True
    )


def named(tr: Translator, names: Iterable[str]) -> str:
    return tr.listed(f"**{tr(_NAMES[name])}**" for name in names)


def allows_user_install(client: discord.Client) -> bool:
    return client.application is not None and client.application.user_integration_config is not None


def user_install_link(application_id: int) -> str:
    link = discord.utils.oauth_url(application_id, scopes=["applications.commands"])
    return f"{link}&integration_type=1"


def require(request: Request, needed: Iterable[str]) -> None:
    if missing := [name for name in needed if not getattr(request.bot_permissions, name)]:
        raise DeclinedError(
            "I am missing {permissions} in this channel: ask a server manager to allow that, then try again.",
            permissions=named(request.tr, missing),
        )

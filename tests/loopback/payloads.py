"""Discord's JSON for each thing, with the fields that discord.py needs."""

from tests.loopback.model import EPHEMERAL, User

APPLICATION_ID = 900_000_000_000_000_001
BOT = {
    "id": str(APPLICATION_ID),
    "username": "Bendomino",
    "discriminator": "0",
    "avatar": None,
    "bot": True,
}
APPLICATION = {
    "id": str(APPLICATION_ID),
    "name": "Bendomino",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": BOT,
    "verify_key": "",
    "flags": 0,
}
# View Channel, Send Messages, Embed Links, Attach Files and Send Messages in Threads.
INVITED_PERMISSIONS = 274877959168
_CREATE_PUBLIC_THREADS = 1 << 35
_EXTERNAL_APPS = 1 << 50

_LONG_AGO = "2020-01-01T00:00:00+00:00"
_MEMBERSHIP = {"roles": [], "joined_at": _LONG_AGO, "flags": 0, "deaf": False, "mute": False}
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


def user(person):
    return {"id": str(person.id), "username": person.name, "discriminator": "0", "avatar": None}


def place(where):
    """The ids that say where an event happened."""
    guild_id = {"guild_id": str(where.guild_id)} if where.guild_id else {}
    return {"channel_id": str(where.id), **guild_id}


def channel(where):
    if where.installer and not where.guild_id:
        kind = {"type": 3, "owner_id": str(where.installer.id)} if where.is_group else {"type": 1}
        return {"id": str(where.id), **kind, "recipients": [user(where.installer)]}
    if where.recipient:
        return {"id": str(where.id), "type": 1, "recipients": [user(where.recipient)]}
    return {
        "id": str(where.id),
        "type": 0,
        "guild_id": str(where.guild_id),
        "name": "games",
        "position": 0,
        "permission_overwrites": [],
    }


def thread(where, parent):
    archive = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
    counts = {"message_count": 0, "member_count": 1, "thread_metadata": archive}
    return (
        channel(where) | counts | {"type": 11, "parent_id": str(parent.id), "owner_id": BOT["id"]}
    )


def guild(guild_id, channels):
    return {
        "id": str(guild_id),
        "name": "Games",
        "unavailable": False,
        # Everyone has View Channel, and the bot what its invite asks for.
        "roles": [
            {"id": str(guild_id), "name": "@everyone", "permissions": "1024"},
            {"id": BOT["id"], "name": "Bendomino", "permissions": str(INVITED_PERMISSIONS)},
        ],
        "member_count": 1,
        "members": [{"user": BOT, **_MEMBERSHIP, "roles": [BOT["id"]]}],
        "channels": [channel(each) for each in channels if not each.is_deleted],
    }


def message(posted):
    return {
        "id": str(posted.id),
        **place(posted.channel),
        "type": 0,
        "author": BOT,
        "flags": posted.flags,
        "content": posted.shown.content,
        "components": posted.shown.components,
        "attachments": [
            {"id": str(posted.id + at), "filename": name, "size": size, "url": "", "proxy_url": ""}
            for at, (name, (size, _)) in enumerate(posted.shown.files.items())
        ],
        "embeds": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "timestamp": _LONG_AGO,
        "edited_timestamp": None,
    }


def tap(interaction):
    return _interaction(interaction) | {
        "type": 3,
        "message": message(interaction.message),
        "data": {"component_type": 2, "custom_id": interaction.custom_id},
    }


def command(interaction, group, name, options):
    people = {key: value for key, value in options.items() if isinstance(value, User)}
    values = [
        {"name": key, "type": _OPTION_TYPES[type(value)], "value": value}
        for key, value in options.items()
        if key not in people
    ] + [{"name": key, "type": 6, "value": str(each.id)} for key, each in people.items()]
    resolved = {"users": {str(each.id): user(each) for each in people.values()}}
    if interaction.channel.guild_id:
        member = _MEMBERSHIP | {"permissions": str(INVITED_PERMISSIONS)}
        resolved["members"] = dict.fromkeys(resolved["users"], member)
    data = {"options": [{"name": name, "type": 1, "options": values}], "resolved": resolved}
    return _interaction(interaction) | {
        "type": 2,
        "data": {"id": group["id"], "name": group["name"], "type": 1, **data},
    }


def callback(interaction, kind, answer):
    """`answer` is the message that the response made or changed, if any."""
    summary = {"id": str(interaction.id), "type": 3 if interaction.message else 2}
    if answer is None:
        return {"interaction": summary}
    return {
        "interaction": summary
        | {
            "response_message_id": str(answer.id),
            "response_message_ephemeral": bool(answer.flags & EPHEMERAL),
        },
        "resource": {"type": kind, "message": message(answer)},
    }


def _interaction(interaction):
    where, who = interaction.channel, {"user": user(interaction.user)}
    owners, rights = {"0": str(where.guild_id or 0)}, interaction.user.permissions
    if where.installer:
        owners = {"1": str(where.installer.id)}
        rights = INVITED_PERMISSIONS | (0 if interaction.user in where.muted else _EXTERNAL_APPS)
    return {
        "id": str(interaction.id),
        "application_id": str(APPLICATION_ID),
        "token": interaction.token,
        "version": 1,
        "context": 0 if where.guild_id else 1 if where.recipient else 2,
        "authorizing_integration_owners": owners,
        "attachment_size_limit": 10 * 2**20,
        "app_permissions": str(INVITED_PERMISSIONS | _CREATE_PUBLIC_THREADS),
        "channel": channel(where),
        **place(where),
        **(
            {"member": {**who, **_MEMBERSHIP, "permissions": str(rights)}}
            if where.guild_id
            else who
        ),
    }

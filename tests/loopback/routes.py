"""What each route of the HTTP API does, once a request is past the limits and the faults."""

import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from tests.loopback import payloads
from tests.loopback.model import (
    ACKNOWLEDGE_SECONDS,
    EPHEMERAL,
    GUEST_FOLLOW_UPS,
    LOADING,
    File,
    Refusal,
    RefusedError,
)

_MESSAGE, _DEFERRED_MESSAGE, _DEFERRED_UPDATE, _UPDATE = 4, 5, 6, 7


class Kind(Enum):
    LOGIN = auto()
    BOT = auto()
    CALLBACK = auto()
    TOKEN = auto()

    @property
    def is_exempt(self):
        """From the global limit, and from showing the bot's token."""
        return self in (Kind.CALLBACK, Kind.TOKEN)


class Call(NamedTuple):
    path: dict[str, str]
    body: dict | list
    files: dict[str, File]
    query: dict[str, str]


class Route(NamedTuple):
    kind: Kind
    method: str
    path: str
    answer: Callable


def current_user(world, call):
    return payloads.BOT


def current_application(world, call):
    kinds = "01" if world.allows_user_install else "0"
    installs = {"integration_types_config": {kind: {} for kind in kinds}}
    return payloads.APPLICATION | installs | world.application


def edit_application(world, call):
    if world.refused_fields & call.body.keys():
        raise RefusedError(Refusal.INVALID_FORM_BODY)
    world.application |= call.body
    return current_application(world, call)


def edit_user(world, call):
    world.avatar = call.body["avatar"]
    return payloads.BOT


def read_guild(world, call):
    everyone = {"id": call.path["guild"], "name": "@everyone", "permissions": str(world.granted)}
    return payloads.guild(int(call.path["guild"]), []) | {"roles": [everyone]}


def read_member(world, call):
    return payloads.guild(int(call.path["guild"]), [])["members"][0]


def read_commands(world, call):
    return list(world.commands.values())


def own_guilds(world, call):
    after, limit = int(call.query.get("after", 0)), min(200, int(call.query.get("limit", 200)))
    listed = sorted(each for each in world.guilds.keys() - world.unlisted if each > after)
    return [{"id": str(each), "name": "Games", "features": []} for each in listed[:limit]]


def gateway_address(world, call):
    starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": world.gateway.url, "shards": world.gateway.shards, "session_start_limit": starts}


def register_commands(world, call):
    if not world.allows_user_install and any(1 in each["integration_types"] for each in call.body):
        raise RefusedError(Refusal.INVALID_FORM_BODY)
    ours = {"application_id": str(payloads.APPLICATION_ID), "version": "1"}
    # Discord gives an entry of a context menu an empty description.
    world.commands = {
        each["name"]: {"description": ""} | each | ours | {"id": str(world.new_id())}
        for each in call.body
    }
    return list(world.commands.values())


def open_dm(world, call):
    # This succeeds even when DMs are closed: it is the first message that fails.
    return payloads.channel(world.users[int(call.body["recipient_id"])].dm)


def read_channel(world, call):
    return payloads.channel(_open_channel(world, call))


def open_thread(world, call):
    parent = _open_channel(world, call)
    return payloads.thread(world.add_channel(parent.guild_id), parent)


def post_message(world, call):
    return payloads.message(world.post(_open_channel(world, call), call.body, call.files))


def edit_message(world, call):
    return payloads.message(world.edit(_lasting_message(world, call), call.body, call.files))


def delete_message(world, call):
    world.delete(_lasting_message(world, call))


def respond(world, call):
    interaction = world.interactions.get(call.path["token"])
    if interaction and interaction.acknowledged_at:
        raise RefusedError(Refusal.ALREADY_ACKNOWLEDGED)
    if not interaction or interaction.age > ACKNOWLEDGE_SECONDS:
        raise RefusedError(Refusal.UNKNOWN_INTERACTION)
    kind, body, answer = call.body["type"], call.body.get("data") or {}, None
    if kind == _DEFERRED_MESSAGE:
        body = {"flags": body.get("flags", 0) | LOADING}
    if kind in (_MESSAGE, _DEFERRED_MESSAGE):
        answer = world.post(interaction.channel, body, call.files, answering=interaction.user)
    elif kind == _UPDATE:
        answer = world.edit(interaction.message, body, call.files)
    elif kind != _DEFERRED_UPDATE:
        raise RefusedError(Refusal.INVALID_FORM_BODY)
    interaction.has_reply = kind == _MESSAGE
    interaction.original = answer or interaction.message
    interaction.acknowledged_at = time.monotonic()
    return payloads.callback(interaction, kind, answer)


def follow_up(world, call):
    interaction = _live_interaction(world, call)
    interaction.has_reply |= bool(call.body.get("flags", 0) & EPHEMERAL)
    if interaction.original.flags & LOADING:
        # The first followup fills in the placeholder, which stays as private as it was.
        return payloads.message(world.edit(interaction.original, call.body, call.files))
    if interaction.channel.installer and len(interaction.follow_ups) >= GUEST_FOLLOW_UPS:
        raise RefusedError(Refusal.TOO_MANY_FOLLOW_UPS)
    message = world.post(interaction.channel, call.body, call.files, answering=interaction.user)
    interaction.follow_ups.append(message)
    return payloads.message(message)


def read_answer(world, call):
    return payloads.message(_answer(world, call))


def edit_answer(world, call):
    return payloads.message(world.edit(_answer(world, call), call.body, call.files))


def delete_answer(world, call):
    world.delete(_answer(world, call))


def _open_channel(world, call):
    channel = world.channels.get(int(call.path["channel"]))
    if channel is None or channel.is_deleted:
        raise RefusedError(Refusal.UNKNOWN_CHANNEL)
    if channel.installer:
        raise RefusedError(Refusal.MISSING_ACCESS)
    if channel.recipient and not channel.recipient.accepts_dms:
        raise RefusedError(Refusal.CLOSED_DM)
    return channel


def _lasting_message(world, call):
    message = _open_channel(world, call).messages.get(int(call.path["message"]))
    return None if message is None or message.flags & EPHEMERAL else message


def _live_interaction(world, call):
    interaction = world.interactions.get(call.path["token"])
    if not interaction or not interaction.acknowledged_at:
        raise RefusedError(Refusal.UNKNOWN_WEBHOOK)
    if interaction.age > interaction.token_seconds:
        raise RefusedError(Refusal.EXPIRED_TOKEN)
    return interaction


def _answer(world, call):
    interaction, which = _live_interaction(world, call), call.path["message"]
    message_id = interaction.original.id if which == "@original" else int(which)
    own = {each.id for each in (interaction.original, *interaction.follow_ups)}
    if message_id not in own or message_id not in interaction.channel.messages:
        raise RefusedError(Refusal.UNKNOWN_MESSAGE)
    return interaction.channel.messages[message_id]


_MESSAGES = "/channels/{channel}/messages"
_WEBHOOK = "/webhooks/{application}/{token}"
ROUTES = (
    Route(Kind.LOGIN, "GET", "/users/@me", current_user),
    Route(Kind.LOGIN, "GET", "/oauth2/applications/@me", current_application),
    Route(Kind.LOGIN, "GET", "/gateway/bot", gateway_address),
    Route(Kind.BOT, "GET", "/users/@me/guilds", own_guilds),
    Route(Kind.BOT, "PATCH", "/users/@me", edit_user),
    Route(Kind.BOT, "PATCH", "/applications/@me", edit_application),
    Route(Kind.BOT, "GET", "/guilds/{guild}", read_guild),
    Route(Kind.BOT, "GET", "/guilds/{guild}/members/{user}", read_member),
    Route(Kind.BOT, "GET", "/applications/{application}/commands", read_commands),
    Route(Kind.BOT, "PUT", "/applications/{application}/commands", register_commands),
    Route(Kind.BOT, "POST", "/users/@me/channels", open_dm),
    Route(Kind.BOT, "GET", "/channels/{channel}", read_channel),
    Route(Kind.BOT, "PATCH", "/channels/{channel}", read_channel),
    Route(Kind.BOT, "POST", "/channels/{channel}/threads", open_thread),
    Route(Kind.BOT, "POST", _MESSAGES, post_message),
    Route(Kind.BOT, "PATCH", _MESSAGES + "/{message}", edit_message),
    Route(Kind.BOT, "DELETE", _MESSAGES + "/{message}", delete_message),
    Route(Kind.CALLBACK, "POST", "/interactions/{interaction}/{token}/callback", respond),
    Route(Kind.TOKEN, "POST", _WEBHOOK, follow_up),
    Route(Kind.TOKEN, "GET", _WEBHOOK + "/messages/{message}", read_answer),
    Route(Kind.TOKEN, "PATCH", _WEBHOOK + "/messages/{message}", edit_answer),
    Route(Kind.TOKEN, "DELETE", _WEBHOOK + "/messages/{message}", delete_answer),
)

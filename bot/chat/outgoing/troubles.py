"""Sorts the ways in which a request to Discord fails by what should be done next."""

import aiohttp
import discord

from bot.storage.errors import StorageError

NETWORK_ERRORS = (aiohttp.ClientError, OSError, TimeoutError)
DISCORD_ERRORS = (discord.HTTPException, *NETWORK_ERRORS)

UNKNOWN_MESSAGE = 10008
DMS_OPENED_TOO_FAST = 40003
ALREADY_ACKNOWLEDGED = 40060
CLOSED_DM = 50007
ENTRY_POINT_LEFT_OUT = 50240
TOO_MANY_THREADS = 160006
_UNKNOWN_CHANNEL = 10003
_UNKNOWN_SERVER = 10004
_UNKNOWN_USER = 10013
_OLD_MESSAGE_EDIT_LIMIT = 30046
_MISSING_PERMISSIONS = 50013
_ARCHIVED_THREAD = 50083
_NO_SHARED_SERVER = 50278
_LOCKED_THREAD = 160005
_UPLOADS_LIMITED = 400001
_TOO_MANY_FOLLOW_UPS = 40094
_AUTOMOD = {200000, 200001}

_SPENT_INTERACTION = {_UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, 10015, 10062, 50027}
_LIMITS = {_OLD_MESSAGE_EDIT_LIMIT, DMS_OPENED_TOO_FAST, TOO_MANY_THREADS}
_SHUT = {
    _UNKNOWN_CHANNEL,
    _UNKNOWN_SERVER,
    _UNKNOWN_USER,
    CLOSED_DM,
    _ARCHIVED_THREAD,
    _NO_SHARED_SERVER,
    _LOCKED_THREAD,
}


class VanishedError(Exception):
    """A message was deleted as soon as it was posted."""


def is_outage(error: BaseException) -> bool:
    """Something that every message depends on is down, and may be back at any moment."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500
    return isinstance(error, (*NETWORK_ERRORS, StorageError))


def is_passing(error: BaseException) -> bool:
    """The same request may well succeed later."""
    if isinstance(error, discord.HTTPException) and error.status < 500:
        return error.status == 429 or error.code in _LIMITS
    return is_outage(error) or isinstance(error, VanishedError)


def is_shut(error: discord.HTTPException) -> bool:
    """The channel is gone or closed to the bot: asking again only risks a ban."""
    return not is_passing(error) and (error.status == 403 or error.code in _SHUT)


def is_gone(error: discord.HTTPException) -> bool:
    return error.code in (_UNKNOWN_CHANNEL, _UNKNOWN_SERVER)


def may_refuse_only_files(error: discord.HTTPException) -> bool:
    return error.code in (_UPLOADS_LIMITED, _MISSING_PERMISSIONS)


def may_refuse_card(error: discord.HTTPException) -> bool:
    """What was sent is refused, where something plainer, or sent another way, may not be."""
    is_explained = is_passing(error) or is_shut(error) or is_refused_to_guest(error)
    return error.status < 500 and not is_explained and error.code != ALREADY_ACKNOWLEDGED


def may_refuse_edit(error: discord.HTTPException) -> bool:
    """discord.py gives up on a 500 only at the fifth, and edits with pictures have met those."""
    return may_refuse_card(error) or error.status == 500


def is_beyond_editing(error: discord.HTTPException) -> bool:
    """Only a new message can help. Sending one reopens an archived thread, or finds it shut."""
    return error.code == UNKNOWN_MESSAGE or is_shut(error)


def is_refused_to_guest(error: discord.HTTPException) -> bool:
    """A token will not do this: it is spent or forbidden, or a server's AutoMod objects."""
    return error.status in (401, 403, 404) or error.code in (_TOO_MANY_FOLLOW_UPS, *_AUTOMOD)


def is_too_late(error: BaseException) -> bool:
    """The interaction or its token has expired, or what it came from has been deleted."""
    return isinstance(error, discord.HTTPException) and error.code in _SPENT_INTERACTION

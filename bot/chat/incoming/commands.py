"""Slash commands: each is declared on its handler, and Discord's tree is built from them all."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Concatenate, NamedTuple, TypeVar

import discord
from discord import app_commands
from discord.app_commands import AppCommandContext, Choice

from bot.chat.incoming.command_translator import in_every_language
from bot.chat.incoming.request import Handler, Request
from bot.chat.outgoing import troubles
from bot.i18n.catalogues import Catalogues
from bot.i18n.translator import MENU, translatable

F = TypeVar("F", bound=Callable[Concatenate[Any, Request, ...], Awaitable[None]])

_ENTRY_POINT: int = 4
_GIVEN_BY_DISCORD = ("id", "application_id", "version")
_COMMANDS: list["Command"] = []
_USER_MENUS: list["UserMenu"] = []


class Group(NamedTuple):
    name: str
    description: str
    contexts: AppCommandContext
    permissions: discord.Permissions | None = None


PLAYERS = Group(
    "bendomino",
    translatable("Dominoes with curved tiles"),
    AppCommandContext(guild=True, dm_channel=True, private_channel=True),
)


class Suggestions(Handler):
    """Offers values, each with its label, for what has been typed into an option so far."""

    def __init__(self, function: Callable[..., Awaitable[Mapping[Any, str]]]) -> None:
        self.function = function


class Field(NamedTuple):
    """An option. Its type is the handler's, and `choices` gives each allowed text its label."""

    description: str
    choices: Mapping[Any, str] | Callable[[Catalogues], Mapping[Any, str]] | None = None
    suggestions: Suggestions | None = None


class Command(Handler):
    """It leaves its method as it is. An argument with no Field is only for buttons to give."""

    def __init__(
        self, name: str, description: str, group: Group = PLAYERS, /, **fields: Field
    ) -> None:
        self.name, self.description, self.group, self.fields = name, description, group, fields

    def __call__(self, function: F) -> F:
        self.function = function
        _COMMANDS.append(self)
        return function


class Person(NamedTuple):
    id: int
    name: str
    is_bot: bool = False
    # False if they are known not to see the channel.
    is_here: bool = True


class UserMenu(Handler):
    """An entry under Apps in a user's context menu. Its handler takes that user as `person`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, function: F) -> F:
        self.function = function
        _USER_MENUS.append(self)
        return function


class _AsPerson(app_commands.Transformer):
    type = discord.AppCommandOptionType.user

    async def transform(self, interaction: discord.Interaction, value: discord.User, /) -> Person:
        return _person(interaction, value)


class _AsChoice(app_commands.Transformer):
    def __init__(self, values: Mapping[Any, str]) -> None:
        self._values = {str(value): value for value in values}

    async def transform(self, _: discord.Interaction, value: str, /) -> object:
        return self._values[value]


PersonOption = app_commands.Transform[Person | None, _AsPerson]
RequiredPerson = app_commands.Transform[Person, _AsPerson]
# Passes an interaction on to a handler, with its options.
Route = Callable[[discord.Interaction, Handler, dict[str, object]], Awaitable[Any]]


def add_commands(tree: app_commands.CommandTree, route: Route, catalogues: Catalogues) -> None:
    for group in dict.fromkeys(command.group.name for command in _COMMANDS):
        commands = [command for command in _COMMANDS if command.group.name == group]
        _, description, contexts, permissions = commands[0].group
        parent = app_commands.Group(
            name=group,
            description=in_every_language(description),
            allowed_contexts=contexts,
            allowed_installs=_installs(contexts),
            default_permissions=permissions,
        )
        for command in commands:
            _add(parent, command, route, catalogues)
        tree.add_command(parent)
    for entry in _USER_MENUS:
        tree.add_command(_user_menu(entry, route))


async def register(tree: app_commands.CommandTree) -> None:
    """An app with an Activity has an Entry Point command, which may not be left out."""
    http, app, translator = tree.client.http, tree.client.application_id or 0, tree.translator
    ours = [
        await each.get_translated_payload(tree, translator) if translator else each.to_dict(tree)
        for each in tree.get_commands()
    ]
    try:
        await http.bulk_upsert_global_commands(app, payload=ours)
    except discord.HTTPException as error:
        if error.code != troubles.ENTRY_POINT_LEFT_OUT:
            raise
        entry = [
            {key: value for key, value in each.items() if key not in _GIVEN_BY_DISCORD}
            for each in await http.get_global_commands(app)
            if each["type"] == _ENTRY_POINT
        ]
        await http.bulk_upsert_global_commands(app, payload=[*ours, *entry])


def keep_to_servers(tree: app_commands.CommandTree) -> None:
    """Discord refuses commands for a kind of install that the app has turned off."""
    for command in tree.get_commands():
        if command.allowed_contexts and command.allowed_contexts.private_channel:
            command.allowed_contexts = AppCommandContext(guild=True, dm_channel=True)
            command.allowed_installs = _installs(command.allowed_contexts)


def _installs(contexts: AppCommandContext) -> app_commands.AppInstallationType:
    return app_commands.AppInstallationType(guild=True, user=contexts.private_channel)


def _user_menu(entry: UserMenu, route: Route) -> app_commands.ContextMenu:
    async def callback(interaction: discord.Interaction, user: discord.User) -> None:
        await route(interaction, entry, {"person": _person(interaction, user)})

    return app_commands.ContextMenu(
        name=in_every_language(f"{MENU}|{entry.name}"),
        callback=callback,
        allowed_contexts=PLAYERS.contexts,
        allowed_installs=_installs(PLAYERS.contexts),
    )


def _person(interaction: discord.Interaction, user: discord.User | discord.Member) -> Person:
    is_here = interaction.guild_id is None
    if isinstance(user, discord.Member):
        is_here = user.resolved_permissions is None or user.resolved_permissions.view_channel
    return Person(user.id, user.display_name, user.bot, is_here)


def _add(
    parent: app_commands.Group, command: Command, route: Route, catalogues: Catalogues
) -> None:
    async def callback(interaction: discord.Interaction, /, **options: object) -> None:
        await route(interaction, command, options)

    _, request, *arguments = inspect.signature(command.function).parameters.values()
    parameters = [each for each in arguments if each.name in command.fields]
    for at, parameter in enumerate(parameters):
        name, (description, choices, suggestions) = parameter.name, command.fields[parameter.name]
        app_commands.describe(**{name: in_every_language(description)})(callback)
        if choices := choices(catalogues) if callable(choices) else choices:
            parameters[at] = parameter.replace(annotation=_AsChoice(choices))
            offered = [
                Choice(name=in_every_language(label), value=str(value))
                for value, label in choices.items()
            ]
            app_commands.choices(**{name: offered})(callback)
        if suggestions:
            app_commands.autocomplete(**{name: _suggesting(suggestions, route)})(callback)
    callback.__signature__ = inspect.Signature([request, *parameters])  # type: ignore[attr-defined]
    parent.command(name=command.name, description=in_every_language(command.description))(callback)


def _suggesting(suggestions: Suggestions, route: Route) -> Any:  # noqa: ANN401
    async def suggest(interaction: discord.Interaction, typed: object) -> list[Choice[Any]]:
        offered = await route(interaction, suggestions, {"typed": str(typed)})
        return [Choice(name=label, value=value) for value, label in offered.items()]

    return suggest

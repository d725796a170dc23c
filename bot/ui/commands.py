"""The slash commands as Discord sees them. Each only hands its options to a handler."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.computer.levels import Level
from bot.features.standings.board_queries import Order
from bot.storage.models import Pace
from bot.ui.cards.leaderboard import ALL_TIME, BOARDS, THIS_MONTH, board_name
from bot.ui.cards.lobby import target_label
from bot.ui.context import Context
from bot.ui.handlers import admin, opening, personal, playing, practice, records, seating
from bot.ui.words import commands as words
from bot.ui.words import community, labels

MAX_TARGET = 500

Interaction = discord.Interaction
Target = Range[int, 1, MAX_TARGET]

_SERVER_INSTALL = app_commands.AppInstallationType(guild=True, user=False)
_PACES = [Choice(name=label, value=pace.value) for pace, label in labels.PACES.items()]
_LEVELS = [Choice(name=level.value, value=level.value) for level in Level]
_ORDERS = [Choice(name=order.value, value=order.value) for order in Order]
_BOARDS = [Choice(name=board_name(board), value=board) for board in BOARDS]
_PERIODS = [
    Choice(name=community.ALL_TIME, value=ALL_TIME),
    Choice(name=community.THIS_MONTH, value=THIS_MONTH),
]


class _ChannelId(app_commands.Transformer):
    """A channel that matches can be played in or under, as its id."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        kinds = discord.ChannelType
        return [kinds.text, kinds.news, kinds.forum, kinds.voice]

    async def transform(self, _: Interaction, value: app_commands.AppCommandChannel, /) -> int:
        return value.id


async def _suggest_targets(_: Interaction, typed: str) -> list[Choice[int]]:
    text = str(typed)
    own = [int(text)] if text.isdecimal() and 1 <= int(text) <= MAX_TARGET else []
    targets = dict.fromkeys(own + list(labels.TARGETS))
    return [Choice(name=target_label(target), value=target) for target in targets]


async def _suggest_moves(interaction: Interaction, typed: str) -> list[Choice[str]]:
    moves = await playing.suggest_moves(Context(interaction), typed)
    return [Choice(name=str(move), value=str(move)) for move in moves]


def _pace(value: str | None) -> Pace | None:
    return Pace(value) if value else None


class Bendomino(app_commands.Group):
    def __init__(self) -> None:
        super().__init__(
            name="bendomino",
            description=words.GROUP,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=_SERVER_INSTALL,
        )

    @app_commands.command(description=words.START)
    @app_commands.describe(target=words.TARGET, pace=words.PACE)
    @app_commands.autocomplete(target=_suggest_targets)
    @app_commands.choices(pace=_PACES)
    async def start(
        self, interaction: Interaction, target: Target | None = None, pace: str | None = None
    ) -> None:
        await Context(interaction).run(partial(opening.start, target=target, pace=_pace(pace)))

    @app_commands.command(description=words.SOLO)
    @app_commands.describe(level=words.LEVEL, target=words.TARGET, pace=words.PACE)
    @app_commands.autocomplete(target=_suggest_targets)
    @app_commands.choices(level=_LEVELS, pace=_PACES)
    async def solo(
        self,
        interaction: Interaction,
        level: str = Level.MEDIUM.value,
        target: Target | None = None,
        pace: str | None = None,
    ) -> None:
        handler = partial(opening.solo, level=Level(level), target=target, pace=_pace(pace))
        await Context(interaction).run(handler)

    @app_commands.command(description=words.HAND)
    async def hand(self, interaction: Interaction) -> None:
        await Context(interaction).run(playing.show_hand)

    @app_commands.command(description=words.PLAY)
    @app_commands.describe(move=words.MOVE)
    @app_commands.autocomplete(move=_suggest_moves)
    async def play(self, interaction: Interaction, move: str) -> None:
        await Context(interaction).run(partial(playing.type_move, text=move))

    @app_commands.command(description=words.TABLE)
    async def table(self, interaction: Interaction) -> None:
        await Context(interaction).run(playing.show_table)

    @app_commands.command(description=words.LEAVE)
    async def leave(self, interaction: Interaction) -> None:
        await Context(interaction).run(seating.leave)

    @app_commands.command(description=words.STOP)
    async def stop(self, interaction: Interaction) -> None:
        await Context(interaction).run(seating.stop)

    @app_commands.command(description=words.RULES)
    async def rules(self, interaction: Interaction) -> None:
        await Context(interaction).run(practice.rules)

    @app_commands.command(description=words.LEARN)
    async def learn(self, interaction: Interaction) -> None:
        await Context(interaction).run(practice.learn)

    @app_commands.command(description=words.PUZZLE)
    async def puzzle(self, interaction: Interaction) -> None:
        await Context(interaction).run(practice.show_puzzle)

    @app_commands.command(description=words.LEADERBOARD)
    @app_commands.describe(
        by=words.ORDER, period=words.PERIOD, board=words.BOARD, season=words.SEASON
    )
    @app_commands.choices(by=_ORDERS, period=_PERIODS, board=_BOARDS)
    async def leaderboard(
        self,
        interaction: Interaction,
        by: str = Order.RATING.value,
        period: str | None = None,
        board: str | None = None,
        season: Range[int, 1] | None = None,
    ) -> None:
        await Context(interaction).run(
            partial(records.leaderboard, order=Order(by), period=period, board=board, season=season)
        )

    @app_commands.command(description=words.STATS)
    @app_commands.describe(player=words.STATS_PLAYER)
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await Context(interaction).run(partial(records.stats, player=player))

    @app_commands.command(description=words.HISTORY)
    @app_commands.describe(player=words.HISTORY_PLAYER)
    async def history(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await Context(interaction).run(partial(records.show_history, player=player))

    @app_commands.command(description=words.EXPORT)
    async def export(self, interaction: Interaction) -> None:
        await Context(interaction).run(records.export)

    @app_commands.command(description=words.SETTINGS)
    @app_commands.describe(alerts=words.ALERTS, text_mode=words.TEXT_MODE)
    async def settings(
        self, interaction: Interaction, alerts: bool | None = None, text_mode: bool | None = None
    ) -> None:
        handler = partial(personal.settings, alerts=alerts, text_mode=text_mode)
        await Context(interaction).run(handler)

    @app_commands.command(description=words.FORGET)
    async def forget(self, interaction: Interaction) -> None:
        await Context(interaction).run(personal.ask_to_forget)


class BendominoAdmin(app_commands.Group):
    def __init__(self) -> None:
        super().__init__(
            name="bendomino-admin",
            description=words.ADMIN,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=_SERVER_INSTALL,
            default_permissions=discord.Permissions(manage_guild=True),
        )

    @app_commands.command(description=words.ADMIN_SHOW)
    async def show(self, interaction: Interaction) -> None:
        await Context(interaction).run(admin.show)

    @app_commands.command(description=words.ADMIN_DEFAULTS)
    @app_commands.describe(target=words.TARGET, pace=words.PACE)
    @app_commands.autocomplete(target=_suggest_targets)
    @app_commands.choices(pace=_PACES)
    async def defaults(
        self, interaction: Interaction, target: Target | None = None, pace: str | None = None
    ) -> None:
        await Context(interaction).run(partial(admin.defaults, target=target, pace=_pace(pace)))

    @app_commands.command(description=words.ADMIN_CHANNELS)
    @app_commands.describe(add=words.ADD, remove=words.REMOVE, everywhere=words.EVERYWHERE)
    async def channels(
        self,
        interaction: Interaction,
        add: app_commands.Transform[int | None, _ChannelId] = None,
        remove: app_commands.Transform[int | None, _ChannelId] = None,
        everywhere: bool = False,
    ) -> None:
        handler = partial(admin.channels, add=add, remove=remove, everywhere=everywhere)
        await Context(interaction).run(handler)

    @app_commands.command(description=words.ADMIN_THREADS)
    @app_commands.describe(on=words.THREADS_ON)
    async def threads(self, interaction: Interaction, on: bool) -> None:
        await Context(interaction).run(partial(admin.threads, on=on))

    @app_commands.command(description=words.ADMIN_SEASON)
    async def season(self, interaction: Interaction) -> None:
        await Context(interaction).run(admin.ask_for_season)

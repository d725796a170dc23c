"""`/bendomino-admin tournaments`: who may hold one, and the champion's role."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, managed
from bot.chat.incoming.request import DeclinedError, Request
from bot.features.tournaments.roles import ChampionRole, TournamentSettings, powers
from bot.i18n.translator import Text, Translator
from bot.storage.schema import role_holders
from bot.wording.text import lines

_MOST_NAMED = 5


@dataclass(frozen=True)
class _Role:
    id: int
    powers: list[str]
    # Whoever named it could also give it by hand.
    is_theirs_to_give: bool


class _AsRole(app_commands.Transformer):
    type = discord.AppCommandOptionType.role

    async def transform(self, interaction: discord.Interaction, role: discord.Role, /) -> _Role:
        user = interaction.user
        outranks = isinstance(user, discord.Member) and (
            user.id == role.guild.owner_id or user.top_role > role
        )
        return _Role(role.id, powers(role), outranks and interaction.permissions.manage_roles)


RoleOption = app_commands.Transform[_Role | None, _AsRole]


@dataclass
class TournamentSetup:
    role: ChampionRole
    settings: TournamentSettings

    @Command(
        "tournaments",
        "Who may hold a tournament, and the champion's role",
        MANAGERS,
        anyone=Field("Let every member hold a tournament"),
        role=Field("A role for the reigning champion. I need Manage Roles for this"),
        no_role=Field("Stop giving a role, and take it back"),
    )
    async def tournaments(
        self,
        request: Request,
        anyone: bool | None = None,
        role: RoleOption = None,
        no_role: bool = False,
    ) -> None:
        guild_id, tr = managed(request), request.tr
        if role and not no_role:
            _require_safe(tr, role)
            await self.settings.choose(guild_id, role_id=role.id)
        if no_role:
            await self.settings.choose(guild_id, role_id=None)
            await self.role.take_back(role_holders.c.guild_id == guild_id)
        if anyone is not None:
            await self.settings.choose(guild_id, open_to_all=anyone)
        chosen = await self.settings.of(guild_id)
        who = (
            tr("**Tournaments:** anyone may hold one with `/bendomino-tournament create`.")
            if chosen.open_to_all
            else tr(
                "**Tournaments:** those with Manage Events or Manage Server may hold one with `/bendomino-tournament create`."
            )
        )
        await request.reply.send((lines(who, self._role_line(tr, guild_id, chosen.role_id)),))

    def _role_line(self, tr: Translator, guild_id: int, role_id: int | None) -> Text:
        if role_id is None:
            return tr("**Champion's role:** none. To give one, I need the Manage Roles permission.")
        mention = f"<@&{role_id}>"
        if gained := self.role.powers_of(guild_id, role_id):
            return tr(
                "**Champion's role:** {role}, but I give it to nobody while it has these permissions: {powers}.",
                role=mention,
                powers=_first_few(tr, gained),
            )
        if self.role.can_give(guild_id, role_id):
            return tr(
                "**Champion's role:** {role}, which each new champion takes over.", role=mention
            )
        return tr(
            "**Champion's role:** {role}, but I cannot give it yet. In Server Settings, give my own role the Manage Roles permission, and drag it above that one.",
            role=mention,
        )


def _first_few(tr: Translator, names: list[str]) -> str:
    return tr.listed(names) if len(names) <= _MOST_NAMED else ", ".join([*names[:_MOST_NAMED], "…"])


def _require_safe(tr: Translator, role: _Role) -> None:
    if role.powers:
        raise DeclinedError(
            "Anyone can win a tournament, and that role gives more than a prize should ({powers}): choose a role with no permissions.",
            powers=_first_few(tr, role.powers),
        )
    if not role.is_theirs_to_give:
        raise DeclinedError(
            "Only someone who can give that role by hand may choose it: ask someone with Manage Roles and a higher role."
        )

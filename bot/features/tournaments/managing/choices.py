"""`/bendomino-admin tournaments`: who may hold one, and the champion's role."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, RoleOption, managed
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Card, rows
from bot.chat.settings_card import ManagedSettings, Needs, Setting, SettingsCard, Topic
from bot.features.tournaments.managing.roles import ChampionRole, TournamentSettings, powers
from bot.i18n.translator import Text, Translator
from bot.storage.schema import role_holders
from bot.wording.text import lines

_MOST_NAMED = 5


@dataclass
class TournamentSetup:
    card: SettingsCard
    role: ChampionRole
    store: TournamentSettings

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
        guild_id = managed(request)
        if no_role:
            await self.store.choose(guild_id, role_id=None)
            await self.role.take_back(role_holders.c.guild_id == guild_id)
        elif role:
            _require_safe(request, role)
            await self.store.choose(guild_id, role_id=role)
        if anyone is not None:
            await self.store.choose(guild_id, open_to_all=anyone)
        await self.card.show(request, Topic.TOURNAMENTS)

    @button("set-anyone")
    async def set_anyone(self, request: Request, anyone: bool) -> None:
        await self.tournaments(request, anyone=anyone)

    @menu("set-champion")
    async def pick_role(self, request: Request, role_id: int) -> None:
        await self.tournaments(request, role=role_id)

    @button("no-champion")
    async def drop_role(self, request: Request) -> None:
        await self.tournaments(request, no_role=True)

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr, guild_id = asked.request.tr, managed(asked.request)
        open_to_all, role_id = await self.store.of(guild_id)
        who = tr(
            "**Tournaments:** those with Manage Events or Manage Server may hold one with `/bendomino-tournament create`."
        )
        label = tr("Let anyone hold one")
        if open_to_all:
            who = tr("**Tournaments:** anyone may hold one with `/bendomino-tournament create`.")
            label = tr("Keep them to managers")
        offered = [self.set_anyone.button(label, not open_to_all)]
        offered += [self.drop_role.button(tr("Give no role"))] if role_id else []
        controls: Card = (self.pick_role.picker(tr("Choose the champion's role")), *rows(offered))
        text = lines(who, self._role_line(tr, guild_id, role_id))
        needs = (Needs(("manage_roles",)),)
        return [Setting(Topic.TOURNAMENTS, text, controls, needs, is_on=bool(role_id))]

    def _role_line(self, tr: Translator, guild_id: int, role_id: int | None) -> Text:
        if role_id is None:
            return tr("**Champion's role:** none.")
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


def _require_safe(request: Request, role_id: int) -> None:
    member = request.member
    if not (member and (role := member.guild.get_role(role_id))):
        raise DeclinedError("That role no longer exists: choose another.")
    if given := powers(role):
        raise DeclinedError(
            "Anyone can win a tournament, and that role gives more than a prize should ({powers}): choose a role with no permissions.",
            powers=_first_few(request.tr, given),
        )
    outranks = member.id == member.guild.owner_id or member.top_role > role
    if not (outranks and request.permissions.manage_roles):
        raise DeclinedError(
            "Only someone who can give that role by hand may choose it: ask someone with Manage Roles and a higher role."
        )

"""What Discord's terms ask every bot to show: its privacy policy, and how to reach its owner."""

from dataclasses import dataclass

import discord

from bot.chat.incoming.buttons import button
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Button, rows
from bot.settings import Settings
from bot.wording.text import lines


@dataclass
class Privacy:
    client: discord.Client
    settings: Settings

    @button("privacy")
    async def show(self, request: Request) -> None:
        tr, application = request.tr, self.client.application
        policy = self.settings.privacy_url or (application and application.privacy_policy_url)
        support = self.settings.support
        is_link = support.startswith(("http://", "https://"))
        text = lines(
            tr("## Privacy and support"),
            tr(
                "I store your Discord id, display name, settings and what you play, to run matches and leaderboards. I cannot read your messages, and send data to nobody but Discord."
            ),
            tr("`/bendomino forget` deletes your data."),
            tr("To report a problem, write to {address}.", address=f"`{support}`")
            if support and not is_link
            else None,
        )
        links = [Button(tr("Privacy policy"), policy)] if policy else []
        links += [Button(tr("Report a problem"), support)] if is_link else []
        await request.reply.send((text, *rows(links)))

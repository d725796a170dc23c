"""`/bendomino home`: what is waiting for a person, and then whatever else there is to do."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.chat.home import HomeEntries, HomeRank
from bot.chat.incoming.commands import Command
from bot.chat.incoming.request import Request
from bot.chat.outgoing.cards import Block, Container, Section, rows
from bot.features.home.privacy import Privacy
from bot.runtime.events import Events
from bot.wording.shared_buttons import (
    HOME,
    LEADERBOARD,
    SETTINGS,
    SOLO,
    TODAYS_PUZZLE,
    learn_button,
)

# A message holds 40 components, and a section is three.
_MOST_OWN = 5


@dataclass
class Home:
    events: Events

    @HOME.handler
    @Command("home", "Your turns, and everything there is to play")
    async def home(self, request: Request) -> None:
        tr = request.tr
        entries = [
            (
                HomeRank.PUZZLE,
                Section(
                    tr("🧩 **Today's puzzle:** close the ring."), TODAYS_PUZZLE.button(tr("Puzzle"))
                ),
            ),
            (
                HomeRank.COMPUTER,
                Section(
                    tr("🤖 **A match against the computer,** right now."),
                    SOLO.button(tr("Play the computer"), style=ButtonStyle.primary),
                ),
            ),
        ]
        for answer in await self.events.ask(HomeEntries(request)):
            entries += answer
        entries.sort(key=lambda entry: entry[0])
        own: list[Block] = [section for rank, section in entries if rank.is_own]
        if (hidden := len(own) - _MOST_OWN) > 0:
            own[_MOST_OWN:] = [
                tr("-# Not shown: {count}. `/bendomino hand` lists every match.", count=hidden)
            ]
        games = [section for rank, section in entries if HomeRank.DEAL <= rank <= HomeRank.COMPUTER]
        # A phone shows the end of a long card, so a person's turns leave room only for buttons.
        brief = rows(each.button._replace(style=ButtonStyle.secondary) for each in games)
        others: list[Block] = [*(brief if own else games)]
        others += [section for rank, section in entries if rank > HomeRank.COMPUTER]
        buttons = [
            LEADERBOARD.button(tr("Leaderboard")),
            learn_button(tr),
            SETTINGS.button(tr("Settings")),
            Privacy.show.button(tr("Privacy")),
        ]
        frames = (Container(tuple(group)) for group in (own, others) if group)
        await request.reply.send((*frames, *rows(buttons)))

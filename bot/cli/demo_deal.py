"""The demo's daily deal, which two of its people have already played."""

from collections.abc import Sequence

import discord
from simcord.actors import MemberActor
from simcord.builders import ChannelHandle

from bot.computer.levels import Level
from bot.features.deal.attempts import AttemptStore
from bot.features.deal.referee import Referee
from bot.runtime.parts import Parts


async def show_deal(parts: Parts, channel: ChannelHandle, people: Sequence[MemberActor]) -> None:
    """The first of the people is left with the table open, and a hand to play."""
    store, now = parts.get(AttemptStore), discord.utils.utcnow()
    player, *others = people
    for person, level in zip(others, (Level.MEDIUM, Level.HARD), strict=False):
        await person.slash(channel, "bendomino daily")
        if attempt := await store.of(person.id, now.date()):
            play = await parts.get(Referee).played_by(level, attempt.play.line.secret)
            await store.advance(attempt, play, person.guild.id, person.name, attempt.began)
    for person, label in ((others[0], "Share"), (player, "Leaderboard")):
        await person.slash(channel, "bendomino daily")
        await person.click(channel.history(viewer=person)[-1], label=label)
    await player.slash(channel, "bendomino daily")

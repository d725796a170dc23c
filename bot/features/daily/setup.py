"""Keeps each server's daily post."""

from bot.chat.keeper import Keeper
from bot.features.daily.poster import DailyPosts
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.get(Keeper).keep(parts.get(DailyPosts))

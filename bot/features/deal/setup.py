"""Keeps the watches on the deal's tables, and answers what other features ask of it."""

from bot.chat.events import DailyNews, DealPodium, Honours
from bot.chat.home import HomeEntries
from bot.chat.keeper import Keeper
from bot.features.deal.news import News
from bot.features.deal.watches import Watches
from bot.runtime.events import Events
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    news, events = parts.get(News), parts.get(Events)
    parts.get(Keeper).keep(parts.get(Watches))
    events.answer(DailyNews, news.for_daily_post)
    events.answer(DealPodium, news.for_season)
    events.answer(HomeEntries, news.for_home)
    events.answer(Honours, news.for_stats)

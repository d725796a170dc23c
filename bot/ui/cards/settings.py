"""A person's preferences, a server's settings, and the questions asked before a big step."""

from discord import ButtonStyle

from bot.storage.people import Preferences
from bot.storage.servers import ServerSettings
from bot.ui.cards.blocks import Button, Card, button, rows
from bot.ui.ids import Verb
from bot.ui.text import channel_mention, lines, listed
from bot.ui.words import community as words
from bot.ui.words import labels


def preferences_card(preferences: Preferences) -> Card:
    alerts, text_mode = preferences
    toggles = [
        alerts_button(on=not alerts),
        button(
            labels.TEXT_MODE_OFF if text_mode else labels.TEXT_MODE_ON,
            Verb.PREFER,
            "text_mode",
            int(not text_mode),
        ),
    ]
    text = lines(words.SETTINGS_TITLE, words.ALERTS[alerts], words.TEXT_MODE[text_mode])
    return (text, *rows(toggles))


def alerts_button(*, on: bool) -> Button:
    return button(labels.ALERTS_ON if on else labels.ALERTS_OFF, Verb.PREFER, "alerts", int(on))


def server_card(settings: ServerSettings) -> Card:
    channels = [channel_mention(channel_id) for channel_id in settings.channels]
    text = words.SERVER_SETTINGS.format(
        target=settings.target,
        pace=labels.PACES[settings.pace],
        channels=listed(channels) if channels else words.EVERY_CHANNEL,
        threads=words.OWN_THREAD[settings.own_thread],
        season=settings.season,
    )
    return (text,)


def forget_question(user_id: int) -> Card:
    return _question(words.FORGET_QUESTION, button(labels.FORGET, Verb.FORGET, user_id))


def season_question(season: int) -> Card:
    return _question(
        words.SEASON_QUESTION.format(season=season, old=season - 1),
        button(labels.NEW_SEASON.format(season=season), Verb.NEW_SEASON, season),
    )


def _question(text: str, confirm: Button) -> Card:
    buttons = [confirm._replace(style=ButtonStyle.danger), button(labels.CANCEL, Verb.CANCEL)]
    return (text, *rows(buttons))

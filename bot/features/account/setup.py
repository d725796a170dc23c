"""Answers the other processes, if there are any."""

from bot.features.account.forget import Forgetting
from bot.features.account.settings import PersonalSettings
from bot.runtime.parts import Parts


def setup(parts: Parts) -> None:
    parts.get(Forgetting)
    parts.get(PersonalSettings)

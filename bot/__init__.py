"""Bendomino for Discord.

The public Python interface is `bot.app.create_bot`, `bot.settings.load_settings`, and the
`Settings` and `SettingsError` classes beside it. Every other name is private.
"""

__all__ = ["app", "settings"]

VERSION = "2.0.0"

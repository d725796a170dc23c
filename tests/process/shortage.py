"""Lets a test decide when the real process is short of CPU."""

from pathlib import Path

SWITCH = "stretched"


def install():
    from bot.chat.matches import match_messages
    from bot.chat.outgoing import pacer, waiting_line
    from bot.runtime import strain

    strain.Strain.is_drawing_behind = property(lambda _: Path(SWITCH).exists())
    strain.Strain.is_drawing_far_behind = strain.Strain.is_drawing_behind
    # So far apart that tables arrive in the order in which they were called.
    pacer.Pacer.gap, waiting_line._LEEWAY = 0.4, 0
    # Those who opened a table have looked away, and only later chat or taps count.
    note = match_messages.MatchMessages.note_watched
    match_messages.MatchMessages.note_watched = lambda self: Path(SWITCH).exists() and note(self)

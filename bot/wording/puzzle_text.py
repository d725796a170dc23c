"""How a day's puzzle is named, on its own card and in the daily post."""

from datetime import date

from bot.i18n.translator import Text, Translator
from bot.puzzles.daily import WEEK


def puzzle_title(tr: Translator, day: date) -> Text:
    return tr(
        "## Puzzle of {day}\n-# {stars} · it gets harder from Monday to Sunday",
        day=tr.day(day),
        stars=puzzle_stars(day),
    )


def puzzle_stars(day: date) -> str:
    return ("★" * (day.weekday() + 1)).ljust(len(WEEK), "☆")
